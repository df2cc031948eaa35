package io.carbide.router.lookup;

import io.carbide.partition.mapping.DeclaredMapping;
import io.carbide.partition.prune.Pruner;
import io.carbide.router.session.OpenStatement;
import io.carbide.store.Pins;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.scan.TableScan;
import io.carbide.store.snapshot.AsOf;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.summary.Summary;
import io.carbide.store.table.TableDefinition;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import scala.collection.Seq;

/**
 * A scan in a plan that is used again. It holds no snapshot, which would keep a superseded list of files in memory.
 *
 * @param asOf present if the statement names a version
 */
public record PlannedTable(
        TableDefinition table, List<Summary> summaries, Optional<AsOf> asOf, Seq<Attribute> attributes) {
    public static PlannedTable of(Snapshot snapshot, Seq<Attribute> attributes) {
        return new PlannedTable(
                snapshot.definition(), Summary.of(snapshot), snapshot.travel().map(Snapshot.Travel::asOf), attributes);
    }

    public Optional<Snapshot> snapshotIn(Pins pins) {
        return asOf.isPresent() ? pins.find(table.name(), asOf.get()) : pins.find(table.name());
    }

    /** Whether the table is still the one that was planned for. */
    public boolean isCurrent(Pins pins) {
        return snapshotIn(pins)
                .filter(current -> (asOf.isEmpty() && current.definition() == table)
                        || (current.definition().id().equals(table.id())
                                && current.definition().columns().equals(table.columns())
                                && DeclaredMapping.of(current.definition()).equals(DeclaredMapping.of(table))
                                && Summary.of(current).equals(summaries)))
                .isPresent();
    }

    /** What a filter, with its values, has to read of the statement's snapshot. */
    public ScanSource prune(Expression filter, OpenStatement statement) {
        Snapshot snapshot = snapshotIn(statement.pins()).orElseThrow();
        TableScan scan = new TableScan(ScanSource.of(snapshot, snapshot.files()), attributes);
        return new Pruner(scan, statement.conf(), statement.context()).prune(filter);
    }
}

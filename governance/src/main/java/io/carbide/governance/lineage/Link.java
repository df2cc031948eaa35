package io.carbide.governance.lineage;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.carbide.engine.statement.Viewer;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.lineage.StatementLineage.Flow;
import io.carbide.governance.lineage.StatementLineage.Run;
import io.carbide.governance.usage.PlanUsage;
import io.carbide.governance.usage.PlanUsage.Use;
import java.util.Optional;
import java.util.Set;

/**
 * All that has gone from one table, view or set of files to one table, view or folder. The names of the components are part of
 * the stored format.
 *
 * @param operation that of the last statement
 * @param uses the source's columns that joined, filtered, grouped and sorted the rows
 */
public record Link(
        DataName source,
        DataName target,
        Operation operation,
        long statements,
        long lastAt,
        Set<Flow> flows,
        Set<Use> uses) {
    static Link of(DataName source, DataName target, StatementLineage statement, Run run) {
        return new Link(
                source,
                target,
                statement.operation(),
                1,
                run.endedAt(),
                ImmutableSet.copyOf(Sets.filter(
                        statement.flows(), flow -> flow.source().wholeTable().equals(source))),
                ImmutableSet.copyOf(Sets.filter(
                        statement.uses(),
                        use -> use.column().wholeTable().equals(source) && use.purpose() != PlanUsage.Purpose.SELECT)));
    }

    Link plus(Link later) {
        return new Link(
                source,
                target,
                later.operation,
                statements + later.statements,
                later.lastAt,
                Sets.union(flows, later.flows).immutableCopy(),
                Sets.union(uses, later.uses).immutableCopy());
    }

    /** Empty unless the viewer knows of both ends. The names of files go with the right to read the table at the other end. */
    Optional<Link> seenBy(Viewer viewer) {
        if (!seesEnd(viewer, source, target) || !seesEnd(viewer, target, source)) {
            return Optional.empty();
        }
        return Optional.of(new Link(
                source,
                target,
                operation,
                statements,
                lastAt,
                ImmutableSet.copyOf(Sets.filter(
                        flows, flow -> sees(viewer, flow.source()) && sees(viewer, target.withColumn(flow.column())))),
                ImmutableSet.copyOf(Sets.filter(uses, use -> sees(viewer, use.column())))));
    }

    private static boolean seesEnd(Viewer viewer, DataName end, DataName other) {
        return end.isFiles()
                ? viewer.readsTable(other.database(), other.table())
                : viewer.seesTable(end.database(), end.table());
    }

    static boolean sees(Viewer viewer, DataName column) {
        return column.isFiles() || viewer.seesColumn(column.database(), column.table(), column.column());
    }

    Link withFlows(Set<Flow> some) {
        return new Link(source, target, operation, statements, lastAt, some, uses);
    }
}

package io.carbide.partition.scheme;

import com.google.common.collect.Sets;
import io.carbide.store.Transaction;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.write.Placing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Finds the leaves for the rows of a transaction, and adds to its definition the partitions that they need. */
public final class RowPlacer {
    private final Transaction transaction;

    public RowPlacer(Transaction transaction) {
        this.transaction = transaction;
    }

    /** @param rows the transaction's columns, in order */
    public Placing placing(List<Attribute> rows) {
        TableDefinition table = transaction.definition();
        Levels levels = levelsOf(table).orElse(null);
        if (levels == null) {
            return Placing.UNPARTITIONED;
        }
        List<Expression> keys = new ArrayList<>();
        for (Level level : levels.present()) {
            keys.addAll(placementAt(level, levels)
                    .groupKeys(levels.at(level).columns().stream()
                            .<Expression>map(column -> rows.get(table.positionOf(column.id())))
                            .toList()));
        }
        boolean isKeyTheId =
                keys.size() == 1 && !levels.at(Level.FIRST).scheme().grows();
        return new Placing(keys, isKeyTheId ? Optional.empty() : Optional.of(this::assign));
    }

    /** Only a Hive-style scheme has several keys, and it has no second level. */
    private static Placement placementAt(Level level, Levels levels) {
        return new Placement(levels.at(level), level.ordinal());
    }

    private Map<UnsafeRow, Long> assign(Collection<UnsafeRow> keys) {
        Map<UnsafeRow, Long> ids = new HashMap<>();
        List<Level> present = levelsOf(transaction.definition()).orElseThrow().present();
        for (Level level : present) {
            assign(level, keys).forEach((key, id) -> ids.merge(key, id, Leaf::idOf));
        }
        if (present.size() > 1) {
            checkSize(Set.copyOf(ids.values()));
        }
        return ids;
    }

    /** Appends that run side by side agree on a new partition, and the first to commit creates it. */
    private Map<UnsafeRow, Long> assign(Level level, Collection<UnsafeRow> keys) {
        Map<UnsafeRow, Long> ids = new HashMap<>();
        TableDefinition draft = transaction.draft(table -> {
            Placement placement = placementAt(level, levelsOf(table).orElseThrow());
            ids.putAll(placement.assign(keys));
            return with(level, placement.created(), table);
        });
        if (!draft.equals(transaction.definition())) {
            Set<Long> used = Set.copyOf(ids.values());
            List<Partition> needed = level.schemeOf(draft).orElseThrow().partitions().stream()
                    .filter(partition -> used.contains(partition.id()))
                    .toList();
            transaction.extend(table -> with(level, needed, table));
        }
        return ids;
    }

    /** No scheme knows how many leaves an interval at the second level has. */
    private void checkSize(Set<Long> written) {
        Scheme.checkSize(levelsOf(transaction.definition())
                .orElseThrow()
                .count(Sets.union(written, transaction.keptFiles().partitions())));
    }

    private TableDefinition with(Level level, List<Partition> created, TableDefinition table) {
        return created.isEmpty()
                ? table
                : level.attach(levelsOf(table).orElseThrow().at(level).with(created), table);
    }

    /** The base has worked them out already. */
    private Optional<Levels> levelsOf(TableDefinition table) {
        return table.equals(transaction.base().definition()) ? Levels.of(transaction.base()) : Levels.of(table);
    }
}

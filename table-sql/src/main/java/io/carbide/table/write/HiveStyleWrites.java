package io.carbide.table.write;

import io.carbide.engine.statement.PartitionSemantics;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.scheme.Scheme;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import java.util.List;
import java.util.stream.Stream;

/** Where writes to Hive-style partitions depend on the statement's {@link PartitionSemantics}. */
public final class HiveStyleWrites {
    private HiveStyleWrites() {}

    /** False for a table whose partitions are not Hive-style. */
    static boolean areAsOnParquet(TableDefinition table, StatementContext context) {
        return context.partitionSemantics() == PartitionSemantics.AS_ON_PARQUET
                && !partitionColumns(table).isEmpty();
    }

    /** A new table, with its columns in the order that its creator expects. */
    public static TableDefinition created(TableDefinition table, StatementContext context) {
        return areAsOnParquet(table, context) ? table.withColumns(partitionsLast(table)) : table;
    }

    /** The columns with a new one where its author expects it. The others keep their order. */
    public static List<Column> withAdded(Column column, TableDefinition table, StatementContext context) {
        List<Column> appended =
                Stream.concat(table.columns().stream(), Stream.of(column)).toList();
        return areAsOnParquet(table, context) && table.columns().equals(partitionsLast(table))
                ? partitionsLast(table.withColumns(appended))
                : appended;
    }

    /** The order of a Parquet table's columns, if the partitions are Hive-style, and otherwise the table's own. */
    static List<Column> partitionsLast(TableDefinition table) {
        List<Column> last = partitionColumns(table);
        return Stream.concat(table.columns().stream().filter(column -> !last.contains(column)), last.stream())
                .toList();
    }

    /** None unless the partitions are Hive-style. */
    static List<Column> partitionColumns(TableDefinition table) {
        return Scheme.of(table).filter(scheme -> scheme.kind() == Scheme.Kind.HIVE).stream()
                .flatMap(scheme -> scheme.columns().stream())
                .map(table::column)
                .toList();
    }
}

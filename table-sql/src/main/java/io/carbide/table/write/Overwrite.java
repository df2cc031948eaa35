package io.carbide.table.write;

import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Transaction;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.internal.SQLConf;

/**
 * The rows that an INSERT OVERWRITE replaces: those with the clause's fixed values, and with values in its open columns
 * that some new row has.
 */
record Overwrite(PartitionClause clause) {
    /** Where the table is to behave as a Parquet table, {@code partitionOverwriteMode} says which columns are open. */
    static Overwrite of(PartitionClause written, TableDefinition table, StatementContext context) {
        if (!HiveStyleWrites.areAsOnParquet(table, context)) {
            return new Overwrite(written);
        }
        SQLConf conf = context.session().sessionState().conf();
        if (conf.partitionOverwriteMode().equals(SQLConf.PartitionOverwriteMode$.MODULE$.STATIC())) {
            return new Overwrite(new PartitionClause(written.fixed(), List.of()));
        }
        List<Column> all = HiveStyleWrites.partitionColumns(table);
        if (columnsOf(written).isEmpty()) {
            return new Overwrite(new PartitionClause(written.fixed(), all));
        }
        if (!columnsOf(written).containsAll(all)) {
            throw ErrorCode.INVALID_PARTITION.error(
                    "The PARTITION clause of a dynamic overwrite must name each partition column of %s: %s",
                    table.name(), all.stream().map(Column::name).collect(Collectors.joining(", ")));
        }
        return new Overwrite(written);
    }

    /** Removes them, once the new rows have been added. */
    void remove(Transaction transaction, TableWriter writer, StatementContext context) {
        List<Column> columns = columnsOf(clause);
        if (columns.isEmpty()) {
            transaction.retire(transaction.keptFiles());
        } else if (clause.open().isEmpty()) {
            writer.delete(clause.condition());
        } else if (Set.copyOf(columns).equals(Set.copyOf(HiveStyleWrites.partitionColumns(transaction.definition())))) {
            transaction.retire(transaction.keptFiles().only(transaction.addedPartitions()));
        } else if (!transaction.addedFiles().isEmpty()) {
            RowMatch.deleteReplaced(columns, transaction, writer, context);
        }
    }

    private static List<Column> columnsOf(PartitionClause clause) {
        return Stream.concat(clause.fixed().keySet().stream(), clause.open().stream())
                .toList();
    }
}

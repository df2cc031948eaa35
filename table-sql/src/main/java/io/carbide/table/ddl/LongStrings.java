package io.carbide.table.ddl;

import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.scheme.Level;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Transaction;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.table.write.ColumnDefaults;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VarcharType;

/** Which of a table's strings may be long. Each file says how it holds its own, so short and long ones lie side by side. */
final class LongStrings {
    static final String PROPERTY = "LONG_STRING_COLUMNS";

    private LongStrings() {}

    /** Whether a declared type has room for more than a short string. */
    static boolean areAskedFor(DataType declared) {
        return declared instanceof VarcharType text && text.length() > Column.MAX_STRING_BYTES;
    }

    /** A new table with the long strings that its declared types ask for. One that places rows has to stay short. */
    static TableDefinition asDeclared(StructType schema, TableDefinition table, StatementContext context) {
        List<Column> columns = new ArrayList<>();
        for (Column column : table.columns()) {
            boolean isAskedFor = areAskedFor(ColumnTypes.declaredTypeOf(schema.apply(column.name())));
            if (isAskedFor && placesRows(column, table)) {
                context.warn("Column " + column.name()
                        + " holds at most 32,000 bytes, since it is a partition, sort or bucket column");
                columns.add(column);
            } else {
                columns.add(isAskedFor ? column.asLongText() : column);
            }
        }
        return table.withColumns(columns);
    }

    private static boolean placesRows(Column column, TableDefinition table) {
        return Level.columnsOf(table).contains(column.id())
                || table.layout().orderingColumns().contains(column.id())
                || table.layout().bucketColumns().contains(column.id());
    }

    /** The table with one more long string. */
    static TableDefinition with(Column added, TableDefinition table, StatementContext context) {
        String names = table.columns().stream()
                .filter(column -> column.longText() || column.id() == added.id())
                .map(Column::name)
                .collect(Collectors.joining(","));
        return added.longText() ? table : TableDefiner.alter(table, Map.of(PROPERTY, names), List.of(), context);
    }

    /** The table with exactly these long strings. */
    static TableDefinition exactly(List<Column> marked, TableDefinition table) {
        List<String> partitionColumns = TableText.partitionColumns(table);
        for (Column column : marked) {
            if (partitionColumns.contains(column.name())) {
                throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                        "%s cannot include %s, which is a partition column", PROPERTY, column.name());
            }
        }
        return table.withColumns(table.columns().stream()
                .map(column -> marked.contains(column) ? column.asLongText() : column.asShortText())
                .toList());
    }

    /** Warns of each long string that a transaction makes short, and tells whether there is one. Only writing the files again shows that all its values fit. */
    static boolean checkShortened(Transaction transaction, StatementContext context) {
        TableDefinition table = transaction.definition();
        List<Column> shortened = table.columns().stream()
                .filter(column -> !column.longText()
                        && transaction.base().definition().column(column.id()).longText())
                .toList();
        for (Column column : shortened) {
            ColumnDefaults.of(context).check(column, table);
            context.warn(
                    "Column " + column.name() + " is no longer in " + PROPERTY + ", so it holds at most 32,000 bytes");
        }
        return !shortened.isEmpty();
    }
}

package io.carbide.ingest;

import io.carbide.engine.statement.StatementContext;
import io.carbide.ingest.carbon.StockLayout;
import io.carbide.ingest.file.Limits;
import io.carbide.ingest.value.TargetColumn;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Transaction;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import io.carbide.table.ddl.DependentViews;
import io.carbide.table.write.HiveStyleWrites;
import java.util.List;

/** The columns that {@code --add-columns} gives a table. The stored rows have NULL there, so no file changes. */
final class NewColumns {
    private NewColumns() {}

    /** The columns as a table would have them. Names and types that none can have are refused. */
    static List<Column> define(List<TargetColumn> wanted, TableName table, StatementContext context) {
        return NewTable.PLAIN.define(table, wanted, StockLayout.NONE, context).columns();
    }

    /** @param transaction one that runs alone */
    static void add(List<TargetColumn> wanted, Transaction transaction, StatementContext context) {
        TableDefinition table = transaction.definition();
        if (table.columns().size() + wanted.size() > Limits.COLUMNS) {
            throw ErrorCode.LOAD_TOO_LARGE.error(
                    "--add-columns would give %s more than %,d columns", table.name(), Limits.COLUMNS);
        }
        for (Column column : define(wanted, table.name(), context)) {
            Column numbered = Column.of(table.lastColumnId() + 1, column.name(), column.declaredType());
            table = table.withColumns(
                    HiveStyleWrites.withAdded(column.longText() ? numbered.asLongText() : numbered, table, context));
        }
        transaction.define(table);
        DependentViews.warnOfNewColumn(table.name(), context);
    }

    /** The columns that a transaction adds, each as its name and type. */
    static List<String> addedBy(Transaction transaction) {
        int last = transaction.base().definition().lastColumnId();
        return transaction.definition().columns().stream()
                .filter(column -> column.id() > last)
                .map(column -> column.name() + " " + column.declaredType().sql())
                .toList();
    }
}

package io.carbide.router.fallback;

import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import java.util.stream.Collectors;
import org.apache.spark.sql.execution.command.DDLUtils;
import java.util.List;
import io.carbide.engine.Scala;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import java.util.Set;
import io.carbide.engine.sql.StatementContext;
import io.carbide.store.table.TableName;
import io.carbide.store.TableStore;
/** Tells whether the names in a statement mean to Hive what they mean to the client. */
final class HiveTables {
    /** Spark notes this in each view that it creates, whose text is then in its dialect and lacks database names. */
    private static final String SPARK_VIEW = "view.query.out.numCols";

    private static final int MAX_VIEW_DEPTH = 16;

    private final TableStore store;
    private final StatementContext context;
    private final SessionCatalog catalog;

    HiveTables(TableStore store, StatementContext context) {
        this.store = store;
        this.context = context;
        this.catalog = context.session().sessionState().catalog();
    }

    boolean areAllHives(HiveStatement statement) {
        return canRead(statement, 0)
                && statement.writes().stream()
                        .allMatch(name -> statement.kind() == HiveStatement.Kind.CREATE
                                ? isPlain(name) && !exists(name)
                                : isHives(name, 0));
    }

    /** The tables and views that exist under the names which the statement reads. */
    Set<TableName> read(HiveStatement statement) {
        return statement.reads().stream()
                .filter(this::exists)
                .map(name -> TableName.of(name, context))
                .collect(Collectors.toSet());
    }

    /** A common table expression with a table's name counts as that table, wherever it is in scope. */
    private boolean canRead(HiveStatement statement, int depth) {
        return statement.reads().stream()
                .allMatch(name -> isHives(name, depth)
                        || (name.size() == 1
                                && statement.cteNames().contains(name.get(0))
                                && isPlain(name)
                                && !exists(name)));
    }

    private boolean isPlain(List<String> name) {
        return name.size() <= 2 && !catalog.isTempView(Scala.seq(name));
    }

    private boolean exists(List<String> name) {
        TableName table = TableName.of(name, context);
        return store.has(table) || catalog.externalCatalog().tableExists(table.database(), table.table());
    }

    private boolean isHives(List<String> name, int depth) {
        if (!isPlain(name) || !exists(name)) {
            return false;
        }
        TableName known = TableName.of(name, context);
        if (store.has(known)) {
            return false;
        }
        CatalogTable table;
        try {
            table = catalog.externalCatalog().getTable(known.database(), known.table());
        } catch (Exception | LinkageError hasASerDeOrTypeThatSparkLacks) {
            return true;
        }
        if (table.viewText().isEmpty()) {
            return DDLUtils.isHiveTable(table);
        }
        return !table.properties().contains(SPARK_VIEW)
                && depth < MAX_VIEW_DEPTH
                && HiveStatement.parse(table.viewText().get())
                        .filter(view -> canRead(view, depth + 1))
                        .isPresent();
    }
}

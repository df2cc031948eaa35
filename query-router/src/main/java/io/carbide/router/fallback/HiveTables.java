package io.carbide.router.fallback;

import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.StatementContext;
import io.carbide.store.TableStore;
import io.carbide.store.table.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.execution.command.DDLUtils;

/** Tells whether the names in a statement mean to Hive what they mean to the client. */
final class HiveTables {
    /** Spark notes this in each view that it creates, whose text is then in its dialect and lacks database names. */
    private static final String SPARK_VIEW = "view.query.out.numCols";

    private final TableStore store;
    private final StatementContext context;
    private final SessionCatalog catalog;

    HiveTables(TableStore store, StatementContext context) {
        this.store = store;
        this.context = context;
        this.catalog = context.session().sessionState().catalog();
    }

    /**
     * What a statement reaches.
     *
     * @param read tables and views, those behind views too
     * @param functions those called in views too
     */
    record Reach(Set<TableName> read, Set<String> functions) {}

    /** Empty unless all that the statement names is Hive's. */
    Optional<Reach> reachOf(HiveStatement statement) {
        Reach reach = new Reach(new HashSet<>(), new HashSet<>());
        boolean canWrite = statement.writes().stream().allMatch(name -> canWrite(name, statement.kind()));
        return canWrite && canRead(statement, reach) ? Optional.of(reach) : Optional.empty();
    }

    private boolean canWrite(List<String> name, HiveStatement.Kind kind) {
        Reach unread = new Reach(new HashSet<>(), new HashSet<>());
        return switch (kind) {
            case CREATE -> isFree(name);
            case CREATE_IF_ABSENT -> isFree(name) || isHives(name, unread);
            default -> isHives(name, unread);
        };
    }

    /** A common table expression with a table's name counts as that table, wherever it is in scope. */
    private boolean canRead(HiveStatement statement, Reach reach) {
        reach.functions().addAll(statement.functions());
        return statement.reads().stream()
                .allMatch(name -> (name.size() == 1 && statement.cteNames().contains(name.get(0)) && isFree(name))
                        || isHives(name, reach));
    }

    private boolean isFree(List<String> name) {
        return isPlain(name) && !exists(TableName.of(name, context));
    }

    private boolean isPlain(List<String> name) {
        return name.size() <= 2
                && name.stream().allMatch(part -> part.matches("\\w+"))
                && !catalog.isTempView(Scala.seq(name));
    }

    private boolean exists(TableName table) {
        return store.has(table) || catalog.externalCatalog().tableExists(table.database(), table.table());
    }

    private boolean isHives(List<String> written, Reach reach) {
        if (!isPlain(written)) {
            return false;
        }
        TableName name = TableName.of(written, context);
        if (store.has(name) || !exists(name)) {
            return false;
        }
        if (!reach.read().add(name)) {
            return true;
        }
        CatalogTable table;
        try {
            table = catalog.externalCatalog().getTable(name.database(), name.table());
        } catch (Exception | LinkageError hasASerDeOrTypeThatSparkLacks) {
            return catalog.externalCatalog()
                    .listViews(name.database(), name.table())
                    .isEmpty();
        }
        if (table.viewText().isEmpty()) {
            return DDLUtils.isHiveTable(table);
        }
        return !table.properties().contains(SPARK_VIEW)
                && HiveStatement.parse(table.viewText().get())
                        .filter(view -> canRead(view, reach))
                        .isPresent();
    }
}

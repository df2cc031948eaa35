package io.carbide.table.ddl;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.Viewer;
import io.carbide.engine.views.FreezeStars;
import io.carbide.store.table.TableName;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.CTESubstitution;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * A view is its text, as in Spark, so that a new table can be renamed into the place of an old one under it. A rename
 * therefore tells which views it leaves behind.
 */
public final class DependentViews {
    private static final int MOST_NAMED = 10;

    private DependentViews() {}

    static void warnOfRename(TableName old, StatementContext context) {
        warn(
                "These views still name " + old
                        + ", and fail until a table has that name again or ALTER VIEW ... AS changes them",
                view -> names(view, old),
                context);
    }

    /** Only a view that has not recorded its tables' columns can see a new one. */
    public static void warnOfNewColumn(TableName table, StatementContext context) {
        warn(
                "A * in these views now takes in the new columns of " + table
                        + ". Check them, and store them again with ALTER VIEW ... AS",
                view -> !FreezeStars.appliesTo(view) && view.viewText().get().contains("*") && names(view, table),
                context);
    }

    private static void warn(String heading, Predicate<CatalogTable> isAffected, StatementContext context) {
        ExternalCatalog metastore = context.session().sessionState().catalog().externalCatalog();
        Viewer viewer = context.guard().viewer();
        List<String> views = Scala.list(metastore.listDatabases()).stream()
                .flatMap(database -> viewsIn(database, metastore).stream())
                .filter(view ->
                        viewer.readsTable(view.database(), view.identifier().table()))
                .filter(isAffected)
                .map(CatalogTable::qualifiedName)
                .sorted()
                .toList();
        if (!views.isEmpty()) {
            context.warn("%s: %s%s"
                    .formatted(
                            heading,
                            String.join(", ", Iterables.limit(views, MOST_NAMED)),
                            views.size() > MOST_NAMED ? " and " + (views.size() - MOST_NAMED) + " more" : ""));
        }
    }

    /** In one call, which leaves out a view that has been dropped meanwhile. */
    private static List<CatalogTable> viewsIn(String database, ExternalCatalog metastore) {
        return Scala.list(metastore.getTablesByName(database, metastore.listViews(database, "*")));
    }

    private static boolean names(CatalogTable view, TableName table) {
        List<String> scope = Scala.list(view.viewCatalogAndNamespace());
        String database = requireNonNull(Iterables.getLast(scope, view.database()));
        LogicalPlan query;
        try {
            query = CTESubstitution.apply(
                    SparkGrammar.parse(new Tokens(view.viewText().get()), List.of()));
        } catch (Exception cannotBeReadAnyway) {
            // Another program may have written it. Spark's ParseException is checked, but not declared.
            return false;
        }
        return Plans.findWithSubqueries(query, LogicalPlan.class).stream()
                .map(node -> node instanceof RelationTimeTravel travel ? travel.relation() : node)
                .flatMap(node -> node instanceof UnresolvedRelation relation ? Stream.of(relation) : Stream.empty())
                .map(relation -> Scala.list(relation.multipartIdentifier()))
                .map(parts -> new TableName(
                        parts.size() == 1 ? database : parts.get(parts.size() - 2), parts.get(parts.size() - 1)))
                .anyMatch(table::equals);
    }
}

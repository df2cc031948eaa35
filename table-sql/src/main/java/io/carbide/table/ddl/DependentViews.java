package io.carbide.table.ddl;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.Viewer;
import io.carbide.engine.views.FreezeStars;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.TableName;
import java.util.List;
import java.util.Optional;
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

    /** A view without a record of the fields could answer otherwise, also where it has no star. */
    static void requireRecordedFields(TableName table, StatementContext context) {
        List<CatalogTable> views = find(view -> !FreezeStars.appliesToFieldsOf(view) && names(view, table), context);
        if (!views.isEmpty()) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "A new field in %s could change the answers of views that an earlier release or another program stored."
                            + " First store these again with ALTER VIEW ... AS: %s",
                    table, listOf(views, context).orElse("views that you may not read"));
        }
    }

    private static void warn(String heading, Predicate<CatalogTable> isAffected, StatementContext context) {
        listOf(find(isAffected, context), context).ifPresent(views -> context.warn(heading + ": " + views));
    }

    private static List<CatalogTable> find(Predicate<CatalogTable> isAffected, StatementContext context) {
        ExternalCatalog metastore = context.session().sessionState().catalog().externalCatalog();
        return Scala.list(metastore.listDatabases()).stream()
                .flatMap(database -> viewsIn(database, metastore).stream())
                .filter(isAffected)
                .toList();
    }

    /** Names those that the sender may read, if there are any. */
    private static Optional<String> listOf(List<CatalogTable> views, StatementContext context) {
        Viewer viewer = context.guard().viewer();
        List<String> names = views.stream()
                .filter(view ->
                        viewer.readsTable(view.database(), view.identifier().table()))
                .map(CatalogTable::qualifiedName)
                .sorted()
                .toList();
        String rest = names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "";
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(String.join(", ", Iterables.limit(names, MOST_NAMED)) + rest);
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
                    SparkGrammar.parseStored(view.viewText().get()));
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

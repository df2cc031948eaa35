package io.carbide.engine.views;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.state.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.jspecify.annotations.Nullable;

/**
 * Shows a view's query only the columns that its tables had when the view was made, in their order of that time.
 *
 * <pre>
 * SELECT DISTINCT * FROM t   becomes   SELECT DISTINCT * FROM (SELECT a, b FROM t),   once t has gained a column
 * </pre>
 *
 * So a later column shifts no position in a UNION or an ORDER BY, joins nothing, and makes no name ambiguous. The same
 * holds for a later field of a struct.
 */
public final class FreezeStars implements UnaryOperator<LogicalPlan> {
    /**
     * Both go by the full name of each table or view that a view reads.
     *
     * @param byTable the names of the columns
     * @param structs the columns that have fields; null in a record from before structs could gain any
     */
    private record Columns(Map<String, List<String>> byTable, @Nullable Map<String, List<KnownField>> structs) {
        List<KnownField> fieldsOf(String table, String column) {
            return (structs == null ? List.<KnownField>of() : structs.getOrDefault(table, List.of()))
                    .stream()
                            .filter(known -> known.name().equalsIgnoreCase(column))
                            .findFirst()
                            .map(KnownField::fields)
                            .orElse(List.of());
        }
    }

    private final UnaryOperator<LogicalPlan> resolution;

    /** @param resolution runs the analyzer's rules of resolution to their fixed point */
    public FreezeStars(UnaryOperator<LogicalPlan> resolution) {
        this.resolution = resolution;
    }

    /** The settings under which a view of this analyzed query is to be stored. */
    public static Map<String, String> settingsFor(LogicalPlan query) {
        Map<String, List<String>> byTable = new TreeMap<>();
        Map<String, List<KnownField>> structs = new TreeMap<>();
        collect(query, table -> {
            byTable.putIfAbsent(nameOf(table), namesIn(table));
            structs.putIfAbsent(
                    nameOf(table),
                    KnownField.allIn(table.schema()).stream()
                            .filter(column -> !column.fields().isEmpty())
                            .toList());
        });
        return ViewRecord.asSettings(Json.write(new Columns(byTable, structs)));
    }

    /** False for a view of the first release, or of another program. */
    public static boolean appliesTo(CatalogTable view) {
        return !ViewRecord.of(view).isEmpty();
    }

    /** Whether a view's record has the fields of structs too. */
    public static boolean appliesToFieldsOf(CatalogTable view) {
        return appliesTo(view) && Json.read(ViewRecord.of(view), Columns.class).structs() != null;
    }

    private static void collect(LogicalPlan node, Consumer<SubqueryAlias> tables) {
        if (node instanceof SubqueryAlias table
                && (table.identifier().qualifier().nonEmpty() || table.child() instanceof View)) {
            LogicalPlan scan = table.child() instanceof Project decoding ? decoding.child() : table.child();
            if (!(scan instanceof MayTravel stored && stored.namesVersion())) {
                tables.accept(table);
            }
        } else {
            Scala.list(node.children()).forEach(child -> collect(child, tables));
            Scala.list(node.subqueries()).forEach(subquery -> collect(subquery, tables));
        }
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        String stored = ViewRecord.current();
        if (stored.isEmpty()) {
            return plan;
        }
        Columns known = Json.read(stored, Columns.class);
        return plan.resolveOperatorsUp(Scala.rewrite(
                node -> node instanceof UnresolvedRelation ? narrow(resolution.apply(node), known) : node));
    }

    private static LogicalPlan narrow(LogicalPlan relation, Columns known) {
        if (!(relation instanceof SubqueryAlias table) || !table.resolved()) {
            return relation;
        }
        List<String> now = namesIn(table);
        String name = nameOf(table);
        List<String> then = known.byTable().getOrDefault(name, now);
        List<Attribute> columns = Plans.output(table);
        boolean linesUp = ViewTypes.lineUp(now, then);
        List<NamedExpression> shown = new ArrayList<>();
        for (int at = 0; at < then.size(); at++) {
            int position = linesUp ? at : now.indexOf(then.get(at));
            if (position >= 0) {
                shown.add(HideNewFields.in(columns.get(position), known.fieldsOf(name, then.get(at))));
            }
        }
        return shown.equals(columns) ? table : Plans.project(shown, table);
    }

    private static String nameOf(SubqueryAlias table) {
        return table.identifier().toString().toLowerCase(Locale.ROOT);
    }

    private static List<String> namesIn(LogicalPlan table) {
        return Plans.output(table).stream()
                .map(column -> column.name().toLowerCase(Locale.ROOT))
                .toList();
    }
}

package io.carbide.engine.views;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.GetColumnByOrdinal;
import org.apache.spark.sql.catalyst.analysis.GetViewColumnByNameAndOrdinal;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.UpCast;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * Fits a view's columns to what its query gives now, which follows the tables that it reads.
 *
 * <pre>
 * CAST(n AS INT) of a column that has become BIGINT          becomes   n
 * CAST(pos AS STRUCT&lt;lat, lon&gt;) of a STRUCT&lt;lon, lat&gt;   becomes   named_struct('lat', pos.lat, 'lon', pos.lon)
 * </pre>
 *
 * No value is changed or comes under another's name. A column that is gone, or is there twice, is an error.
 */
public final class FollowChangedTables implements UnaryOperator<LogicalPlan> {
    private final UnaryOperator<LogicalPlan> resolution;

    /** @param resolution runs the analyzer's rules of resolution to their fixed point */
    public FollowChangedTables(UnaryOperator<LogicalPlan> resolution) {
        this.resolution = resolution;
    }

    /** Spark analyzes a view as a projection of its query, and uses this kind of cast nowhere else. */
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (!(plan instanceof Project view)
                || !view.projectList()
                        .exists(column -> column instanceof Alias alias && alias.child() instanceof UpCast)) {
            return plan;
        }
        LogicalPlan query = resolution.apply(view.child());
        if (!query.resolved()) {
            return new Project(view.projectList(), query);
        }
        List<Alias> columns =
                Scala.list(view.projectList()).stream().map(Alias.class::cast).toList();
        Map<String, Attribute> renamed = renamedIn(query, columns);
        return Plans.project(
                columns.stream()
                        .map(column -> sourceOf(column, Plans.output(query), renamed)
                                .map(source -> fitted(column, source))
                                .orElse(column))
                        .toList(),
                query);
    }

    private static Expression referenceOf(Alias column) {
        return ((UpCast) column.child()).child();
    }

    private static Optional<Attribute> sourceOf(Alias column, List<Attribute> given, Map<String, Attribute> renamed) {
        if (!(referenceOf(column) instanceof GetViewColumnByNameAndOrdinal wanted)) {
            return given.stream()
                    .skip(((GetColumnByOrdinal) referenceOf(column)).ordinal())
                    .findFirst();
        }
        List<Attribute> named = renamed.containsKey(wanted.colName())
                ? List.of(renamed.get(wanted.colName()))
                : given.stream().filter(each -> isNamed(each, wanted.colName())).toList();
        if (named.size() < wanted.expectedNumCandidates()) {
            throw ErrorCode.COLUMN_NOT_FOUND.error(
                    "The view %s needs a column %s, which its query no longer gives; fix it with ALTER VIEW ... AS",
                    wanted.viewName().replace("`", "").replace("spark_catalog.", ""), wanted.colName());
        }
        if (named.size() > wanted.expectedNumCandidates()) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "The query of the view %s has gained another column %s; fix it with ALTER VIEW ... AS",
                    wanted.viewName().replace("`", "").replace("spark_catalog.", ""), wanted.colName());
        }
        return Optional.of(named.get(wanted.ordinal()));
    }

    /**
     * The name generated for an expression holds its casts, and so changes with its operands' types. The text fixes the
     * order of such columns, whatever a star adds between them.
     */
    private static Map<String, Attribute> renamedIn(LogicalPlan query, List<Alias> columns) {
        List<String> wanted = columns.stream()
                .flatMap(column -> Plans.find(referenceOf(column), GetViewColumnByNameAndOrdinal.class).stream())
                .map(GetViewColumnByNameAndOrdinal::colName)
                .toList();
        List<Attribute> given = Plans.output(query);
        List<String> lost = wanted.stream()
                .filter(name -> given.stream().noneMatch(column -> isNamed(column, name)))
                .toList();
        if (lost.isEmpty()) {
            return Map.of();
        }
        Set<ExprId> computed = computedIn(query).collect(Collectors.toSet());
        List<Attribute> found = given.stream()
                .filter(column ->
                        computed.contains(column.exprId()) && wanted.stream().noneMatch(name -> isNamed(column, name)))
                .toList();
        return found.size() == lost.size() && Set.copyOf(lost).size() == lost.size()
                ? IntStream.range(0, lost.size()).boxed().collect(Collectors.toMap(lost::get, found::get))
                : Map.of();
    }

    /** Without the columns of other views, and the fields that a star has taken out of a struct. */
    private static Stream<ExprId> computedIn(LogicalPlan node) {
        if (node instanceof View) {
            return Stream.empty();
        }
        return Stream.concat(
                Scala.list(node.expressions()).stream()
                        .flatMap(column -> column instanceof Alias alias
                                        && !(alias.child() instanceof Attribute
                                                || alias.child() instanceof GetStructField)
                                ? Stream.of(alias.exprId())
                                : Stream.empty()),
                Scala.list(node.children()).stream().flatMap(FollowChangedTables::computedIn));
    }

    private static boolean isNamed(Attribute column, String name) {
        return SQLConf.get().caseSensitiveAnalysis()
                ? column.name().equals(name)
                : column.name().equalsIgnoreCase(name);
    }

    private static Alias fitted(Alias column, Attribute source) {
        DataType stored = column.child().dataType();
        DataType ordered = ViewTypes.inStoredOrder(source.dataType(), stored);
        Expression value = source;
        if (!ordered.equals(source.dataType())) {
            Project reordered = Project.matchSchema(
                    new LocalRelation(Scala.seqOf(source), Scala.emptySeq(), false),
                    new StructType().add(source.name(), ordered),
                    SQLConf.get());
            value = ((Alias) reordered.projectList().head()).child();
        }
        DataType type = ViewTypes.holding(ordered, stored);
        Alias fitted = (Alias) column.withNewChildren(Scala.seqOf(new UpCast(value, type, Scala.emptySeq())));
        // The metadata of a CHAR or VARCHAR column repeats its type.
        return type.equals(stored) ? fitted : Expressions.alias(fitted.child(), column.name(), column.exprId());
    }
}

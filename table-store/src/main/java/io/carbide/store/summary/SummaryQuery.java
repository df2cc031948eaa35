package io.carbide.store.summary;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.catalyst.TimePrecision;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.sql.Clock;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.SqlText;
import io.carbide.engine.sql.Tokens;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.file.FileCache;
import io.carbide.store.rollup.Measure;
import io.carbide.store.rollup.Rollup;
import io.carbide.store.scan.TableScan;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableDefinition;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.AliasIdentifier;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedSubqueryColumnAliases;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.optimizer.ReplaceExpressions;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/** Reads a summary's query. Its text keeps the names that the table and its columns had, and finds them by id. */
public final class SummaryQuery {
    private static final List<Class<?>> BESIDE_GROUPING = List.of(Project.class, SubqueryAlias.class);

    private SummaryQuery() {}

    /** The query on a version of its table, analyzed. No grant is checked. */
    public static LogicalPlan analyze(Summary summary, Snapshot snapshot, SparkSession session) {
        return analyze(summary, snapshot.definition(), TableScan.read(snapshot, snapshot.files()), session);
    }

    /** The query on some rows that have the columns of such a version. */
    public static LogicalPlan analyze(
            Summary summary, TableDefinition version, LogicalPlan rows, SparkSession session) {
        LogicalPlan asKnown = Plans.project(
                summary.columns().stream()
                        .map(column ->
                                Expressions.alias(rows.output().apply(version.positionOf(column.id())), column.name()))
                        .toList(),
                rows);
        return SQLConf.withExistingConf(summary.newConf(), () -> {
            LogicalPlan query = Plans.transformUp(
                    SparkGrammar.parse(new Tokens(summary.sql()), List.of()),
                    node -> node instanceof UnresolvedRelation table
                            ? new SubqueryAlias(
                                    new AliasIdentifier(
                                            table.multipartIdentifier().last(), Scala.seqOf(summary.database())),
                                    asKnown)
                            : node);
            return session.sessionState().analyzer().executeAndCheck(query, new QueryPlanningTracker(Option.empty()));
        });
    }

    /** The summary with only the columns that its query reads. */
    public static Summary narrowed(Summary summary, SparkSession session) {
        List<LogicalPlan> steps = Plans.find(analyze(summary, standInFor(summary), session), LogicalPlan.class);
        LogicalPlan table = Lists.reverse(steps).stream()
                .filter(SubqueryAlias.class::isInstance)
                .findFirst()
                .orElseThrow();
        return summary.withColumns(IntStream.range(0, summary.columns().size())
                .filter(position -> steps.stream().anyMatch(step -> step.references()
                        .contains(table.output().apply(position))))
                .mapToObj(summary.columns()::get)
                .toList());
    }

    /** The query as it would be written for the table's names of today. */
    public static String textFor(Summary summary, TableDefinition table) {
        List<Token> tokens = new Tokens(summary.sql()).all();
        LogicalPlan parsed = SparkGrammar.parse(new Tokens(summary.sql()), List.of());
        UnresolvedRelation written =
                Plans.find(parsed, UnresolvedRelation.class).get(0);
        String writtenName = written.multipartIdentifier().last();
        if (writtenName.equalsIgnoreCase(table.name().table())
                && summary.columns().stream().allMatch(column -> column.name()
                        .equals(table.column(column.id()).name()))) {
            return summary.sql();
        }
        int first = Iterables.indexOf(
                tokens,
                token -> written.origin().line().contains(token.getLine())
                        && written.origin().startPosition().contains(token.getCharPositionInLine()));
        int start = tokens.get(first).getStartIndex();
        int end = tokens.get(first + 2 * (written.multipartIdentifier().size() - 1))
                        .getStopIndex()
                + 1;
        String columns = summary.columns().stream()
                .map(column -> SqlText.identifier(table.column(column.id()).name()) + " AS "
                        + SqlText.identifier(column.name()))
                .collect(Collectors.joining(", "));
        boolean hasAlias = Plans.find(parsed, SubqueryAlias.class).stream()
                .map(SubqueryAlias::child)
                .anyMatch(named ->
                        (named instanceof UnresolvedSubqueryColumnAliases columnsNamed ? columnsNamed.child() : named)
                                == written);
        // A subquery's alias has no database.
        Pattern database = Pattern.compile("(?i)(?<![\\w`'.])`?%s`?\\.(?=`?%s`?\\.)"
                .formatted(Pattern.quote(summary.database()), Pattern.quote(writtenName)));
        return database.matcher(summary.sql().substring(0, summary.sql().offsetByCodePoints(0, start)))
                        .replaceAll("")
                + (columns.isEmpty()
                        ? table.name().sql()
                        : "(SELECT " + columns + " FROM " + table.name().sql() + ")")
                + (hasAlias ? "" : " " + SqlText.identifier(writtenName))
                + database.matcher(summary.sql().substring(summary.sql().offsetByCodePoints(0, end)))
                        .replaceAll("");
    }

    /** A table of nothing but the summary's columns. */
    static Snapshot standInFor(Summary summary) {
        return new Snapshot(
                TableDefinition.of(summary.fullName(), summary.columns()), 0, List.of(), FileCache.standalone());
    }

    /** Finds the filter, the keys and the measures, in the form that the optimizer gives those of queries. */
    static SummaryKind compile(Summary summary, SparkSession session) {
        Snapshot table = standInFor(summary);
        LogicalPlan analyzed = analyze(summary, table, session);
        if (Clock.wasRead(summary.sql(), analyzed)
                || !Plans.expressions(analyzed).stream().allMatch(Plans::dependsOnItsArgumentsAlone)) {
            throw notDeterministic();
        }
        return SQLConf.withExistingConf(summary.newConf(), () -> {
            Aggregate grouping = groupingIn(ReplaceExpressions.apply(analyzed));
            List<AggregateExpression> calls = Scala.list(grouping.expressions()).stream()
                    .flatMap(column -> Plans.find(column, AggregateExpression.class).stream())
                    .toList();
            List<Expression> inputs = new ArrayList<>(Scala.list(grouping.groupingExpressions()));
            int keys = inputs.size();
            for (AggregateExpression call : calls) {
                inputs.addAll(Scala.list(call.aggregateFunction().children()));
                Scala.optional(call.filter()).ifPresent(inputs::add);
            }
            List<Expression> conditions = new ArrayList<>();
            List<Expression> optimized = optimize(inputs, grouping.child(), conditions, session);
            Rollup rollup = new Rollup(
                    optimized.stream()
                            .limit(keys)
                            .filter(key -> !Rollup.columnsIn(key).isEmpty())
                            .distinct()
                            .toList(),
                    measuresOf(calls, optimized.listIterator(keys)).stream()
                            .map(measure -> measure.in(table.definition()))
                            .toList());
            return new SummaryKind(summary, TimePrecision.schemaOf(analyzed), rollup, List.copyOf(conditions));
        });
    }

    private static Aggregate groupingIn(LogicalPlan query) {
        List<LogicalPlan> steps = Plans.find(query, LogicalPlan.class).stream()
                .filter(step -> !BESIDE_GROUPING.contains(step.getClass()))
                .toList();
        if (steps.get(0) instanceof Aggregate grouping
                && steps.stream().skip(1).allMatch(step -> step instanceof Filter || step instanceof TableScan)) {
            return grouping;
        }
        throw wrongForm();
    }

    public static CarbideException wrongForm() {
        return ErrorCode.NOT_SUPPORTED.error(
                "A materialized view is SELECT ... FROM one table [WHERE ...] GROUP BY ... Put joins, WITH, AS OF, samples,"
                        + " subqueries in expressions, HAVING, DISTINCT, grouping sets, windows, ORDER BY and LIMIT into the queries that use it");
    }

    private static CarbideException notDeterministic() {
        return ErrorCode.NOT_SUPPORTED.error(
                "A materialized view must be deterministic: it uses only built-in functions, and reads neither the clock nor the session");
    }

    /** @param conditions takes those of the rows */
    private static List<Expression> optimize(
            List<Expression> inputs, LogicalPlan rows, List<Expression> conditions, SparkSession session) {
        LogicalPlan step;
        try {
            step = session.sessionState()
                    .optimizer()
                    .execute(withClockChecks(Plans.project(
                            inputs.stream()
                                    .map(input -> Expressions.alias(input, "carbide_input"))
                                    .toList(),
                            rows)));
        } catch (Clock.MayBeRead e) {
            throw notDeterministic();
        }
        List<Expression> optimized = new ArrayList<>(Plans.output(step));
        for (;
                step instanceof Project || step instanceof Filter;
                step = step.children().head()) {
            if (step instanceof Project project) {
                UnaryOperator<Expression> inline = each -> Plans.inline(each, Scala.list(project.projectList()));
                optimized.replaceAll(inline);
                conditions.replaceAll(inline);
            } else {
                conditions.addAll(0, Expressions.conjunctsInSparksOrder(((Filter) step).condition()));
            }
        }
        if (!(step instanceof TableScan scan)) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    step instanceof LocalRelation
                            ? "No row can pass the filter of this materialized view"
                            : "The expressions of this materialized view are too large");
        }
        conditions.replaceAll(scan::byColumnId);
        return optimized.stream().map(scan::byColumnId).toList();
    }

    /** The projection that decodes a table's structs needs none: each stored time is written out in full. */
    private static LogicalPlan withClockChecks(LogicalPlan query) {
        return Plans.transformUp(
                Clock.withChecks(query),
                step -> step instanceof Project decoding && decoding.child() instanceof TableScan
                        ? Clock.withoutChecks(step)
                        : step);
    }

    /** @param inputs each call's arguments and then its filter */
    private static List<Measure> measuresOf(List<AggregateExpression> calls, Iterator<Expression> inputs) {
        List<Measure> measures = new ArrayList<>();
        for (AggregateExpression call : calls) {
            List<Expression> parts = new ArrayList<>();
            parts.add(call.aggregateFunction().mapChildren(argument -> inputs.next()));
            Scala.optional(call.filter()).ifPresent(filter -> parts.add(inputs.next()));
            List<Measure> needed = SplitCall.measuresFor((AggregateExpression) call.withNewChildren(Scala.seq(parts)))
                    .orElseThrow(() -> cannotKeep(call));
            for (Measure measure : needed) {
                if (!Rollup.columnsIn(measure.argument()).isEmpty()
                        && measures.stream().noneMatch(known -> known.gives(measure))) {
                    measures.add(measure);
                }
            }
        }
        return measures;
    }

    private static CarbideException cannotKeep(AggregateExpression call) {
        if (call.isDistinct()) {
            return ErrorCode.NOT_SUPPORTED.error(
                    "A materialized view cannot keep an exact count of distinct values, which Presto's approx_distinct is too."
                            + " Group by that column instead, or use approx_count_distinct in Spark's dialect");
        }
        return ErrorCode.NOT_SUPPORTED.error(
                "A materialized view cannot keep this form of %s. It keeps count, sum, min, max, avg and approx_count_distinct",
                call.aggregateFunction().prettyName());
    }
}

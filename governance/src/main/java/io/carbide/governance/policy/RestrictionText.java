package io.carbide.governance.policy;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.NullOnFailure;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.released.ReleasedSettings;
import io.carbide.engine.session.Corrections;
import io.carbide.engine.sql.Clock;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.governance.access.Restriction;
import io.carbide.governance.access.SignedInUser;
import io.carbide.governance.allow.AllowList;
import io.carbide.governance.catalog.KnownTable;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.rollup.Harmless;
import io.carbide.store.scan.SessionTables;
import io.carbide.store.scan.TableScan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.AliasIdentifier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CurrentDatabase;
import org.apache.spark.sql.catalyst.expressions.CurrentTimeZone;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.ListQuery;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.SubExprUtils;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/** Reads the text of a row filter or mask, so that nothing in the reader's session changes what it means. */
record RestrictionText(AllowList allowList, SparkSession session) {
    private static final List<Class<?>> OF_THE_SESSION = List.of(CurrentDatabase.class, CurrentTimeZone.class);

    /**
     * The expression on the attributes of some rows of its table.
     *
     * @param columns what the first of those attributes are
     */
    Expression analyze(Restriction restriction, List<KnownTable.Field> columns, List<Attribute> attributes) {
        List<Attribute> known = new ArrayList<>();
        for (String name : restriction.columnIds().keySet()) {
            restriction
                    .positionOf(name, columns)
                    .ifPresent(at -> known.add(attributes.get(at).withName(name)));
        }
        LogicalPlan table = new SubqueryAlias(
                new AliasIdentifier(restriction.table(), Scala.seqOf(restriction.database())),
                new LocalRelation(Scala.seq(known), Scala.emptySeq(), false));
        Expression value = SQLConf.withExistingConf(serversSettings(), () -> {
            Expression parsed = SparkGrammar.parseExpression(restriction.sql());
            LogicalPlan query = restriction.isMask()
                    ? Plans.project(List.of(Expressions.alias(parsed, "masked")), table)
                    : new Filter(parsed, table);
            allowList.checkContents(query);
            return expressionOf(
                    session.sessionState()
                            .analyzer()
                            .executeAndCheck(
                                    inDatabase(query, restriction.database()),
                                    new QueryPlanningTracker(Option.empty())),
                    restriction);
        });
        if (!restriction.binding().isEmpty() && !restriction.binding().equals(bindingOf(value))) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "A name in its subquery no longer means the table or column that it meant. Check it, and use CREATE OR REPLACE");
        }
        return Plans.transformUp(value, part -> attributes.stream()
                .filter(own -> part instanceof Attribute used && used.exprId().equals(own.exprId()))
                .<Expression>map(own -> own)
                .findAny()
                .orElse(part));
    }

    /** A mask's value as one of its column's type. It is NULL where the mask fails, since an error could tell the true value. */
    Expression asValueOf(Attribute column, Expression mask) {
        SQLConf settings = serversSettings();
        Expression value = SQLConf.withExistingConf(
                settings,
                () -> Expressions.cast(
                        mask, column.dataType(), DateTimeUtils.getZoneId(settings.sessionLocalTimeZone())));
        if (!value.resolved()) {
            throw wrongType(column, mask);
        }
        return withoutFailures(value);
    }

    static CarbideException wrongType(Attribute column, Expression mask) {
        return ErrorCode.INVALID_STATEMENT.error(
                "A mask keeps its column's type: %s is %s, but the mask gives %s",
                column.name(), column.dataType().sql(), mask.dataType().sql());
    }

    /** Logic, IN and EXISTS stay outside the guard, where the optimizer looks for them. */
    static Expression withoutFailures(Expression part) {
        if (part instanceof ListQuery || part instanceof Exists || Harmless.is(part)) {
            return part;
        }
        return part instanceof And || part instanceof Or || part instanceof Not || part instanceof InSubquery
                ? part.mapChildren(RestrictionText::withoutFailures)
                : new NullOnFailure(part);
    }

    /**
     * What the names in an expression's subqueries have turned out to mean: the tables, and the columns of the row. A name
     * comes to mean something else when a table is renamed or a column there is added, dropped or renamed.
     */
    static List<String> bindingOf(Expression value) {
        List<String> meanings = new ArrayList<>();
        Plans.find(value, SubqueryExpression.class).forEach(subquery -> addMeanings(subquery.plan(), meanings));
        return meanings;
    }

    /** Whoever replaces a view may give it other tables. */
    private static void addMeanings(LogicalPlan node, List<String> meanings) {
        if (node instanceof TableScan scan) {
            meanings.add(scan.source().snapshot().definition().id());
        } else if (!(node instanceof View)) {
            Scala.list(node.expressions()).stream()
                    .flatMap(part -> Plans.find(part, OuterReference.class).stream())
                    .forEach(column -> meanings.add(column.name().toLowerCase(Locale.ROOT)));
            Scala.list(node.subqueries()).forEach(subquery -> addMeanings(subquery, meanings));
            Scala.list(node.children()).forEach(input -> addMeanings(input, meanings));
        }
    }

    /** No guard can stand between a subquery and the query around it, where Spark makes a join of the two. */
    private static boolean mayFailOnOuterColumn(Expression part) {
        if (part instanceof OuterReference || !SubExprUtils.containsOuter(part)) {
            return false;
        }
        return !Harmless.isHarmlessNode(part) || part.children().exists(RestrictionText::mayFailOnOuterColumn);
    }

    private SQLConf serversSettings() {
        SQLConf settings = ReleasedSettings.newConf();
        Arrays.stream(session.sparkContext().conf().getAll())
                .forEach(setting -> settings.setConfString(setting._1(), setting._2()));
        Corrections.SETTINGS.forEach(settings::setConfString);
        settings.setConfString(SQLConf.V2_SESSION_CATALOG_IMPLEMENTATION().key(), SessionTables.class.getName());
        settings.setConfString(SQLConf.ANSI_ENABLED().key(), "false");
        return settings;
    }

    /** A bare name would mean a table of the reader's database, or one of their temporary views. */
    private static LogicalPlan inDatabase(LogicalPlan parsed, String database) {
        return parsed.transformUpWithSubqueries(Scala.rewrite(node -> {
            if (node instanceof UnresolvedWith || node instanceof RelationTimeTravel) {
                throw ErrorCode.NOT_SUPPORTED.error(
                        "A row filter or mask cannot have WITH or AS OF. Put that into a view");
            }
            return node instanceof UnresolvedRelation table
                            && table.multipartIdentifier().size() == 1
                    ? new UnresolvedRelation(
                            Scala.seq(List.of(
                                    database, table.multipartIdentifier().head())),
                            table.options(),
                            false)
                    : node;
        }));
    }

    private static Expression expressionOf(LogicalPlan analyzed, Restriction restriction) {
        if (!((analyzed instanceof Filter || analyzed instanceof Project)
                && analyzed.children().head() instanceof SubqueryAlias
                && analyzed.expressions().size() == 1)) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "A row filter or mask is about one row, so it takes no aggregate, window or generator");
        }
        List<Expression> parts = Plans.expressions(analyzed);
        if (!parts.stream().allMatch(Expression::deterministic)
                || Clock.wasRead(SparkGrammar.queryOf(restriction.sql()), analyzed)) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "A row filter or mask must give the same each time that a statement reads a row. It takes no random"
                            + " values, and reads the clock only through current_date and current_timestamp");
        }
        if (parts.stream().anyMatch(part -> OF_THE_SESSION.stream().anyMatch(kind -> kind.isInstance(part)))) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "A row filter or mask cannot use the current database or time zone, which its reader chooses");
        }
        if (parts.stream().anyMatch(RestrictionText::mayFailOnOuterColumn)) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "Inside a subquery, a row filter or mask can only compare a column of the row, since an error could tell"
                            + " its value. Compute outside, as in f(column) IN (SELECT ...)");
        }
        // A plain constant prunes, and keeps a lookup in its lane.
        Expression value = Plans.transformExpressions(
                        analyzed,
                        part -> part instanceof SignedInUser user
                                ? Expressions.literal(user.eval(InternalRow.empty()), user.dataType())
                                : part)
                .expressions()
                .head();
        return value instanceof Alias named ? named.child() : value;
    }
}

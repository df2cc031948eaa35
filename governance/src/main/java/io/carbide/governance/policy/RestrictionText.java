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
import io.carbide.store.scan.SessionTables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.AliasIdentifier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/** Reads the text of a row filter or mask, so that nothing in the reader's session changes what it means. */
record RestrictionText(AllowList allowList, SparkSession session) {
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

    /** Logic and subqueries stay outside the guard, where the optimizer looks for them. */
    static Expression withoutFailures(Expression part) {
        if (part instanceof SubqueryExpression || Harmless.is(part)) {
            return part;
        }
        return part instanceof And || part instanceof Or || SubqueryExpression.hasSubquery(part)
                ? part.mapChildren(RestrictionText::withoutFailures)
                : new NullOnFailure(part);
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
        if (!Plans.expressions(analyzed).stream().allMatch(Expression::deterministic)
                || Clock.wasRead(SparkGrammar.queryOf(restriction.sql()), analyzed)) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "A row filter or mask must give the same each time that a statement reads a row. It takes no random"
                            + " values, and reads the clock only through current_date and current_timestamp");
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

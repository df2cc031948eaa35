package io.carbide.ingest;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.failure.Failures;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.sql.CutOffStatements;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.TableName;
import java.time.Instant;
import java.util.List;
import org.apache.spark.sql.catalyst.AliasIdentifier;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.optimizer.ReplaceExpressions;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;

/** The predicate that an option gives, on one row at a time. */
record RowPredicate(LoadOption option, Expression parsed, StatementContext context) {
    static RowPredicate parse(LoadOption option, String text, StatementContext context) {
        try {
            Expression parsed = context.session().sessionState().sqlParser().parseExpression(text);
            CutOffStatements.refuse(text, parsed);
            return new RowPredicate(option, parsed, context);
        } catch (ParseException | CarbideException e) {
            throw invalid(option, e);
        }
    }

    /** The predicate resolved for rows of a table that have these columns. */
    Expression on(List<Attribute> columns, TableName table) {
        LogicalPlan rows = new SubqueryAlias(
                new AliasIdentifier(table.table(), Scala.seqOf(table.database())),
                new LocalRelation(Scala.seq(columns), Scala.emptySeq(), false));
        LogicalPlan analyzed;
        try {
            analyzed = context.analyze(new Filter(parsed, rows));
        } catch (Exception e) {
            // Spark's AnalysisException is checked, but Scala does not declare it.
            throw invalid(option, e);
        }
        // All of its uses must agree on what current_date() is.
        if (!(ReplaceExpressions.apply(Plans.atInstant(analyzed, Instant.now())) instanceof Filter filter)
                || !filter.condition().deterministic()
                || SubqueryExpression.hasSubquery(filter.condition())) {
            throw ErrorCode.NOT_SUPPORTED.error("%s must be deterministic and cannot have a subquery", option.flag());
        }
        return filter.condition();
    }

    private static CarbideException invalid(LoadOption option, Exception cause) {
        CarbideException known = Failures.classify(cause);
        return new CarbideException(known.code(), "Invalid " + option.flag() + ": " + known.getMessage(), null, cause);
    }
}

package io.carbide.table.write;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.failure.Failures;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.released.ReleasedSettings;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.mapping.DeclaredMapping;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.file.CarbonValues;
import io.carbide.store.table.Column;
import io.carbide.store.table.StoredForm;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.write.StoreAssignment;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.internal.SQLConf;

/**
 * The values of columns' defaults in one statement. Each is computed once, and all at one instant. Of the session's
 * settings only the zone counts, so that a default means the same to every client.
 */
public final class ColumnDefaults {
    private final StatementContext context;

    private ColumnDefaults(StatementContext context) {
        this.context = context;
    }

    public static ColumnDefaults of(StatementContext context) {
        return new ColumnDefaults(context);
    }

    /** The value that the column would store, which is NULL if it has no default. */
    public Literal valueOf(Column column) {
        String text = column.defaultValue();
        return text == null
                ? Expressions.literal(null, column.type())
                : context.constant(column, () -> evaluate(text, column));
    }

    /** Refuses a default that is being declared, unless a write could use it. */
    public void check(Column column, TableDefinition table) {
        if (column.defaultValue() != null && DeclaredMapping.computes(table, column)) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "Column %s cannot have a default, since a declared mapping computes it", column.name());
        }
        valueOf(column);
    }

    /** The analyzed rows with the clock that the defaults have. */
    LogicalPlan atSameInstant(LogicalPlan rows) {
        return Plans.atInstant(rows, context.now());
    }

    /** Whether a parsed value is the bare word DEFAULT, which Spark's grammar takes for a column's name. */
    static boolean isKeyword(Expression value) {
        return value instanceof UnresolvedAttribute word
                && word.nameParts().size() == 1
                && word.nameParts().head().equalsIgnoreCase("DEFAULT");
    }

    private Literal evaluate(String text, Column column) {
        SQLConf conf = ReleasedSettings.newConf();
        conf.setConfString(
                SQLConf.SESSION_LOCAL_TIMEZONE().key(), context.zone().getId());
        try {
            return SQLConf.withExistingConf(conf, () -> stored(compute(text), column));
        } catch (Exception e) {
            // Spark's AnalysisException is checked, but Scala does not declare it.
            CarbideException cause = Failures.classify(e);
            throw new CarbideException(
                    cause.code(),
                    "Invalid DEFAULT " + text + " of column " + column.name() + ": " + cause.reason(),
                    null,
                    e);
        }
    }

    private Literal compute(String text) {
        Expression parsed = SparkGrammar.parseExpression(text);
        if (!Plans.find(parsed, SubqueryExpression.class).isEmpty()) {
            throw notConstant();
        }
        LogicalPlan oneRow = new LocalRelation(Scala.emptySeq(), Scala.seqOf(InternalRow.empty()), false);
        LogicalPlan analyzed = context.analyze(Plans.project(List.of(Expressions.alias(parsed, "value")), oneRow));
        if (!(analyzed instanceof Project project && project.child() instanceof LocalRelation)
                || !Plans.expressions(analyzed).stream().allMatch(Expression::deterministic)) {
            throw notConstant();
        }
        // The optimizer evaluates a projection of rows that it holds, so no job is needed.
        LogicalPlan optimized =
                context.session().sessionState().optimizer().execute(Plans.atInstant(analyzed, context.now()));
        if (!(optimized instanceof LocalRelation result)) {
            throw notConstant();
        }
        return Expressions.literal(
                result.data().head().get(0, analyzed.output().head().dataType()),
                analyzed.output().head().dataType());
    }

    private static CarbideException notConstant() {
        return ErrorCode.INVALID_TABLE_DEFINITION.error(
                "It must be one value for all rows of a statement, with no subquery, aggregate or random function");
    }

    private Literal stored(Literal given, Column column) {
        Literal value = Expressions.literal(
                InternalRow.copyValue(
                        StoreAssignment.convert(given, column, context).eval(null)),
                column.type());
        CarbonValues.check(column, StoredForm.encode(column, value).eval(null));
        return value;
    }
}

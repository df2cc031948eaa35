package io.carbide.partition.mapping;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.released.ReleasedSettings;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.values.Domain;
import io.carbide.store.write.StoreAssignment;
import java.time.ZoneId;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.objects.InvokeLike;
import org.apache.spark.sql.catalyst.optimizer.ConstantFolding;
import org.apache.spark.sql.catalyst.optimizer.ReplaceExpressions;
import org.apache.spark.sql.catalyst.optimizer.SimplifyCasts;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;

/** Resolves a mapping's expression, and refuses one whose result could ever change for the same value. */
final class MappingAnalyzer {
    private MappingAnalyzer() {}

    /** The expression on a row that holds only the mapped column, in the form that the optimizer gives filters. */
    static Expression analyze(DeclaredMapping mapping, DataType source, DataType target, StatementContext context) {
        return analyze(mapping, source, value -> convert(value, target, mapping), context);
    }

    /** Whether the expression gives a value of this type without a conversion. */
    static boolean gives(DeclaredMapping mapping, DataType source, DataType target, StatementContext context) {
        DataType given = analyze(mapping, source, value -> value, context).dataType();
        return given.getClass() == target.getClass() || (Domain.isIntegral(given) && Domain.isIntegral(target));
    }

    private static Expression analyze(
            DeclaredMapping mapping, DataType source, UnaryOperator<Expression> convert, StatementContext context) {
        AttributeReference column = Expressions.attribute(mapping.columnName(), source);
        // Fixed settings, so that no session changes what the mapping means.
        SQLConf conf = ReleasedSettings.newConf();
        conf.setConfString(SQLConf.SESSION_LOCAL_TIMEZONE().key(), mapping.zone());
        return SQLConf.withExistingConf(conf, () -> {
            Expression parsed = SparkGrammar.parseAsSpark(mapping.expression());
            for (UnresolvedAttribute used : Plans.find(parsed, UnresolvedAttribute.class)) {
                if (used.nameParts().size() > 1 || !used.nameParts().head().equalsIgnoreCase(mapping.columnName())) {
                    throw invalid(mapping, "it uses " + used.name() + ", and may use only " + mapping.columnName());
                }
            }
            LogicalPlan table = new LocalRelation(Scala.seqOf(column), Scala.emptySeq(), false);
            LogicalPlan plan = context.analyze(Plans.project(List.of(Expressions.alias(parsed, "value")), table));
            if (!(plan instanceof Project project)
                    || !(project.child() instanceof LocalRelation)
                    || !plan.references().contains(column)) {
                throw invalid(mapping, "it must be a plain expression of " + mapping.columnName());
            }
            if (!Plans.expressions(plan).stream().allMatch(MappingAnalyzer::isRepeatable)) {
                throw invalid(mapping, "it must be deterministic, use only built-in functions and not read the clock");
            }
            plan = SimplifyCasts.apply(ConstantFolding.apply(ReplaceExpressions.apply(plan)));
            Expression value = plan.expressions().head();
            return Expressions.bind(
                    convert.apply(value instanceof Alias alias ? alias.child() : value), List.of(column));
        });
    }

    private static boolean isRepeatable(Expression node) {
        return Plans.dependsOnItsArgumentsAlone(node)
                && (node.getClass().getPackage().equals(Expression.class.getPackage())
                        || node instanceof Apply
                        || node instanceof InvokeLike);
    }

    private static Expression convert(Expression value, DataType target, DeclaredMapping mapping) {
        if (Domain.isIntegral(value.dataType()) && Domain.isIntegral(target)) {
            return value;
        }
        if (!StoreAssignment.isAllowed(value.dataType(), target)) {
            throw invalid(
                    mapping, "it gives " + value.dataType().sql() + ", but the partition column is " + target.sql());
        }
        return Expressions.cast(value, target, ZoneId.of(mapping.zone()));
    }

    private static CarbideException invalid(DeclaredMapping mapping, String reason) {
        return ErrorCode.INVALID_MAPPING.error("Cannot map by %s: %s", mapping.expression(), reason);
    }
}

package io.carbide.governance.allow;

import io.carbide.engine.sql.NamedFiles;
import io.carbide.governance.usage.PlanUsage;
import io.carbide.state.error.ErrorCode;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.MultiAlias;
import org.apache.spark.sql.catalyst.analysis.NamedParameter;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.analysis.TempResolvedColumn;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedExtractValue;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFieldName;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFieldPosition;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunctionName;
import org.apache.spark.sql.catalyst.analysis.UnresolvedGenerator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedHaving;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedInlineTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedNamespace;
import org.apache.spark.sql.catalyst.analysis.UnresolvedPartitionSpec;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRegex;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedSeed$;
import org.apache.spark.sql.catalyst.analysis.UnresolvedStar;
import org.apache.spark.sql.catalyst.analysis.UnresolvedSubqueryColumnAliases;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTVFAliases;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableOrView;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedView;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FunctionTableSubqueryArgumentExpression;
import org.apache.spark.sql.catalyst.expressions.LateralSubquery;
import org.apache.spark.sql.catalyst.expressions.ListQuery;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.plans.logical.CreateFunction;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoDir;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Pivot;
import org.apache.spark.sql.catalyst.plans.logical.ScriptTransformation;
import org.apache.spark.sql.catalyst.plans.logical.Unpivot;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedHint;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.plans.logical.WithWindowDefinition;
import org.apache.spark.sql.execution.command.AddFilesCommand;
import org.apache.spark.sql.execution.command.AddJarsCommand;
import org.apache.spark.sql.execution.command.CreateFunctionCommand;
import org.apache.spark.sql.execution.datasources.CreateTempViewUsing;

/**
 * The classes of which a parsed plan may be made. Any other operator, and any other expression that holds a name or a
 * plan, is refused, since it could reach something that the checks do not see.
 */
final class KnownSyntax {
    /** What becomes of a part of a plan, by its class alone. */
    sealed interface Verdict {
        /** The checks know it, or it is a plain value or function of its arguments. */
        record Known() implements Verdict {}

        /** The reason names what the user wrote. */
        record Refused(ErrorCode code, String reason) implements Verdict {}

        /** Nobody has decided about it, so it is refused too. */
        record Unknown() implements Verdict {}
    }

    /** The operators that analysis replaces. Those that it keeps are the ones that {@link PlanUsage} follows. */
    private static final Set<Class<?>> OPERATORS = Set.of(
            NamedFiles.class,
            Pivot.class,
            RelationTimeTravel.class,
            Unpivot.class,
            UnresolvedFunctionName.class,
            UnresolvedHaving.class,
            UnresolvedHint.class,
            UnresolvedIdentifier.class,
            UnresolvedInlineTable.class,
            UnresolvedNamespace.class,
            UnresolvedRelation.class,
            UnresolvedSubqueryColumnAliases.class,
            UnresolvedTVFAliases.class,
            UnresolvedTable.class,
            UnresolvedTableOrView.class,
            UnresolvedTableValuedFunction.class,
            UnresolvedView.class,
            UnresolvedWith.class,
            WithWindowDefinition.class);

    private static final Set<Class<?>> EXPRESSIONS = Set.of(
            Exists.class,
            FunctionTableSubqueryArgumentExpression.class,
            LateralSubquery.class,
            ListQuery.class,
            MultiAlias.class,
            ScalarSubquery.class,
            UnresolvedAlias.class,
            UnresolvedAttribute.class,
            UnresolvedExtractValue.class,
            UnresolvedFieldName.class,
            UnresolvedFieldPosition.class,
            UnresolvedFunction.class,
            UnresolvedGenerator.class,
            UnresolvedPartitionSpec.class,
            UnresolvedRegex.class,
            UnresolvedStar.class,
            // Analysis leaves these among the written arguments of a function that it has replaced, such as nullif.
            TempResolvedColumn.class,
            UnresolvedSeed$.class);

    private static final Verdict CREATES_FUNCTION =
            notAllowed("CREATE FUNCTION is not allowed: it loads code into the server");

    private static final Map<Class<?>, Verdict> REFUSED = Map.of(
            ScriptTransformation.class,
            notAllowed("TRANSFORM, MAP and REDUCE are not allowed: they run a program on the server"),
            AddJarsCommand.class,
            notAllowed("ADD JAR is not allowed: it loads code into the server"),
            AddFilesCommand.class,
            notAllowed("ADD FILE is not allowed: it reads the server's files"),
            CreateFunction.class,
            CREATES_FUNCTION,
            CreateFunctionCommand.class,
            CREATES_FUNCTION,
            InsertIntoDir.class,
            notAllowed("INSERT OVERWRITE DIRECTORY is not allowed: it writes the server's files. Insert into a table"),
            CreateTempViewUsing.class,
            notAllowed(
                    "A temporary view or table with USING is not allowed: it reads the server's files. Create an external table"),
            NamedParameter.class,
            new Verdict.Refused(ErrorCode.NOT_SUPPORTED, "A named parameter such as :name is not supported; write ?"));

    private static final ClassValue<Verdict> VERDICTS = new ClassValue<>() {
        @Override
        protected Verdict computeValue(Class<?> type) {
            return REFUSED.getOrDefault(type, isKnown(type) ? new Verdict.Known() : new Verdict.Unknown());
        }
    };

    private KnownSyntax() {}

    private static Verdict notAllowed(String reason) {
        return new Verdict.Refused(ErrorCode.NOT_ALLOWED, reason);
    }

    static void check(Class<?> part) {
        Verdict verdict = verdictOn(part);
        if (verdict instanceof Verdict.Refused refused) {
            throw refused.code().error("%s", refused.reason());
        }
        if (verdict instanceof Verdict.Unknown) {
            throw PlanUsage.unknownPart(part);
        }
    }

    static Verdict verdictOn(Class<?> part) {
        return VERDICTS.get(part);
    }

    private static boolean isKnown(Class<?> type) {
        if (LogicalPlan.class.isAssignableFrom(type)) {
            // A statement that is not known is refused later, once the sender has been found to see its table.
            return StatementKinds.isStatement(type) || OPERATORS.contains(type) || PlanUsage.follows(type);
        }
        return !holdsNameOrPlan(type) || EXPRESSIONS.contains(type);
    }

    static boolean holdsNameOrPlan(Class<?> type) {
        return PlanExpression.class.isAssignableFrom(type)
                || (Expression.class.isAssignableFrom(type)
                        && type.getPackageName().equals(UnresolvedFunction.class.getPackageName()));
    }
}

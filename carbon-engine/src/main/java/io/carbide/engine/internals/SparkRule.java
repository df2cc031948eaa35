package io.carbide.engine.internals;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.rules.Rule;

/** The rules of Spark's beside which Carbide places its own. Many are private or inner objects, and are known by name alone. */
public enum SparkRule {
    RESOLVE_RELATIONS("ResolveRelations"),
    FIND_DATA_SOURCE_TABLE("FindDataSourceTable"),
    RESOLVE_NATURAL_AND_USING_JOIN("ResolveNaturalAndUsingJoin"),
    COMBINED_TYPE_COERCION_RULE("CombinedTypeCoercionRule"),
    RESOLVE_INLINE_TABLES("ResolveInlineTables"),
    RESOLVE_UNPIVOT("ResolveUnpivot"),
    EXTRACT_GENERATOR("ExtractGenerator"),
    PREPROCESS_TABLE_INSERTION("PreprocessTableInsertion"),
    FINISH_ANALYSIS("FinishAnalysis"),
    INLINE_CTE("InlineCTE"),
    CONVERT_TO_LOCAL_RELATION("ConvertToLocalRelation"),
    PUSH_DOWN_PREDICATES("PushDownPredicates"),
    REORDER_ASSOCIATIVE_OPERATOR("ReorderAssociativeOperator"),
    SIMPLIFY_CASTS("SimplifyCasts"),
    UNWRAP_CAST_IN_BINARY_COMPARISON("UnwrapCastInBinaryComparison"),
    COMBINE_CONCATS("CombineConcats"),
    SIMPLIFY_CASE_CONVERSION_EXPRESSIONS("SimplifyCaseConversionExpressions"),
    REWRITE_PREDICATE_SUBQUERY("RewritePredicateSubquery"),
    MERGE_SCALAR_SUBQUERIES("MergeScalarSubqueries"),
    COST_BASED_JOIN_REORDER("CostBasedJoinReorder"),
    RESOLVE_REFERENCES("ResolveReferences");

    /** Spark's analyzer repeats this batch until the plan is resolved. */
    public static final String RESOLUTION_BATCH = "Resolution";

    public static final String POST_HOC_BATCH = "Post-Hoc Resolution";

    private static final Map<String, SparkRule> BY_NAME = Maps.uniqueIndex(List.of(values()), rule -> rule.className);

    private final String className;

    SparkRule(String className) {
        this.className = className;
    }

    public static Optional<SparkRule> of(Rule<?> rule) {
        return Optional.ofNullable(BY_NAME.get(rule.ruleName().replaceFirst(".*[.$]", "")));
    }
}

package io.carbide.engine.catalyst;

import com.google.common.collect.Streams;
import io.carbide.engine.interop.Scala;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ArrayAggregate;
import org.apache.spark.sql.catalyst.expressions.ArrayTransform;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.HigherOrderFunction;
import org.apache.spark.sql.catalyst.expressions.Inline;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MapZipWith;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.ParseToDate;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.TruncDate;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.expressions.UnixMillis;
import org.apache.spark.sql.catalyst.expressions.UnixSeconds;
import org.apache.spark.sql.catalyst.expressions.UnixTime;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.ZipWith;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SetOperation;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;

/**
 * Finds the values of an analyzed plan that are {@code TIMESTAMP(6)}: such columns, casts to that type, and what is
 * computed from them. This decides how a result shows them and how a new table stores them, and never changes a value.
 *
 * <pre>
 * max(at), at + INTERVAL 1 HOUR, coalesce(plain, at)   keep the microseconds of at
 * date_trunc('hour', at), if(at IS NULL, plain, NULL)  are plain
 * </pre>
 */
public final class TimePrecision {
    private static final TreeNodeTag<Integer> DIGITS = new TreeNodeTag<>("carbide.digits");

    /** No microsecond of an argument is left in what these give. */
    private static final List<Class<?>> COARSE = List.of(
            WindowSpecDefinition.class,
            org.apache.spark.sql.catalyst.expressions.Predicate.class,
            SubqueryExpression.class,
            ParseToDate.class,
            TruncDate.class,
            UnixTime.class,
            UnixSeconds.class,
            UnixMillis.class);

    private final Set<ExprId> fine = new HashSet<>();
    private final Map<Long, List<Attribute>> commonTables = new HashMap<>();

    /** It knows only marks and casts, until it is given a plan's operators to {@link #learn}. */
    public TimePrecision() {}

    public static TimePrecision in(LogicalPlan analyzed) {
        TimePrecision precision = new TimePrecision();
        precision.follow(analyzed);
        return precision;
    }

    /** The plan's columns, with a {@linkplain MicroTimestamp#mark mark} on each that has microseconds. */
    public static StructType schemaOf(LogicalPlan analyzed) {
        StructType schema = analyzed.schema();
        if (Arrays.stream(schema.fields()).noneMatch(field -> mayHoldTime(field.dataType()))) {
            return schema;
        }
        TimePrecision precision = in(analyzed);
        // Not DataTypes.createStructType, which refuses two columns of one name.
        return new StructType(Streams.zip(
                        Arrays.stream(schema.fields()),
                        Plans.output(analyzed).stream(),
                        (field, column) -> mayHoldTime(field.dataType()) && precision.hasMicros(column)
                                ? MicroTimestamp.mark(field)
                                : field)
                .toArray(StructField[]::new));
    }

    /** Another dialect keeps a time with its zone in a struct. */
    static boolean mayHoldTime(DataType type) {
        return type.existsRecursively(part -> part instanceof TimestampType || part instanceof StructType);
    }

    /** Notes how many digits of a second a cast asks for. */
    public static Expression withDigits(Expression cast, int digits) {
        cast.setTagValue(DIGITS, digits);
        return cast;
    }

    public static Optional<Integer> digitsOf(Expression cast) {
        return Scala.optional(cast.getTagValue(DIGITS));
    }

    public boolean hasMicros(Expression value) {
        if (value instanceof Attribute column) {
            return MicroTimestamp.isMarked(column.metadata()) || fine.contains(column.exprId());
        }
        if (value instanceof NamedLambdaVariable variable) {
            return fine.contains(variable.exprId());
        }
        if (value instanceof LambdaFunction lambda) {
            return hasMicros(lambda.function());
        }
        if (value instanceof ArrayTransform || value instanceof ZipWith) {
            return hasMicros(((HigherOrderFunction) value).functions().head());
        }
        if (value instanceof OuterReference outer) {
            return hasMicros(outer.toAttribute());
        }
        if (value instanceof ScalarSubquery query) {
            return hasMicros(query.plan().output().head());
        }
        Optional<Integer> digits = digitsOf(value);
        if (digits.isPresent()) {
            return digits.get() > MicroTimestamp.PLAIN_DIGITS;
        }
        return !dropsMicros(value) && Scala.list(value.children()).stream().anyMatch(this::hasMicros);
    }

    private static boolean dropsMicros(Expression value) {
        if (value instanceof TruncTimestamp truncate) {
            return truncate.format() instanceof Literal unit
                    && !String.valueOf(unit.value()).equalsIgnoreCase("microsecond");
        }
        return COARSE.stream().anyMatch(kind -> kind.isInstance(value))
                || (value instanceof Cast cast && cast.dataType() instanceof DateType);
    }

    private void follow(LogicalPlan node) {
        Scala.list(node.children()).forEach(this::follow);
        Scala.list(node.subqueries()).forEach(this::follow);
        learn(node);
    }

    /** Takes in one operator, after its inputs and its subqueries. */
    public void learn(LogicalPlan node) {
        Scala.list(node.expressions()).forEach(this::bindLambdas);
        if (node instanceof Union || node instanceof SetOperation) {
            Scala.list(node.children()).forEach(input -> pass(Plans.output(input), node));
        } else if (node instanceof Expand expand) {
            Scala.list(expand.projections()).forEach(row -> pass(Scala.list(row), node));
        } else if (node instanceof CTERelationDef table) {
            commonTables.put(table.id(), Plans.output(table));
        } else if (node instanceof CTERelationRef use) {
            pass(commonTables.getOrDefault(use.cteId(), List.of()), node);
        } else if (node instanceof Generate generate) {
            for (int at = 0; at < generate.generatorOutput().size(); at++) {
                if (fieldHasMicros((Expression) generate.generator(), at)) {
                    fine.add(generate.generatorOutput().apply(at).exprId());
                }
            }
        }
        for (Expression value : Scala.list(node.expressions())) {
            if (value instanceof Alias alias && hasMicros(alias.child())) {
                fine.add(alias.exprId());
            }
        }
    }

    /** Another dialect's VALUES is {@code inline(array(named_struct(...), ...))}, and each column has its own precision. */
    private boolean fieldHasMicros(Expression rows, int field) {
        if (rows instanceof CreateNamedStruct row) {
            return hasMicros(row.valExprs().apply(field));
        }
        return rows instanceof Inline || rows instanceof CreateArray
                ? rows.children().exists(part -> fieldHasMicros(part, field))
                : hasMicros(rows);
    }

    /** For an operator that gives its columns these values, by position. */
    private void pass(List<? extends Expression> values, LogicalPlan node) {
        Streams.forEachPair(values.stream(), Plans.output(node).stream(), (value, column) -> {
            if (hasMicros(value)) {
                fine.add(column.exprId());
            }
        });
    }

    private void bindLambdas(Expression value) {
        if (!value.containsPattern(TreePattern.HIGH_ORDER_FUNCTION())) {
            return;
        }
        if (!(value instanceof HigherOrderFunction call)) {
            Scala.list(value.children()).forEach(this::bindLambdas);
            return;
        }
        Scala.list(call.arguments()).forEach(this::bindLambdas);
        for (Expression function : Scala.list(call.functions())) {
            if (function instanceof LambdaFunction lambda) {
                for (int at = 0; at < lambda.arguments().size(); at++) {
                    if (sourcesOf(at, call).stream().anyMatch(this::hasMicros)) {
                        fine.add(lambda.arguments().apply(at).exprId());
                    }
                }
            }
            bindLambdas(function);
        }
    }

    /** Where the values of a lambda's variable come from. */
    private static List<Expression> sourcesOf(int variable, HigherOrderFunction call) {
        List<Expression> arguments = Scala.list(call.arguments());
        if (call instanceof ZipWith) {
            return List.of(arguments.get(variable));
        }
        if (call instanceof MapZipWith && variable > 0) {
            return List.of(arguments.get(variable - 1));
        }
        if (call instanceof ArrayAggregate fold) {
            return variable == 0 ? List.of(fold.argument(), fold.zero(), fold.merge()) : List.of(fold.argument());
        }
        return arguments;
    }
}

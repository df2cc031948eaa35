package io.carbide.presto.function;

import static java.util.Map.entry;

import com.google.common.collect.Sets;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.Literal;

/**
 * Every function and operator that a translation calls, under the names {@code presto_x} and {@code trino_x}. Spark
 * asks for one when its arguments are resolved, so each picks its implementation by their types.
 */
public final class Functions {
    private static final Set<String> TRINO_ONLY =
            Set.of("log", "concat_ws", "with_timezone", "format", "format_number", "human_readable_seconds");

    private static final Map<String, String> SYNONYMS = Map.of(
            "ceil", "ceiling",
            "pow", "power",
            "dow", "day_of_week",
            "doy", "day_of_year",
            "yow", "year_of_week",
            "day_of_month", "day",
            "week_of_year", "week",
            "at_zone", "at_timezone");

    /** What clients call by name, besides the {@link Library}. */
    private static final Map<String, Function<Call, Expression>> NAMED = Map.ofEntries(
            entry("mod", call -> Arithmetic.mod(call.require(call.size() == 2))),
            entry("abs", Rounding::abs),
            entry("sign", Rounding::sign),
            entry("floor", Rounding::floor),
            entry("ceiling", Rounding::ceiling),
            entry("round", Rounding::round),
            entry("truncate", Rounding::truncate),
            entry("try", Conditionals::attempt),
            entry("coalesce", Conditionals::coalesce),
            entry("nullif", Conditionals::nullIf),
            entry("greatest", Conditionals::greatest),
            entry("least", Conditionals::least),
            entry("typeof", Conditionals::typeOf),
            entry("now", TimeCalls::now),
            entry("year", TimeCalls::part),
            entry("quarter", TimeCalls::part),
            entry("month", TimeCalls::part),
            entry("week", TimeCalls::part),
            entry("day", TimeCalls::part),
            entry("day_of_year", TimeCalls::part),
            entry("day_of_week", TimeCalls::part),
            entry("hour", TimeCalls::part),
            entry("minute", TimeCalls::part),
            entry("date_trunc", TimeCalls::dateTrunc),
            entry("from_unixtime", TimeCalls::fromUnixtime),
            entry("substr", TextCalls::substr),
            entry("starts_with", TextCalls::startsWith),
            entry("format", TextCalls::format),
            entry("json_extract", TextCalls::onJsonText),
            entry("json_extract_scalar", TextCalls::onJsonText),
            entry("json_size", TextCalls::onJsonText),
            entry("json_array_length", TextCalls::onJsonText),
            entry("json_array_get", TextCalls::onJsonText),
            entry("json_array_contains", TextCalls::onJsonText),
            entry("is_json_scalar", TextCalls::onJsonText),
            entry("concat", Containers::concat),
            entry("concat_ws", Containers::concatWithSeparator),
            entry("reverse", Containers::reverse),
            entry("map", Containers::map),
            entry("element_at", Containers::elementAt),
            entry("cardinality", Containers::cardinality),
            entry("contains", Containers::contains),
            entry("array_position", Containers::position),
            entry("array_join", Containers::join),
            entry("array_max", Containers::max),
            entry("array_min", Containers::min),
            entry("slice", Containers::slice),
            entry("repeat", Containers::repeat));

    /** What only the translator writes. */
    private static final Map<String, Function<Call, Expression>> INTERNAL = Map.ofEntries(
            entry("add", Arithmetic::add),
            entry("subtract", Arithmetic::subtract),
            entry("multiply", Arithmetic::multiply),
            entry("divide", Arithmetic::divide),
            entry("negate", Arithmetic::negate),
            entry("equal", Comparisons::equal),
            entry("unequal", Comparisons::unequal),
            entry("less", Comparisons::less),
            entry("at_most", Comparisons::atMost),
            entry("greater", Comparisons::greater),
            entry("at_least", Comparisons::atLeast),
            entry("distinct", Comparisons::distinct),
            entry("between", Comparisons::between),
            entry("in", Comparisons::in),
            entry("like", Comparisons::like),
            entry("case", Conditionals::caseWhen),
            entry("case_of", Conditionals::caseOf),
            entry("cast", Casts::explicit),
            entry("try_cast", Casts::explicit),
            entry("timestamp_text", Casts::timestampText),
            entry("stored", Casts::stored),
            entry(Casts.ASSIGNED, Casts::assigned),
            entry(KeepValuesApart.ROWS, KeepValuesApart::rows),
            entry("scaled", Rounding::scaled),
            entry("millis", TimeCalls::millis),
            entry("months", TimeCalls::months),
            entry("array", Containers::array),
            entry("each_instant_once", Containers::eachInstantOnce),
            entry("except", Containers::except),
            entry("subscript", Containers::subscript),
            entry("field_or_subscript", Containers::fieldOrSubscript),
            entry("unnest", Containers::unnest),
            entry("unnest_numbered", Containers::unnest),
            entry("json_exists", SqlJson::exists),
            entry("json_query", SqlJson::query),
            entry("json_value", SqlJson::value),
            entry("json_array", SqlJson::array),
            entry("json_object", SqlJson::object),
            entry("json_document", SqlJson::document),
            entry("json_member", SqlJson::member),
            entry("listed", TextCalls::listed),
            entry("sum", Aggregates::sum),
            entry("total", Aggregates::total),
            entry("summand", Aggregates::summand),
            entry("mean", Aggregates::mean),
            entry("max", Aggregates::max),
            entry("widened", Aggregates::widened),
            entry("default", Aggregates::defaultValue),
            entry("collected", Aggregates::collected),
            entry(ParameterTypes.MARKER, ParameterTypes::resolve),
            entry(ResolveCalls.OPERAND, ResolveCalls::operand),
            // No longer written, but stored views call it.
            entry("keep_total", call -> Literal.TrueLiteral()));

    private static final Set<String> CALLABLE = Stream.of(NAMED.keySet(), Library.names(), SYNONYMS.keySet())
            .flatMap(Set::stream)
            .collect(Collectors.toUnmodifiableSet());

    private Functions() {}

    /** Adds the functions to those that every later session of this JVM starts with. */
    public static void register() {
        // Spark counts a function that a session was given as temporary, and then refuses to keep a view that calls it.
        for (Flavor flavor : Flavor.values()) {
            for (String name : Sets.union(CALLABLE, INTERNAL.keySet())) {
                FunctionIdentifier identifier = new FunctionIdentifier(flavor.sparkName(name));
                if (!FunctionRegistry$.MODULE$.builtin().functionExists(identifier)) {
                    FunctionRegistry$.MODULE$
                            .builtin()
                            .registerFunction(
                                    identifier,
                                    new ExpressionInfo(Functions.class.getName(), identifier.funcName()),
                                    arguments -> resolve(flavor, name, Scala.list(arguments)));
                }
            }
        }
    }

    public static boolean exists(String name, Flavor flavor) {
        return CALLABLE.contains(name)
                && !name.equals("at_zone")
                && (flavor == Flavor.TRINO || !TRINO_ONLY.contains(name));
    }

    public static List<String> names(Flavor flavor) {
        return CALLABLE.stream().filter(name -> exists(name, flavor)).toList();
    }

    /** Whether a name is that of a function which can be resolved by itself, as an aggregate cannot. */
    static boolean isScalar(String name) {
        return (CALLABLE.contains(name) || INTERNAL.containsKey(name)) && !name.equals("sum") && !name.equals("max");
    }

    static Expression resolve(Flavor flavor, String written, List<Expression> arguments) {
        String name = SYNONYMS.getOrDefault(written, written);
        Dialect dialect = Dialect.ofSession(flavor);
        return KeepMicroseconds.inConstants(resolve(ForeignTypes.converted(new Call(name, dialect, arguments))));
    }

    static Expression resolve(Call call) {
        return NAMED.getOrDefault(call.name(), INTERNAL.getOrDefault(call.name(), Library::resolve))
                .apply(call);
    }
}

package io.carbide.presto.dialect;

import io.carbide.presto.function.Flavor;
import io.carbide.presto.function.Functions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The functions that Spark's own can stand in for, by name and number of arguments. In a template {@code $1} is an
 * argument, {@code @} starts the name of one of {@link Functions}, and braces are the parentheses of an aggregate or
 * window function, which take the call's DISTINCT, FILTER, IGNORE NULLS and OVER.
 */
public final class CallTemplates {
    private static final Set<String> ORDERED = Set.of(
            "row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile", "lag", "lead", "nth_value");

    private static final Set<String> PICK_A_VALUE = Set.of("lag", "lead", "first_value", "last_value", "nth_value");

    private static final Map<String, String> TEMPLATES =
            """
            count/0 = count{*}
            count/1 = count{$1}
            count_if/1 = count{CASE WHEN $1 THEN 1 END}
            sum/1 = @total(@sum{$1})
            avg/1 = @mean(@sum{@summand($1)}, count{$1})
            min/1 = min{$1}
            max/1 = @max{$1}
            min_by/2 = min_by{$1, $2}
            max_by/2 = max_by{$1, $2}
            arbitrary/1 = first{$1, true}
            any_value/1 = first{$1, true}
            bool_and/1 = bool_and{$1}
            every/1 = bool_and{$1}
            bool_or/1 = bool_or{$1}
            approx_distinct/1 = count{DISTINCT $1}
            approx_distinct/2 = count{DISTINCT $1}
            approx_percentile/2 = percentile_approx{@widened($1), $2}
            array_agg/1 = {}
            listagg/1 = {}
            stddev/1 = stddev_samp{$1}
            stddev_samp/1 = stddev_samp{$1}
            stddev_pop/1 = stddev_pop{$1}
            variance/1 = var_samp{$1}
            var_samp/1 = var_samp{$1}
            var_pop/1 = var_pop{$1}
            corr/2 = corr{$1, $2}
            covar_pop/2 = covar_pop{$1, $2}
            covar_samp/2 = covar_samp{$1, $2}
            row_number/0 = bigint(row_number{})
            rank/0 = bigint(rank{})
            dense_rank/0 = bigint(dense_rank{})
            percent_rank/0 = percent_rank{}
            cume_dist/0 = cume_dist{}
            ntile/1 = bigint(ntile{int($1)})
            lag/1 = lag{$1}
            lag/2 = lag{$1, int($2)}
            lag/3 = lag{$1, int($2), @default($3, $1)}
            lead/1 = lead{$1}
            lead/2 = lead{$1, int($2)}
            lead/3 = lead{$1, int($2), @default($3, $1)}
            first_value/1 = first{$1}
            last_value/1 = last{$1}
            nth_value/2 = nth_value{$1, int($2)}
            if/2 = @case($1, $2)
            if/3 = @case($1, $2, $3)
            date/1 = @cast($1, CAST(NULL AS DATE))
            random/0 = rand()
            random/1 = @scaled(rand(), $1)
            rand/0 = rand()
            uuid/0 = @cast(uuid(), CAST(NULL AS STRUCT<`$uuid`: STRING>))
            current_timezone/0 = current_timezone()
            map_keys/1 = map_keys($1)
            map_values/1 = map_values($1)
            array_distinct/1 = @each_instant_once(array_distinct($1))
            array_sort/1 = array_sort($1)
            array_union/2 = @each_instant_once(array_union($1, $2))
            array_except/2 = @except($1, $2)
            arrays_overlap/2 = arrays_overlap($1, $2)
            flatten/1 = flatten(filter($1, `$` -> `$` IS NOT NULL))
            transform/2 = transform($1, $2)
            filter/2 = filter($1, $2)
            reduce/4 = aggregate($1, $2, $3, $4)
            any_match/2 = exists($1, $2)
            all_match/2 = forall($1, $2)
            none_match/2 = (NOT exists($1, $2))
            zip_with/3 = zip_with($1, $2, $3)
            map_filter/2 = map_filter($1, $2)
            transform_values/2 = transform_values($1, $2)
            """
                    .lines()
                    .collect(Collectors.toUnmodifiableMap(
                            line -> StringUtils.substringBefore(line, " = "),
                            line -> StringUtils.substringAfter(line, " = ")));

    private static final Map<String, String> KINDS = TEMPLATES.entrySet().stream()
            .collect(Collectors.toUnmodifiableMap(
                    entry -> StringUtils.substringBefore(entry.getKey(), '/'),
                    entry -> kindOf(entry.getKey(), entry.getValue()),
                    (first, second) -> first));

    private CallTemplates() {}

    /** Every function that a client can call, with its kind: scalar, aggregate or window. */
    public static SortedMap<String, String> allFunctions(Flavor flavor) {
        SortedMap<String, String> kinds = new TreeMap<>(KINDS);
        Functions.names(flavor).forEach(name -> kinds.put(name, "scalar"));
        return kinds;
    }

    private static String kindOf(String form, String template) {
        String name = StringUtils.substringBefore(form, '/');
        if (needsOrder(name) || canIgnoreNulls(name)) {
            return "window";
        }
        return isAggregate(template) ? "aggregate" : "scalar";
    }

    static boolean exists(String name) {
        return KINDS.containsKey(name);
    }

    static @Nullable String find(String form) {
        return TEMPLATES.get(form);
    }

    static boolean isAggregate(String template) {
        return template.contains("{");
    }

    static boolean canIgnoreNulls(String name) {
        return PICK_A_VALUE.contains(name);
    }

    static boolean needsOrder(String name) {
        return ORDERED.contains(name);
    }

    static String fill(String template, Flavor flavor, List<String> arguments, boolean distinct, String suffix) {
        StringBuilder text = new StringBuilder();
        for (int at = 0; at < template.length(); at++) {
            char next = template.charAt(at);
            if (next == '$' && Character.isDigit(template.charAt(at + 1))) {
                text.append(arguments.get(template.charAt(++at) - '1'));
            } else if (next == '{') {
                text.append(distinct && !template.startsWith("{DISTINCT", at) ? "(DISTINCT " : "(");
            } else if (next == '}') {
                text.append(')').append(suffix);
            } else {
                text.append(next == '@' ? flavor.sparkName("") : next);
            }
        }
        return text.toString();
    }
}

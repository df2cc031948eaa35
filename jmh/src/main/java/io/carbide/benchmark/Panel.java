package io.carbide.benchmark;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import io.carbide.sample.SampleData;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/**
 * One query of a dashboard. Its dates and its filter's values are drawn afresh for each call.
 *
 * @param sql names its rows as one of the {@link #SUMMARIES}, in braces, or as {@code $calls} if none alone has them
 */
record Panel(String name, String sql) {
    /** By name, the keys of each. A summary that is made by hand names its columns as the calls do. */
    static final Map<String, List<String>> SUMMARIES = ImmutableMap.of(
            "daily", List.of("call_day", "region", "call_type"),
            "hourly", List.of("date_trunc('hour', start_time) AS start_time", "call_type"),
            "by_cell", List.of("CAST(date_trunc('month', call_day) AS DATE) AS call_day", "cell_id"));

    private static final String TOTALS = "count(*) AS calls, sum(charge) AS charge, sum(duration) AS duration";

    static final List<Panel> ALL = List.of(
            new Panel("Totals", "SELECT count(*), sum(charge), sum(duration) FROM {daily} WHERE #days"),
            new Panel(
                    "By day",
                    "SELECT call_day, count(*), sum(charge) FROM {daily} WHERE #days GROUP BY call_day ORDER BY call_day"),
            new Panel(
                    "By region",
                    "SELECT region, count(*), sum(charge) AS revenue FROM {daily} WHERE #days AND #type GROUP BY region ORDER BY revenue DESC"),
            new Panel(
                    "By type",
                    "SELECT call_type, count(*), avg(duration) FROM {daily} WHERE #days AND #region GROUP BY call_type"),
            new Panel(
                    "By month",
                    "SELECT month(call_day), count(*), sum(charge) FROM {daily} WHERE #region GROUP BY 1 ORDER BY 1"),
            new Panel(
                    "Share of roaming",
                    "SELECT region, sum(charge) FILTER (WHERE call_type = 'roaming'), sum(charge) FROM {daily} WHERE #days GROUP BY region"),
            new Panel(
                    "Subtotals",
                    "SELECT region, call_type, count(*) FROM {daily} WHERE #days GROUP BY ROLLUP (region, call_type)"),
            new Panel(
                    "Busy hours",
                    "SELECT hour(start_time), count(*), sum(duration) FROM {hourly} WHERE #hours AND #type GROUP BY 1 ORDER BY 1"),
            new Panel(
                    "Best days",
                    "SELECT CAST(start_time AS DATE) AS d, sum(charge) AS revenue FROM {hourly} WHERE #hours GROUP BY 1 HAVING count(*) > 1 ORDER BY revenue DESC, d LIMIT 5"),
            new Panel(
                    "Top cells",
                    "SELECT cell_id, sum(charge) AS revenue FROM {by_cell} WHERE #months GROUP BY cell_id ORDER BY revenue DESC, cell_id LIMIT 10"),
            new Panel(
                    "Top sites",
                    "SELECT site, count(*) AS n FROM {by_cell} c JOIN cells ON c.cell_id = cells.cell_id WHERE #months AND cells.#region GROUP BY site ORDER BY n DESC, site LIMIT 10"),
            new Panel(
                    "Since a moment",
                    "SELECT call_type, count(*), sum(charge) FROM $calls WHERE #since GROUP BY call_type"));

    private static final int SHORTEST_DAYS = 7;
    private static final int LONGEST_DAYS = 180;

    /** The query of a summary of a table. */
    static String summary(String name, String table) {
        List<String> keys = requireNonNull(SUMMARIES.get(name));
        return "SELECT %s, %s FROM %s GROUP BY %s"
                .formatted(
                        String.join(", ", keys),
                        TOTALS,
                        table,
                        IntStream.rangeClosed(1, keys.size())
                                .mapToObj(String::valueOf)
                                .collect(Collectors.joining(", ")));
    }

    /** As a dashboard sends it, on the calls. */
    Workload onCalls() {
        return workloadOf(sql.replaceAll("\\{\\w+}", Matcher.quoteReplacement("$calls")));
    }

    /** As someone would rewrite it for summaries in tables of their own, named after the calls' table. */
    Workload onHandMade() {
        return sql.contains("{")
                ? workloadOf(sql.replaceAll("\\{(\\w+)}", "\\$calls_$1")
                        .replace("avg(duration)", "sum(duration) / count(*)")
                        .replace("count(*)", "sum(calls)"))
                : onCalls();
    }

    private static Workload workloadOf(String template) {
        return (copy, random) -> copy.query(filled(template, random));
    }

    private static String filled(String template, RandomGenerator random) {
        int length = random.nextInt(SHORTEST_DAYS, LONGEST_DAYS + 1);
        LocalDate first = SampleData.FIRST_DAY.plusDays(random.nextInt(SampleData.DAYS - length));
        LocalDate end = first.plusDays(length);
        LocalTime hour = LocalTime.of(random.nextInt(24), 0);
        LocalDateTime moment = first.atStartOfDay().plusSeconds(random.nextInt(86_400));
        DateTimeFormatter clock = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
        String times = "start_time >= TIMESTAMP '%s' AND start_time < TIMESTAMP '%s'";
        return StringUtils.replaceEach(
                template, new String[] {"#days", "#months", "#hours", "#since", "#region", "#type"}, new String[] {
                    "call_day BETWEEN DATE '%s' AND DATE '%s'".formatted(first, end),
                    "call_day >= DATE '%s' AND call_day < DATE '%s'"
                            .formatted(
                                    first.withDayOfMonth(1),
                                    end.withDayOfMonth(1).plusMonths(1)),
                    times.formatted(clock.format(first.atTime(hour)), clock.format(end.atTime(hour))),
                    "start_time >= TIMESTAMP '%s'".formatted(clock.format(moment)),
                    "region = '" + SampleData.REGIONS.get(random.nextInt(SampleData.REGIONS.size())) + "'",
                    "call_type = '" + SampleData.CALL_TYPES.get(random.nextInt(SampleData.CALL_TYPES.size())) + "'"
                });
    }
}

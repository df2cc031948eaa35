package io.carbide.differential;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Draws summaries of one table, and reports that fit one of them more often than not. */
final class RandomReports {
    static final String COLUMNS =
            "id INT, word STRING, small SMALLINT, flag BOOLEAN, at TIMESTAMP, day DATE, whole BIGINT, price DECIMAL(9,2),"
                    + " money DECIMAL(18,3), wide DECIMAL(30,4), ratio DOUBLE";

    /** Clocks change in each of these within the table's two weeks, at awkward times, or lie off the hour. */
    static final List<String> ZONES =
            List.of("UTC", "UTC", "America/St_Johns", "America/Havana", "Europe/London", "Asia/Kolkata", "-03:00");

    /** A key, and what follows from it. */
    private static final Map<String, List<String>> KEYS = ImmutableMap.of(
            "word", List.of("word", "upper(word)", "substr(word, 1, 1)", "word IS NULL"),
            "small", List.of("small", "small % 2", "small > 1", "CAST(small AS STRING)"),
            "flag", List.of("flag", "NOT flag"),
            "day", List.of("day", "month(day)", "trunc(day, 'month')", "dayofweek(day)"),
            "date_trunc('hour', at)",
                    List.of(
                            "hour(at)",
                            "to_date(at)",
                            "date_trunc('DAY', at)",
                            "date_format(at, 'yyyy-MM-dd HH')",
                            "date_trunc('hour', at)"),
            "to_date(at)", List.of("to_date(at)", "date_trunc('day', at)", "date_trunc('week', at)", "month(at)"),
            "ratio * 0", List.of("ratio * 0"),
            "length(word) + small", List.of("length(word) + small"));

    private static final List<String> NUMBERS =
            List.of("id", "small", "whole", "price", "money", "wide", "ratio", "price * small", "id % 7");

    /** A summary that has been drawn. */
    record Summary(List<String> keys, List<String> calls, Optional<String> filter) {
        String query(String table) {
            return "SELECT "
                    + Streams.mapWithIndex(
                                    Stream.concat(keys.stream(), calls.stream()), (column, at) -> column + " AS c" + at)
                            .collect(Collectors.joining(", "))
                    + " FROM " + table + filter.map(" WHERE "::concat).orElse("") + " GROUP BY "
                    + String.join(", ", keys);
        }
    }

    private final Random random;

    RandomReports(Random random) {
        this.random = random;
    }

    /** Rows of some days. The first batch has NULLs. Half of the others have none, so that their bounds are exact. */
    String rows(int first, int count) {
        int salt = random.nextInt();
        boolean hasNulls = first == 0 || random.nextBoolean();
        long start = Instant.parse("2010-10-27T00:00:00Z").getEpochSecond() + 86_400L * random.nextInt(11);
        List<String> values = List.of(
                "array('', 'a', 'ab', 'B', 'é', repeat('z', 300))[# % 6]",
                "CAST(# % 5 - 1 AS SMALLINT)",
                "# % 2 = 0",
                "timestamp_seconds(" + start
                        + " + # % 300 * 900 + # % 3 / 4) - make_dt_interval(0, 0, 0, # % 2 * 0.000001)",
                "date_add(DATE '2010-10-28', # % 8)",
                "(# - 1000000000L) * 3001",
                "CAST((# % 20001 - 5000) / 100 AS DECIMAL(9,2))",
                "CAST(# * 400000.007 AS DECIMAL(18,3))",
                "CAST((# - 900000000) * 12345678901234.5678 AS DECIMAL(30,4))",
                // Sums of these are exact in any order.
                "array(0D, -0D, 0.5D, -2.25D, 1024D, 3D)[# % 6]");
        return Streams.mapWithIndex(values.stream(), (value, column) -> {
                    String drawn = value.replace("#", "abs(hash(id, %d, %d))".formatted(salt, column));
                    return hasNulls ? "if(pmod(hash(%d, id), 9) = 0, NULL, %s)".formatted(column, drawn) : drawn;
                })
                .collect(Collectors.joining(
                        ", ", "SELECT CAST(id AS INT), ", " FROM range(%d, %d)".formatted(first, first + count)));
    }

    Summary summary() {
        return new Summary(
                some(2, () -> pick(KEYS.keySet())),
                some(6, this::call),
                random.nextInt(4) == 0 ? Optional.of(condition()) : Optional.empty());
    }

    private String call() {
        return switch (random.nextInt(8)) {
            case 0 -> "count(" + pick(List.of("*", "word", "price", "at")) + ")";
            case 1, 2 -> "sum(" + pick(NUMBERS) + ")";
            case 3 -> "avg(" + pick(NUMBERS) + ")";
            case 4, 5 ->
                pick(List.of("min(", "max("))
                        + pick(List.of("word", "at", "day", "flag", "price", "wide", "small", "id", "id % 7")) + ")";
            case 6 -> "approx_count_distinct(" + pick(List.of("id", "word", "ratio", "money")) + ")";
            default -> "sum(price) FILTER (WHERE id % 3 = 0)";
        };
    }

    String condition() {
        String day = LocalDate.of(2010, 10, 27).plusDays(random.nextInt(13)).toString();
        return pick(List.of(
                "at >= TIMESTAMP '" + day + " 00:00:00'",
                "at < TIMESTAMP '" + day + " 0" + random.nextInt(4) + ":" + pick(List.of("00", "30")) + ":00'",
                "to_date(at) <> DATE '" + day + "'",
                "day <= '" + day + "'",
                "id > " + random.nextInt(1500),
                "small IN (" + random.nextInt(3) + ", 3)",
                "word LIKE '%b' OR word IS NULL",
                "word <> 'a'",
                "price IS NOT NULL",
                "flag OR small = 2"));
    }

    /** @param other a table of small and label, with no partner for some values and several for others */
    String report(Summary summary, String table, String other) {
        List<String> fitting =
                summary.keys().stream().flatMap(key -> KEYS.get(key).stream()).toList();
        Supplier<String> key = () -> random.nextInt(12) == 0 ? pick(KEYS.get(pick(KEYS.keySet()))) : pick(fitting);
        List<String> keys = new ArrayList<>(random.nextInt(5) == 0 ? List.of() : some(2, key));
        List<String> calls = new ArrayList<>(some(3, () -> switch (random.nextInt(14)) {
            case 0 -> call();
            case 1 -> pick(List.of("count(DISTINCT ", "count(", "approx_count_distinct(")) + key.get() + ")";
            case 2 -> "count(*) FILTER (WHERE (" + key.get() + ") IS NOT NULL)";
            case 3 -> "count(*) FILTER (WHERE NOT (" + condition() + "))";
            default -> pick(summary.calls());
        }));
        String join = "";
        if (summary.keys().contains("small") && random.nextInt(3) == 0) {
            join = pick(List.of(" JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN ")) + other + " ON small = code";
            keys.add("label");
            calls.add(pick(List.of("sum(code)", "count(code)", "max(label)", "avg(code)")));
        }
        List<String> filter = new ArrayList<>(summary.filter().stream().toList());
        Stream.generate(this::condition).limit(random.nextInt(3) % 2).forEach(filter::add);
        String grouping = random.nextInt(5) == 0 ? pick(List.of("ROLLUP", "CUBE")) + " (%s)" : "%s";
        return "SELECT " + String.join(", ", Iterables.concat(keys, calls)) + " FROM " + table + join
                + (filter.isEmpty() ? "" : " WHERE (" + String.join(") AND (", filter) + ")")
                + (keys.isEmpty() ? "" : " GROUP BY " + grouping.formatted(String.join(", ", keys)))
                + (random.nextInt(6) == 0 ? " HAVING count(*) > " + random.nextInt(40) : "");
    }

    /** The first rows by a column. The id decides between equals. */
    String firstRows(String table) {
        return "SELECT id, word FROM %s%s ORDER BY %s %s, id LIMIT %d"
                .formatted(
                        table,
                        random.nextBoolean() ? "" : " WHERE " + condition(),
                        pick(List.of("id", "word", "at", "day", "whole", "wide", "ratio", "small + 1")),
                        pick(List.of("", "DESC", "NULLS LAST", "DESC NULLS FIRST")),
                        pick(List.of(1, 5, 1200)));
    }

    private List<String> some(int most, Supplier<String> draw) {
        return Stream.generate(draw).limit(1 + random.nextInt(most)).distinct().toList();
    }

    <T> T pick(Collection<T> choices) {
        return Iterables.get(choices, random.nextInt(choices.size()));
    }
}

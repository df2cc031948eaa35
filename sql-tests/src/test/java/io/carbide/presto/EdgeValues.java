package io.carbide.presto;

import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes cases of a call such as {@code lpad(<text>, <count>, 'x')}: one argument at a time takes its kind's edge values. */
final class EdgeValues {
    private static final Pattern KIND = Pattern.compile("<([a-z]+)>");

    /** A usual value, then the edges. */
    private static final Map<String, String> VALUES = Map.ofEntries(
            kind(
                    "whole",
                    "BIGINT",
                    "BIGINT '2' ; BIGINT '0' ; BIGINT '-1' ; BIGINT '9223372036854775807' ; BIGINT '-9223372036854775808'"),
            kind("count", "INTEGER", "2 ; 0 ; (-1) ; 30"),
            kind("real", "DOUBLE", "0.5e0 ; 0e0 ; (-1e0) ; nan() ; infinity()"),
            kind("exact", "DECIMAL(4,2)", "12.25 ; 0.00 ; (-0.50) ; 99.99"),
            kind("text", "VARCHAR", "'ab' ; '' ; ' 😀'"),
            kind("bytes", "VARBINARY", "X'61' ; X'' ; X'00ff'"),
            kind("date", "DATE", "DATE '2024-02-29' ; DATE '1969-12-31' ; DATE '0001-01-01' ; DATE '9999-12-31'"),
            kind(
                    "time",
                    "TIMESTAMP",
                    "TIMESTAMP '2024-02-29 01:02:03.456' ; TIMESTAMP '1969-12-31 23:59:59.999' ; TIMESTAMP '9999-12-31 23:59:59.999'"),
            kind(
                    "zoned",
                    "TIMESTAMP WITH TIME ZONE",
                    "TIMESTAMP '2024-02-29 01:02:03.456 +08:00' ; TIMESTAMP '1969-12-31 23:59:59.999 -03:30' ; TIMESTAMP '2025-03-30 01:59:59.000 Europe/Paris'"),
            kind("clock", "TIME", "TIME '01:02:03.456' ; TIME '00:00:00.000' ; TIME '23:59:59.999'"),
            kind("json", "JSON", "JSON '[2]' ; JSON '[]' ; JSON 'null' ; JSON '{}'"),
            Map.entry(
                    "length",
                    "INTERVAL '25' HOUR ; INTERVAL '0' DAY ; INTERVAL '-1' DAY ; nullif(INTERVAL '1' DAY, INTERVAL '1' DAY)"),
            kind(
                    "array",
                    "ARRAY(BIGINT)",
                    "ARRAY[BIGINT '2', 1] ; CAST(ARRAY[] AS ARRAY(BIGINT)) ; ARRAY[BIGINT '-1', NULL]"),
            kind(
                    "map",
                    "MAP(BIGINT, BIGINT)",
                    "MAP(ARRAY[BIGINT '2'], ARRAY[BIGINT '1']) ; CAST(MAP() AS MAP(BIGINT, BIGINT)) ; MAP(ARRAY[BIGINT '-1'], ARRAY[CAST(NULL AS BIGINT)])"));

    private EdgeValues() {}

    private static Map.Entry<String, String> kind(String name, String type, String values) {
        return Map.entry(name, values + " ; CAST(NULL AS " + type + ")");
    }

    static Stream<String> casesOf(String call) {
        return KIND.matcher(call)
                .results()
                .flatMap(varied -> valuesOf(varied).stream().skip(1).map(edge -> KIND.matcher(call)
                        .replaceAll(place -> place.start() == varied.start()
                                ? edge
                                : valuesOf(place).get(0))));
    }

    private static List<String> valuesOf(MatchResult kind) {
        return List.of(VALUES.get(kind.group(1)).split(" ; "));
    }
}

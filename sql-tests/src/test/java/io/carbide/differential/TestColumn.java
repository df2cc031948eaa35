package io.carbide.differential;

import io.carbide.engine.sql.SqlText;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A column of the differential test, with its values in ascending order. Bounds and literals are taken from the odd
 * positions, so a stored value lies on each of them, between any two, and beyond both ends.
 */
public record TestColumn(String name, String type, List<String> values) {
    public static final TestColumn TIME = of(
            "ts",
            "TIMESTAMP",
            "0001-01-01 00:00:00Z",
            "1969-12-31 23:59:59.999Z",
            "1970-01-01 00:00:00Z",
            "2025-03-30 00:59:59.999Z",
            "2025-03-30 01:00:00Z",
            "2025-10-25 22:00:00Z",
            "2025-10-25 23:59:59.999Z",
            "2025-10-26 00:30:00Z",
            "2025-10-26 00:59:59.123Z",
            "2025-10-26 01:00:00Z",
            "2025-10-26 01:15:00Z",
            "2025-10-26 01:30:00Z",
            "2025-10-26 23:00:00Z",
            "2025-12-31 23:30:00Z",
            "9999-12-31 23:59:59.999Z");
    public static final TestColumn MICROS = of(
            "us",
            "TIMESTAMP(6)",
            "0001-01-01 00:00:00Z",
            "1969-12-31 23:59:59.999001Z",
            "1969-12-31 23:59:59.999999Z",
            "1970-01-01 00:00:00Z",
            "1970-01-01 00:00:00.000001Z",
            "2025-10-25 21:59:59.999999Z",
            "2025-10-25 22:00:00Z",
            "2025-10-26 00:59:59.999998Z",
            "2025-10-26 00:59:59.999999Z",
            "2025-10-26 01:00:00Z",
            "2025-10-26 01:00:00.000001Z",
            "2025-10-26 01:00:00.000002Z",
            "9999-12-31 23:59:59.999999Z");
    public static final TestColumn TEXT = of("s", "STRING", "", "@", "A", "a", "a ", "ab", "abc", "b", "é", "～", "😀x");
    public static final TestColumn NUMBER =
            of("i", "INT", "-2147483648", "-100", "-99", "-1", "0", "1", "99", "100", "2147483647");

    public static final List<TestColumn> ALL = List.of(
            TIME,
            MICROS,
            TEXT,
            NUMBER,
            of("h", "SMALLINT", "-32768", "-5", "0", "3", "4", "200", "32767"),
            of(
                    "l",
                    "BIGINT",
                    "-9223372036854775808",
                    "-4294967296",
                    "-1",
                    "0",
                    "7",
                    "9007199254740993",
                    "9223372036854775807"),
            of(
                    "day",
                    "DATE",
                    "0001-01-01",
                    "1582-10-10",
                    "1969-12-31",
                    "1970-01-01",
                    "2024-02-29",
                    "2025-10-26",
                    "9999-12-31"),
            of("m", "DECIMAL(9,2)", "-9999999.99", "-0.01", "0.00", "0.10", "1.25", "100.00", "9999999.99"),
            of("n", "DECIMAL(18,4)", "-99999999999999.9999", "-1.0000", "0.0000", "0.0001", "99999999999999.9999"),
            of(
                    "w",
                    "DECIMAL(25,3)",
                    "-9999999999999999999999.999",
                    "-1.500",
                    "0.000",
                    "9223372036854775.808",
                    "9999999999999999999999.999"),
            of("d", "DOUBLE", "-Infinity", "-1.5", "-4.9E-324", "-0.0", "0.1", "1.0E300", "1.5E300", "Infinity", "NaN"),
            of("b", "BOOLEAN", "false", "true"));

    private static TestColumn of(String name, String type, String... values) {
        return new TestColumn(name, type, List.of(values));
    }

    public boolean isTime() {
        return type.startsWith("TIMESTAMP");
    }

    public List<Integer> oddPositions() {
        return IntStream.range(0, values.size())
                .filter(position -> position % 2 == 1)
                .boxed()
                .toList();
    }

    public String literal(int position) {
        String text = SqlText.string(values.get(position));
        return switch (type) {
            case "STRING" -> text;
            case "DATE", "TIMESTAMP" -> type + " " + text;
            case "TIMESTAMP(6)" -> "TIMESTAMP " + text;
            case "INT", "BIGINT" -> values.get(position);
            default -> "CAST(" + text + " AS " + type + ")";
        };
    }

    /** The position of a row's value; one past the last stands for NULL. */
    public String positionSql(long seed) {
        return "pmod(hash(id, '" + name + "', " + seed + "), " + (values.size() + 1) + ")";
    }

    String valueSql(long seed) {
        return IntStream.range(0, values.size())
                        .mapToObj(this::literal)
                        .collect(Collectors.joining(", ", "array(", ", NULL)["))
                + positionSql(seed) + "] AS " + name;
    }
}

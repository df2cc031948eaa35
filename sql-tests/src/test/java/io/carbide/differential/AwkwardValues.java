package io.carbide.differential;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;

/** For each family of types: the columns that have one, and values at which its rules change. */
enum AwkwardValues {
    TEXT(
            "string",
            List.of("txt STRING", "more STRING"),
            Stream.of(
                    "",
                    "a",
                    "b",
                    "A",
                    "plain",
                    "hi 😀 there",
                    "😀",
                    "\uFFFD",
                    "\uFFFF",
                    "é",
                    "ı",
                    " a ",
                    "a\nb",
                    "it's",
                    "a%",
                    "%a",
                    "%😀%",
                    "_",
                    "p_a%",
                    "%",
                    "p%n",
                    "plain\\",
                    "a\\%",
                    "\\a%",
                    "(",
                    "5",
                    "05",
                    "-1",
                    "1.5",
                    "1e3",
                    "NaN",
                    "2147483648",
                    "true",
                    "2025-03-01",
                    "2025-03-01 12:00:00",
                    "202501",
                    "epoch")),
    WHOLE(
            "(tiny|small|big)?int",
            List.of("s SMALLINT", "i INT", "l BIGINT"),
            Stream.of(
                    0,
                    1,
                    -1,
                    2,
                    5,
                    127,
                    128,
                    32767,
                    32768,
                    -32768,
                    16777217,
                    Integer.MAX_VALUE,
                    Integer.MIN_VALUE,
                    2147483648L,
                    9007199254740993L,
                    1700000000000000000L,
                    Long.MAX_VALUE,
                    Long.MIN_VALUE)),
    DECIMAL(
            "decimal.*",
            List.of("m DECIMAL(9,2)", "wide DECIMAL(38,0)", "fine DECIMAL(38,30)"),
            Stream.of(
                            "0.0",
                            "1.0",
                            "1.5",
                            "-1.5",
                            "0.5",
                            "5.00",
                            "1.005",
                            "32767.5",
                            "9999999.99",
                            "0.0000123456789012345678",
                            "-0.000000000000000000000000000001",
                            "1.00000000000000000001",
                            "9223372036854775807.5",
                            "-9223372036854775808.5",
                            "9223372036854775808",
                            "99999999999999999999999999999999999999",
                            "0.99999999999999999999999999999999999")
                    .map(BigDecimal::new)),
    FLOATING(
            "double|float",
            List.of("d DOUBLE"),
            Stream.of(
                    0.0,
                    -0.0,
                    1.0,
                    1.5,
                    0.1,
                    0.1f,
                    5.0,
                    32767.5,
                    9007199254740992.0,
                    Double.MIN_VALUE,
                    Double.MAX_VALUE,
                    Double.NaN,
                    Double.POSITIVE_INFINITY,
                    Double.NEGATIVE_INFINITY)),
    DAY(
            "date",
            List.of("day DATE"),
            Stream.of(
                            "0001-01-01",
                            "1582-10-10",
                            "1969-12-31",
                            "2006-10-28",
                            "2006-10-29",
                            "2024-02-29",
                            "2025-03-01",
                            "9999-12-31")
                    .map(LocalDate::parse)),
    TIME(
            "timestamp.*",
            List.of("ts TIMESTAMP", "us TIMESTAMP(6)"),
            Stream.of(
                            "0001-01-02T00:00",
                            "1969-12-31T23:59:59.999",
                            "1969-12-31T23:59:59.999999",
                            "2006-10-29T02:45",
                            "2006-10-28T23:30",
                            "2025-03-01T00:00",
                            "2025-03-01T00:00:00.000001",
                            "2025-03-09T02:30",
                            "9999-12-31T23:59:59")
                    .map(LocalDateTime::parse)),
    TRUTH("boolean", List.of("b BOOLEAN"), Stream.of(true, false)),
    BYTES(
            "binary",
            List.of("bin BINARY"),
            Stream.of("", "61", "00", "61F06263", "FF").map(HexFormat.of()::parseHex));

    final List<String> columns;
    final List<Object> values;
    private final String types;

    AwkwardValues(String types, List<String> columns, Stream<?> values) {
        this.types = types;
        this.columns = columns;
        this.values = values.map(Object.class::cast).toList();
    }

    static Optional<AwkwardValues> of(DataType type) {
        return Arrays.stream(values())
                .filter(family -> type.simpleString().matches(family.types))
                .findAny();
    }

    /** A query with a row for each text, in whose other columns the values that fit, and NULL, come round in turn. */
    static String rows() {
        String columns = Arrays.stream(values())
                .flatMap(family -> family.columns.stream().map(family::column))
                .collect(Collectors.joining(", "));
        return "SELECT element_at(array('a', 'b', 'a😀'), int(id % 3) + 1) AS k, id, " + columns
                + ", array(int(id), NULL) AS list, map('a', id) AS dict, named_struct('x', id / 2) AS pair"
                + " FROM range(0, " + (TEXT.values.size() + 1) + ", 1, 1)";
    }

    private String column(String definition) {
        String[] nameAndType = definition.split(" ");
        String choices = values.stream()
                .map(value -> "try_cast(%s AS %s)".formatted(literal(value), nameAndType[1]))
                .collect(Collectors.joining(", "));
        return "array(%s, NULL)[int((id + %d) %% %d)] AS %s"
                .formatted(choices, columns.indexOf(definition), values.size() + 1, nameAndType[0]);
    }

    static String literal(Object value) {
        if (value instanceof String text) {
            return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
        } else if (value instanceof Double number) {
            return Double.isFinite(number) ? number + "D" : "CAST('" + number + "' AS DOUBLE)";
        } else if (value instanceof Float) {
            return value + "F";
        } else if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof LocalDate) {
            return "DATE '" + value + "'";
        } else if (value instanceof LocalDateTime) {
            return "TIMESTAMP '" + value + "'";
        }
        return value instanceof byte[] bytes ? "X'" + HexFormat.of().formatHex(bytes) + "'" : String.valueOf(value);
    }
}

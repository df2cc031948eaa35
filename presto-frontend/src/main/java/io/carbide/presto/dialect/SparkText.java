package io.carbide.presto.dialect;

import io.carbide.engine.sql.SqlText;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Pieces of Spark SQL. A translation is one line of it with marks, which begin with control characters: these are
 * escaped in strings and refused in names, so nothing that a user writes can pass for a mark.
 */
final class SparkText {
    /** What follows was translated from this offset of the client's text. */
    static final char ORIGIN = '\u0001';
    /** The client's parameter of this number. */
    static final char PARAMETER = '\u0002';
    /** The same, where it must be a number of rows. */
    static final char ROW_COUNT = '\u0003';
    /** The rows of the {@link MetadataTable} with this ordinal. */
    static final char METADATA = '\u0004';

    /** The client's parameter, as a {@code TIMESTAMP(6)} if it is a timestamp of more than three digits. */
    static final char PRECISE_PARAMETER = '\u0005';

    static final char END_OF_MARK = '\u0006';

    private static final Pattern ORIGINS = Pattern.compile(ORIGIN + "\\d+" + END_OF_MARK);
    private static final Pattern CONTROL = Pattern.compile("\\p{Cntrl}");

    private SparkText() {}

    static String mark(char kind, int number) {
        return kind + Integer.toString(number) + END_OF_MARK;
    }

    static String origin(Lexeme token) {
        return mark(ORIGIN, token.start());
    }

    /** The same for equal expressions, wherever they were written. */
    static String withoutOrigins(String text) {
        return ORIGINS.matcher(text).replaceAll("");
    }

    static String string(String text) {
        return CONTROL.matcher(SqlText.string(text)).replaceAll(control -> "\\\\u%04x"
                .formatted((int) control.group().charAt(0)));
    }

    static String withMicros(String timestamp) {
        return "CAST(" + timestamp + " AS TIMESTAMP(6))";
    }

    static String name(String name) {
        return SqlText.identifier(name);
    }

    static String qualified(List<String> parts) {
        return parts.stream().map(SparkText::name).collect(Collectors.joining("."));
    }

    static String names(List<String> names) {
        return commas(names.stream().map(SparkText::name).toList());
    }

    static String commas(List<String> items) {
        return String.join(", ", items);
    }
}

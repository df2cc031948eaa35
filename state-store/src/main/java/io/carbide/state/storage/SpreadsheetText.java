package io.carbide.state.storage;

import java.util.regex.Pattern;

/** Text that a spreadsheet would run as a formula, and the apostrophe that keeps it from that. */
public final class SpreadsheetText {
    /** A signed number, such as a phone number with its plus, runs nothing. */
    private static final Pattern FORMULA = Pattern.compile("[=@\\t\\r]|[+-](?![0-9. ]*\\z)");

    private static final Pattern MARKED = Pattern.compile("'++[=@+\\-\\t\\r]");
    private static final String FORMULA_STARTS = "=@+-\t\r";

    private SpreadsheetText() {}

    public static boolean isFormula(String text) {
        return !text.isEmpty()
                && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0
                && FORMULA.matcher(text).lookingAt();
    }

    /** Text that looks marked already gets an apostrophe too, so that taking one off always gives back what was there. */
    public static String mark(String text) {
        return isFormula(text) || isMarked(text) ? "'" + text : text;
    }

    public static boolean isMarked(CharSequence text) {
        return text.length() > 1
                && text.charAt(0) == '\''
                && MARKED.matcher(text).lookingAt();
    }
}

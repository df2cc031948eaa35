package io.carbide.ingest.value;

import java.util.regex.Pattern;

/** Knows phone numbers and like codes, which are written in digits but are not quantities. */
final class Identifiers {
    private static final int PHONE_DIGITS = 10;
    private static final Pattern CODE_NAME =
            words("msisdn|imsi|imei|iccid|(tele)?phone|tel|mobile|fax|zip|zipcode|postcode|postal");
    private static final Pattern QUANTITY_NAME = words(
            "id|ts|at|time|timestamp|epoch|ms|millis|seconds|bytes|size|count|total|sum|amount|cents|volume|population|calls|minutes|price|charge|cost|share|rate");
    /** 8613000000009 as 8.613E+12, 8613000000009.0 or 8,613,000,000,009; an IP address has too few points for the last. */
    private static final Pattern REFORMATTED = Pattern.compile(
            "\\d([.,]\\d+)?[eE]\\+(09|1\\d)|\\d{10,}[.,]0|\\d{1,3}(([,\u00a0\u202f]\\d{3}){3,6}|(\\.\\d{3}){4,6})");

    private Identifiers() {}

    private static Pattern words(String alternatives) {
        return Pattern.compile("(.*_)?(" + alternatives + ")\\d*(_.*)?", Pattern.CASE_INSENSITIVE);
    }

    /** Whether a column's name says that it holds such codes. */
    static boolean isName(String column) {
        return CODE_NAME.matcher(column).matches()
                && !QUANTITY_NAME.matcher(column).matches();
    }

    /** Whether whole numbers that all have at least so many digits are more likely codes than quantities. */
    static boolean areLong(String column, int fewestDigits) {
        return fewestDigits >= PHONE_DIGITS && !QUANTITY_NAME.matcher(column).matches();
    }

    /** Whether a text is a long code that some program took for a number and wrote back in its own way. */
    static boolean isReformatted(Field field) {
        int length = field.length();
        if (length < "1E+10".length() || !isDigit(field, 0) || !isDigit(field, length - 1)) {
            return false;
        }
        // Every text of a load passes here, so the pattern runs only for those with a mark in a telling place.
        boolean marked = !isDigit(field, length - 2) || !isDigit(field, length - 3) || !isDigit(field, length - 4);
        return marked && REFORMATTED.matcher(field).matches();
    }

    private static boolean isDigit(Field field, int index) {
        return field.charAt(index) >= '0' && field.charAt(index) <= '9';
    }
}

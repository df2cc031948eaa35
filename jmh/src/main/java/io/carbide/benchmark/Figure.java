package io.carbide.benchmark;

import java.math.BigDecimal;
import java.math.MathContext;

/**
 * A measurement and its spelling in the report.
 *
 * @param millis the time for one unit of work, so less is always better
 */
record Figure(double millis, String text) {
    static Figure ofMillis(double millis, long samples) {
        String time = millis >= 1000 ? rounded(millis / 1000) + " s" : rounded(millis) + " ms";
        return new Figure(millis, time + " (n=" + samples + ")");
    }

    static Figure ofRate(double perSecond) {
        return new Figure(1000 / perSecond, rounded(perSecond) + " a second");
    }

    /** Three digits are more than these measurements can vouch for. */
    static String rounded(double value) {
        return new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString();
    }
}

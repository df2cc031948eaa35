package io.carbide.benchmark;

import java.math.BigDecimal;
import java.math.MathContext;
import org.openjdk.jmh.util.Statistics;

/**
 * A measurement and its spelling in the report.
 *
 * @param millis the time for one unit of work, so less is always better
 */
record Figure(double millis, String text) {
    static Figure ofMillis(double millis, long samples) {
        return new Figure(millis, inUnit(millis, millis) + unit(millis) + " (n=" + samples + ")");
    }

    /** The median, with the middle half of the samples as its error bar. */
    static Figure medianOf(Statistics millis) {
        double median = millis.getPercentile(50);
        return new Figure(
                median,
                "%s%s (%s–%s, n=%d)"
                        .formatted(
                                inUnit(median, median),
                                unit(median),
                                inUnit(millis.getPercentile(25), median),
                                inUnit(millis.getPercentile(75), median),
                                millis.getN()));
    }

    private static String unit(double millis) {
        return millis >= 1000 ? " s" : " ms";
    }

    private static String inUnit(double millis, double beside) {
        return rounded(beside >= 1000 ? millis / 1000 : millis);
    }

    static Figure ofRate(double perSecond) {
        return new Figure(1000 / perSecond, rounded(perSecond) + " a second");
    }

    /** Three digits are more than these measurements can vouch for. */
    static String rounded(double value) {
        return new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString();
    }
}

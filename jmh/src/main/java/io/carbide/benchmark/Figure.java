package io.carbide.benchmark;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.openjdk.jmh.util.Statistics;

/**
 * A measurement, its range and their spelling in the report.
 *
 * @param millis the time for one unit of work, so less is always better
 */
record Figure(double millis, double low, double high, String text) {
    /** For what was measured once, and so has no range. */
    static Figure ofMillis(double millis, long samples) {
        return new Figure(millis, millis, millis, inUnit(millis, millis) + unit(millis) + " (n=" + samples + ")");
    }

    static Figure ranging(double millis, double low, double high, long samples) {
        return low == high
                ? ofMillis(millis, samples)
                : new Figure(
                        millis,
                        low,
                        high,
                        "%s%s (%s–%s, n=%d)"
                                .formatted(
                                        inUnit(millis, millis),
                                        unit(millis),
                                        inUnit(low, millis),
                                        inUnit(high, millis),
                                        samples));
    }

    /** The median, with the middle half of the samples as its range. */
    static Figure medianOf(Statistics millis) {
        return ranging(millis.getPercentile(50), millis.getPercentile(25), millis.getPercentile(75), millis.getN());
    }

    /** The same for the calls a second of several iterations. */
    static Figure medianRateOf(Statistics perSecond) {
        double median = perSecond.getPercentile(50);
        double least = perSecond.getPercentile(25);
        double most = perSecond.getPercentile(75);
        return new Figure(
                1000 / median,
                1000 / most,
                1000 / least,
                "%s a second (%s–%s, n=%d)"
                        .formatted(rounded(median), rounded(least), rounded(most), perSecond.getN()));
    }

    /** Its range runs from the mean of the parts' low ends to that of their high ends. */
    static Figure geometricMeanOf(List<Figure> parts) {
        return ranging(mean(parts, Figure::millis), mean(parts, Figure::low), mean(parts, Figure::high), parts.size());
    }

    private static double mean(List<Figure> parts, ToDoubleFunction<Figure> value) {
        return Math.exp(
                parts.stream().collect(Collectors.averagingDouble(part -> Math.log(value.applyAsDouble(part)))));
    }

    private static String unit(double millis) {
        return millis >= 1000 ? " s" : " ms";
    }

    private static String inUnit(double millis, double beside) {
        return rounded(beside >= 1000 ? millis / 1000 : millis);
    }

    /** Three digits are more than these measurements can vouch for. */
    static String rounded(double value) {
        return new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString();
    }
}

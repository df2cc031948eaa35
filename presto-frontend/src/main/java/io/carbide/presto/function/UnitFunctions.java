package io.carbide.presto.function;

import static com.google.common.base.Preconditions.checkArgument;

import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Amounts with their units, as people read and write them, for the {@link Library}. */
final class UnitFunctions {
    private static final List<String> THOUSANDS = List.of("", "K", "M", "B", "T", "Q");
    private static final List<ChronoUnit> SPOKEN =
            List.of(ChronoUnit.WEEKS, ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS);
    private static final Pattern DURATION = Pattern.compile("\\s*(\\d+(?:\\.\\d+)?)\\s*([a-z]+)\\s*");
    private static final Map<String, Double> MILLIS =
            Map.of("ns", 1e-6, "us", 1e-3, "ms", 1.0, "s", 1e3, "m", 6e4, "h", 36e5, "d", 864e5);

    private UnitFunctions() {}

    static String formatNumber(double number) {
        double amount = (double) (long) number;
        int unit = 0;
        for (; Math.abs(amount) >= 1000 && unit < THOUSANDS.size() - 1; unit++) {
            amount /= 1000;
        }
        DecimalFormat digits = new DecimalFormat(
                amount < 10 ? "#.##" : amount < 100 ? "#.#" : "#", DecimalFormatSymbols.getInstance(Locale.ROOT));
        digits.setRoundingMode(RoundingMode.HALF_UP);
        return digits.format(amount) + THOUSANDS.get(unit);
    }

    static String humanReadableSeconds(double seconds) {
        checkArgument(Double.isFinite(seconds), "%s is no number of seconds", seconds);
        StringJoiner parts = new StringJoiner(", ").setEmptyValue("0 seconds");
        long left = Math.round(Math.abs(seconds));
        for (ChronoUnit unit : SPOKEN) {
            long count = left / unit.getDuration().toSeconds();
            left %= unit.getDuration().toSeconds();
            String plural = unit.name().toLowerCase(Locale.ROOT);
            if (count > 0) {
                parts.add(count + " " + (count == 1 ? StringUtils.chop(plural) : plural));
            }
        }
        return parts.toString();
    }

    static Duration parseDuration(String text) {
        Matcher parts = DURATION.matcher(text);
        Double unit = parts.matches() ? MILLIS.get(parts.group(2)) : null;
        if (unit == null) {
            throw new IllegalArgumentException("'" + text + "' is not a number and one of ns, us, ms, s, m, h and d");
        }
        double millis = Double.parseDouble(parts.group(1)) * unit;
        checkArgument(millis < Long.MAX_VALUE, "%s is too long", text);
        return Duration.ofMillis(Math.round(millis));
    }
}

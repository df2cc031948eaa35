package io.carbide.presto.function;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.LongMath;
import java.time.Duration;
import java.time.LocalDate;
import java.time.Period;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** {@code sequence} for the {@link Library}: from a start up or down to an end, both included. */
final class Sequences {
    private Sequences() {}

    static List<Long> sequence(long start, long end) {
        return sequence(start, end, end >= start ? 1 : -1);
    }

    static List<Long> sequence(long start, long end, long step) {
        return generate(start, end, index -> LongMath.saturatedAdd(start, LongMath.saturatedMultiply(index, step)));
    }

    static List<LocalDate> sequence(LocalDate start, LocalDate end) {
        return generate(start, end, index -> start.plusDays(end.isBefore(start) ? -index : index));
    }

    static List<Temporal> sequence(Temporal start, Temporal end, Duration step) {
        if (start instanceof ClockTime first && end instanceof ClockTime last) {
            return generate(start, end, index -> first.towards(last, step.multipliedBy(index)));
        }
        return generate(start, end, index -> (Temporal) Arithmetic.plus(start, step.multipliedBy(index)));
    }

    static List<Temporal> sequence(Temporal start, Temporal end, Period step) {
        return generate(start, end, index -> start.plus(step.multipliedBy(index)));
    }

    private static <T> List<T> generate(T start, T end, IntFunction<T> element) {
        int direction = Integer.signum(ValueOrder.compare(element.apply(1), start));
        checkArgument(
                direction != 0 && direction * ValueOrder.compare(end, start) >= 0, "the step does not lead to the end");
        List<T> elements = IntStream.rangeClosed(0, Containers.MAX_GENERATED)
                .mapToObj(element)
                .takeWhile(next -> direction * ValueOrder.compare(end, next) >= 0)
                .toList();
        checkArgument(elements.size() <= Containers.MAX_GENERATED, "there are more than 10000 elements");
        return elements;
    }
}

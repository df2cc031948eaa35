package io.carbide.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.google.common.base.Throwables;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Checks what becomes of damaged statements. */
public final class Outcomes {
    private Outcomes() {}

    /** Each must pass, or fail with an error that blames it. Some must do either, or the damage is too light or too heavy. */
    public static void assertNoneHangsOrBreaks(Stream<String> statements, Consumer<String> attempt) {
        AtomicReference<String> current = new AtomicReference<>();
        Map<String, String> byPlace = new TreeMap<>();
        int[] passedAndRefused = new int[2];
        Duration limit = Duration.ofMinutes(2L * Integer.getInteger("rounds", 1));
        assertTimeoutPreemptively(
                limit,
                () -> statements.forEach(sql -> {
                    current.set(sql);
                    try {
                        attempt.accept(sql);
                        passedAndRefused[0]++;
                    } catch (RuntimeException | AssertionError | StackOverflowError failure) {
                        passedAndRefused[1]++;
                        if (!(failure instanceof CarbideException known)
                                || known.code().kind() == ErrorCode.Kind.INTERNAL) {
                            byPlace.putIfAbsent(placeOf(failure), sql + "\n  " + failure.getMessage());
                        }
                    }
                }),
                () -> "This hangs: " + current.get());
        StringBuilder broken = new StringBuilder();
        byPlace.forEach((place, example) -> broken.append("\n%s\n  %s".formatted(example, place)));
        assertThat(broken).as("seed %d", Long.getLong("seed", 1)).isEmpty();
        assertThat(passedAndRefused).doesNotContain(0);
    }

    private static String placeOf(Throwable failure) {
        Throwable cause = Throwables.getRootCause(failure);
        String frame = Stream.of(cause.getStackTrace())
                .map(StackTraceElement::toString)
                .filter(call -> call.contains("io.carbide"))
                .findFirst()
                .orElse("");
        return StringUtils.abbreviate(cause.toString().replaceAll("(?s)'.*'|\\d+", "_"), 100) + " at " + frame;
    }
}

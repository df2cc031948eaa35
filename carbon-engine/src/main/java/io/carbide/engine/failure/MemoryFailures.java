package io.carbide.engine.failure;

import com.google.common.base.Throwables;
import io.carbide.engine.internals.SparkFrames;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.SparkException;

/** Recognizes the many ways in which the JVM and Spark tell of a lack of memory. */
public final class MemoryFailures {
    /** Spark's error classes for a hash table that got no memory, and for a broadcast that is too large. */
    static final Set<String> OF_JOINS = Set.of(
            "_LEGACY_ERROR_TEMP_2106", "_LEGACY_ERROR_TEMP_2248", "_LEGACY_ERROR_TEMP_2249", "_LEGACY_ERROR_TEMP_2250");

    private static final String RESULT_LIMIT = "is bigger than spark.driver.maxResultSize";

    private MemoryFailures() {}

    public static boolean isOne(Throwable failure) {
        return causesOf(failure).findAny().isPresent();
    }

    static CarbideException describe(Throwable failure) {
        String advice = isOfJoinTable(failure)
                ? "One side of a join does not fit. Leave out any hint to broadcast or hash it"
                : "Make its groups, arrays or values smaller, or give the server a larger heap";
        return new CarbideException(
                ErrorCode.OUT_OF_MEMORY, "The statement ran out of memory. " + advice, null, failure);
    }

    /** Whether a join wanted one side in memory, which a join that sorts does not. */
    public static boolean isOfJoinTable(Throwable failure) {
        return causesOf(failure).anyMatch(cause -> hasClassOfJoins(cause) || SparkFrames.aroseInJoinTable(cause));
    }

    /** Whether it has left the JVM unable to load some class, which only a restart can mend. */
    public static boolean spoilsJvm(Throwable failure) {
        return Throwables.getCausalChain(failure).stream()
                .anyMatch(cause -> (cause instanceof OutOfMemoryError
                                && StringUtils.containsAny(cause.getMessage(), "Metaspace", "class space"))
                        || (cause instanceof ExceptionInInitializerError
                                && StringUtils.contains(cause.getMessage(), OutOfMemoryError.class.getName())));
    }

    private static Stream<Throwable> causesOf(Throwable failure) {
        return Throwables.getCausalChain(failure).stream()
                .filter(cause -> cause instanceof OutOfMemoryError || hasClassOfJoins(cause) || isOfResult(cause));
    }

    private static boolean hasClassOfJoins(Throwable cause) {
        return cause instanceof SparkException spark && OF_JOINS.contains(String.valueOf(spark.getErrorClass()));
    }

    private static boolean isOfResult(Throwable cause) {
        return cause instanceof SparkException && StringUtils.contains(cause.getMessage(), RESULT_LIMIT);
    }
}

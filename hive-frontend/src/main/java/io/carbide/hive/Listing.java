package io.carbide.hive;

import io.carbide.state.error.CarbideException;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How one SHOW or DESCRIBE gets Hive's answer from Spark's.
 *
 * @param sql what the warehouse is asked
 * @param shape is given that statement's rows, which hold only what the client may see
 * @param wording is given its failure
 */
record Listing(
        String sql, Function<List<List<@Nullable Object>>, Rows> shape, UnaryOperator<CarbideException> wording) {
    Listing(String sql, Function<List<List<@Nullable Object>>, Rows> shape) {
        this(sql, shape, UnaryOperator.identity());
    }
}

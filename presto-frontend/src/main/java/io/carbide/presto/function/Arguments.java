package io.carbide.presto.function;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that an {@link Operation} is given for one row. */
final class Arguments {
    private final @Nullable Object[] values;

    Arguments(@Nullable Object[] values) {
        this.values = values;
    }

    int size() {
        return values.length;
    }

    /** All of them, NULL included. */
    List<Object> all() {
        return Arrays.asList(values);
    }

    @Nullable
    Object orNull(int index) {
        return values[index];
    }

    Object get(int index) {
        return requireNonNull(values[index]);
    }

    long whole(int index) {
        return (Long) get(index);
    }

    double floating(int index) {
        return ((Number) get(index)).doubleValue();
    }

    BigDecimal decimal(int index) {
        return Values.decimal(get(index));
    }

    String text(int index) {
        return (String) get(index);
    }

    List<?> list(int index) {
        return (List<?>) get(index);
    }
}

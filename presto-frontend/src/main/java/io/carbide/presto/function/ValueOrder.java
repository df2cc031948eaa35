package io.carbide.presto.function;

import java.nio.ByteBuffer;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Equality and order of two Java values of one type, as Presto has them. */
final class ValueOrder {
    private ValueOrder() {}

    /** Null where the answer hangs on a NULL. */
    static @Nullable Boolean equal(@Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return null;
        }
        if (left instanceof Map<?, ?> first && right instanceof Map<?, ?> second) {
            return first.keySet().equals(second.keySet())
                    ? equal(
                            new ArrayList<>(first.values()),
                            first.keySet().stream().map(second::get).toList())
                    : Boolean.FALSE;
        }
        if (left instanceof List<?> first && right instanceof List<?> second) {
            return first.size() == second.size() ? allEqual(first, second) : Boolean.FALSE;
        }
        if (left instanceof Double || left instanceof Float) {
            return ((Number) left).doubleValue() == ((Number) right).doubleValue();
        }
        return left instanceof String ? left.equals(right) : compare(left, right) == 0;
    }

    private static @Nullable Boolean allEqual(List<?> left, List<?> right) {
        Boolean result = true;
        for (int i = 0; i < left.size(); i++) {
            Boolean same = equal(left.get(i), right.get(i));
            if (same == null) {
                result = null;
            } else if (!same) {
                return false;
            }
        }
        return result;
    }

    static @Nullable Boolean contains(List<?> candidates, Object value) {
        Boolean result = false;
        for (Object candidate : candidates) {
            Boolean same = equal(candidate, value);
            if (same == null) {
                result = null;
            } else if (same) {
                return true;
            }
        }
        return result;
    }

    /** Equal in Java for values that are not distinct in SQL. */
    static @Nullable Object hashable(@Nullable Object value) {
        if (value instanceof List<?> parts) {
            return parts.stream().map(ValueOrder::hashable).toList();
        }
        if (value instanceof ZonedDateTime time) {
            return time.toInstant();
        }
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }

    static int compare(@Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            throw new IllegalArgumentException("arrays and rows that hold NULL have no order");
        }
        if (left instanceof List<?> first && right instanceof List<?> second) {
            return IntStream.range(0, Math.min(first.size(), second.size()))
                    .map(i -> compare(first.get(i), second.get(i)))
                    .filter(order -> order != 0)
                    .findFirst()
                    .orElse(first.size() - second.size());
        }
        if (left instanceof String text) {
            return UTF8String.fromString(text).compareTo(UTF8String.fromString((String) right));
        }
        if (left instanceof UUID) {
            // Java's own order takes the halves for signed numbers.
            return left.toString().compareTo(right.toString());
        }
        if (left instanceof byte[] bytes) {
            return Arrays.compareUnsigned(bytes, (byte[]) right);
        }
        if (left instanceof ZonedDateTime time) {
            return time.toInstant().compareTo(((ZonedDateTime) right).toInstant());
        }
        if (left instanceof Period length) {
            return Long.compare(length.toTotalMonths(), ((Period) right).toTotalMonths());
        }
        @SuppressWarnings("unchecked")
        Comparable<Object> comparable = (Comparable<Object>) left;
        return comparable.compareTo(right);
    }
}

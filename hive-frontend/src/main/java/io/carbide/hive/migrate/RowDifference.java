package io.carbide.hive.migrate;

import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that only one of two results has. Order does not count, repeats do, and doubles may differ in their last
 * digits, as sums do when their terms come in another order.
 */
record RowDifference(List<List<@Nullable Object>> onlyLeft, List<List<@Nullable Object>> onlyRight) {
    private static final double TOLERANCE = 1e-9;

    /** The rows of both have the same number of columns. */
    static RowDifference of(List<List<@Nullable Object>> left, List<List<@Nullable Object>> right) {
        List<List<@Nullable Object>> all = new ArrayList<>(left);
        all.addAll(right);
        // Exact columns come first, so that a last digit cannot put rows that belong together far apart.
        List<Integer> columns = IntStream.range(
                        0, all.isEmpty() ? 0 : all.get(0).size())
                .boxed()
                .collect(Collectors.groupingBy(
                        column -> all.stream().anyMatch(row -> row.get(column) instanceof Double),
                        TreeMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .flatMap(List::stream)
                .toList();
        Deque<List<@Nullable Object>> lefts = sorted(left, columns);
        Deque<List<@Nullable Object>> rights = sorted(right, columns);
        RowDifference difference = new RowDifference(new ArrayList<>(), new ArrayList<>());
        while (!lefts.isEmpty() && !rights.isEmpty()) {
            int order = compare(lefts.getFirst(), rights.getFirst(), columns, TOLERANCE);
            if (order == 0) {
                lefts.removeFirst();
                rights.removeFirst();
            } else if (order < 0) {
                difference.onlyLeft.add(lefts.removeFirst());
            } else {
                difference.onlyRight.add(rights.removeFirst());
            }
        }
        difference.onlyLeft.addAll(lefts);
        difference.onlyRight.addAll(rights);
        return difference;
    }

    boolean isEmpty() {
        return onlyLeft.isEmpty() && onlyRight.isEmpty();
    }

    private static Deque<List<@Nullable Object>> sorted(List<List<@Nullable Object>> rows, List<Integer> columns) {
        return rows.stream()
                .sorted((one, other) -> compare(one, other, columns, 0))
                .collect(Collectors.toCollection(ArrayDeque::new));
    }

    private static int compare(List<?> one, List<?> other, List<Integer> columns, double tolerance) {
        for (int column : columns) {
            int order = compare(one.get(column), other.get(column), tolerance);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    private static int compare(@Nullable Object one, @Nullable Object other, double tolerance) {
        if (one instanceof BigDecimal exact && other instanceof BigDecimal otherExact) {
            return exact.compareTo(otherExact);
        }
        if (one instanceof Number number && other instanceof Number otherNumber) {
            double a = number.doubleValue();
            double b = otherNumber.doubleValue();
            return Math.abs(a - b) <= tolerance * Math.min(Math.abs(a), Math.abs(b)) && Double.isFinite(a - b)
                    ? 0
                    : Double.compare(a, b);
        }
        int byKind = Integer.compare(kindOf(one), kindOf(other));
        return byKind != 0 ? byKind : String.valueOf(one).compareTo(String.valueOf(other));
    }

    private static int kindOf(@Nullable Object value) {
        if (value == null) {
            return 0;
        }
        return value instanceof Number ? 1 : 2;
    }
}

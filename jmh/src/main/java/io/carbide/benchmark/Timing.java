package io.carbide.benchmark;

import java.util.List;

/** How long repeated calls took. */
record Timing(Figure median, Figure p99) {
    static List<Figure> medians(List<Timing> timings) {
        return timings.stream().map(Timing::median).toList();
    }

    static List<Figure> p99s(List<Timing> timings) {
        return timings.stream().map(Timing::p99).toList();
    }
}

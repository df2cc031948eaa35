package io.carbide.insight.advice;

import io.carbide.store.table.Column;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * A proposal for one table.
 *
 * @param evidence what history and statistics show; names and figures, and never a value
 * @param statements how many of history's statements it would have helped
 * @param sql one statement, which applies it
 */
record Advice(Kind kind, List<Column> columns, String proposal, String evidence, int statements, String sql) {
    /** The names are public, in lower case. */
    enum Kind {
        BUCKETS,
        SORT_COLUMNS,
        INDEX,
        MAPPING,
        PARTITIONS,
        COMPACTION,
        SUMMARY,
        UNUSED_SUMMARY
    }

    static String text(String format, Object... figures) {
        return String.format(Locale.ROOT, format, figures);
    }

    static String namesOf(List<Column> columns) {
        return columns.stream().map(Column::name).collect(Collectors.joining(", "));
    }
}

package io.carbide.table.ddl;

import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.Layout;
import java.util.List;

/** The property SORT_ORDER, which says how the SORT_COLUMNS order a file's rows. */
final class SortOrderOption {
    static final String KEY = "SORT_ORDER";
    static final String ZORDER = "ZORDER";

    private static final String LINEAR = "LINEAR";
    private static final int MIN_COLUMNS = 2;
    private static final int MAX_COLUMNS = 4;

    private SortOrderOption() {}

    /** @param linear the layout that the other properties give */
    static Layout apply(Layout linear, TableOptions options) {
        String order = options.take(KEY).orElse(LINEAR).strip();
        if (order.equalsIgnoreCase(LINEAR)) {
            return linear;
        }
        if (!order.equalsIgnoreCase(ZORDER)) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error("%s must be %s or %s, not '%s'", KEY, LINEAR, ZORDER, order);
        }
        List<Integer> columns = linear.sortColumns();
        if (columns.size() < MIN_COLUMNS || columns.size() > MAX_COLUMNS) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "%s %s needs %d to %d SORT_COLUMNS, not %d; for a plain sort, set '%1$s'='%s'",
                    KEY, ZORDER, MIN_COLUMNS, MAX_COLUMNS, columns.size(), LINEAR);
        }
        return new Layout(List.of(), linear.bucketColumns(), linear.buckets(), columns);
    }
}

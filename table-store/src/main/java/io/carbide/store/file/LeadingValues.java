package io.carbide.store.file;

import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Suggests, from the bounds of pages, how far from one end of a column's values its first rows lie. A page has a row at its
 * nearer bound, and all its rows up to the other. So on a sort column it is the first page or two of each file.
 */
public final class LeadingValues {
    private record Rows(Key at, int count) {}

    private final Queue<Rows> ahead;
    private final boolean isAscending;
    private long passed;
    private @Nullable Key reached;

    private LeadingValues(List<FileBounds> files, int column, ValueSet allowed, boolean isAscending) {
        this.isAscending = isAscending;
        Comparator<Rows> ascending = Comparator.comparing(Rows::at);
        this.ahead = new PriorityQueue<>(isAscending ? ascending : ascending.reversed());
        for (FileBounds file : files) {
            for (FileBounds.PageBounds page : file.pagesOf(column)) {
                Key min = page.bounds().min();
                Key max = page.bounds().max();
                if (allowed.overlaps(min, max)) {
                    ahead.add(new Rows(isAscending ? min : max, 1));
                    ahead.add(new Rows(isAscending ? max : min, page.rows() - 1));
                }
            }
        }
    }

    public static LeadingValues lowest(List<FileBounds> files, int column, ValueSet allowed) {
        return new LeadingValues(files, column, allowed, true);
    }

    public static LeadingValues highest(List<FileBounds> files, int column, ValueSet allowed) {
        return new LeadingValues(files, column, allowed, false);
    }

    /** A range from the end that should hold so many rows, which is more than at the last call. Empty if it would be all. */
    public Optional<ValueSet> holding(long rows) {
        while (passed < rows && !ahead.isEmpty()) {
            Rows next = ahead.remove();
            passed += next.count();
            reached = next.at();
        }
        if (reached == null || ahead.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(isAscending ? ValueSet.range(null, reached.next()) : ValueSet.range(reached, null));
    }
}

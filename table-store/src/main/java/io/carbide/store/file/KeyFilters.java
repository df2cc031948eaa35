package io.carbide.store.file;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Marks;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A server's key filters. One is begun only while there is room, so they do not displace each other in turn. */
final class KeyFilters {
    private static final int ENTRY_BYTES = 250;
    private static final Duration UNUSED = Duration.ofHours(6);

    private record Name(DataFile file, int column) {}

    private final Cache<Name, KeyFilter> filters;

    KeyFilters(long bytes) {
        filters = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(bytes)
                .expireAfterAccess(UNUSED)
                .<Name, KeyFilter>weigher((name, filter) -> ENTRY_BYTES + filter.weight())
                .<Name, KeyFilter>removalListener((name, filter, cause) -> {
                    if (filter != null) {
                        filter.drop();
                    }
                })
                .build();
    }

    @Nullable
    KeyFilter find(DataFile file, int column) {
        return filters.getIfPresent(new Name(file, column));
    }

    /** Notes that a file was read in vain for some keys of a column, and gives how many rows that added to its filter. */
    long miss(DataFile file, Column column, boolean mayBuild, FileCache cache) {
        Name name = new Name(file.withMarks(Marks.NONE), column.id());
        KeyFilter filter = filters.get(name, absent -> new KeyFilter());
        if (!filter.isDueAfterMiss(file) || !mayBuild || !hasRoomFor(filter.bytesNeeded(file))) {
            return 0;
        }
        long rows = filter.buildFurther(file, column, cache);
        // Has it weighed again.
        if (!filters.asMap().replace(name, filter, filter)) {
            filter.drop();
        }
        return rows;
    }

    private boolean hasRoomFor(long bytes) {
        Policy.Eviction<Name, KeyFilter> limit = filters.policy().eviction().orElseThrow();
        // The rest is for those that only count misses.
        return bytes == 0 || limit.weightedSize().orElseThrow() + bytes <= limit.getMaximum() * 9 / 10;
    }

    void forget(Set<DataFile> files) {
        filters.asMap().keySet().removeIf(name -> files.contains(name.file()));
    }
}

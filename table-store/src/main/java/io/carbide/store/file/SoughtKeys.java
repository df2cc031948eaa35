package io.carbide.store.file;

import io.carbide.state.error.CarbideException;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Index;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.Constraint.Within;
import io.carbide.store.values.Key;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The keys that one scan names of the columns by which a table is looked up. It leaves out the files whose {@link KeyFilter}
 * has none of them, and has filters built for the files that are read in vain.
 */
public final class SoughtKeys {
    private static final Logger LOG = LoggerFactory.getLogger(SoughtKeys.class);

    /** With more, hardly a file would be left out. */
    private static final int MAX_KEYS = 200;

    /** A scan begins no further step of building once it has added so many rows. */
    private static final int ROWS_ADDED_BY_A_SCAN = 100_000;

    /** Some files, with their filters at hand for as long as the cache has those. Safe to share. */
    public static final class Candidates {
        private final DataFile[] files;
        private final Map<Integer, @Nullable KeyFilter[]> filters = new ConcurrentHashMap<>(2);

        public Candidates(List<DataFile> files) {
            this.files = files.toArray(new DataFile[0]);
        }
    }

    private final TableDefinition table;
    private final Constraint constraint;
    private final FileCache cache;
    private final Map<Within, long[]> hashes = new IdentityHashMap<>(2);
    private final Set<Integer> columns = new LinkedHashSet<>(2);
    private long rowsAdded;

    public SoughtKeys(TableDefinition table, Constraint constraint, FileCache cache) {
        this.table = table;
        this.constraint = constraint;
        this.cache = cache;
        collect(constraint);
    }

    private void collect(Constraint part) {
        if (part instanceof Within leaf && !leaf.values().hasNull() && isKey(leaf.column())) {
            List<Key> keys = leaf.values().keys(MAX_KEYS).orElse(null);
            if (keys != null) {
                long[] own = new long[keys.size()];
                Arrays.setAll(own, i -> KeyFilter.hashOf(keys.get(i)));
                hashes.put(leaf, own);
                columns.add(leaf.column());
            }
        }
        part.parts().forEach(this::collect);
    }

    private boolean isKey(int column) {
        return table.layout().sortColumns().indexOf(column) == 0
                || table.layout().zOrderColumns().contains(column)
                || table.hasIndex(Index.Kind.ROWS, column);
    }

    public boolean isEmpty() {
        return hashes.isEmpty();
    }

    /** Those that may have a row which satisfies the constraint, in their order. */
    public List<DataFile> filesAmong(Candidates candidates) {
        BitSet kept = mayHold(constraint, candidates);
        List<DataFile> files = new ArrayList<>(kept.cardinality());
        for (int at = kept.nextSetBit(0); at >= 0; at = kept.nextSetBit(at + 1)) {
            files.add(candidates.files[at]);
        }
        return files;
    }

    private BitSet mayHold(Constraint part, Candidates candidates) {
        long[] sought = part instanceof Within ? hashes.get(part) : null;
        if (sought != null) {
            return mayHoldAny(((Within) part).column(), sought, candidates);
        }
        boolean needsOne = part instanceof Constraint.AnyOf;
        BitSet kept = new BitSet(candidates.files.length);
        kept.set(0, candidates.files.length, !needsOne);
        for (Constraint inner : part.parts()) {
            if (needsOne) {
                kept.or(mayHold(inner, candidates));
            } else {
                kept.and(mayHold(inner, candidates));
            }
        }
        return kept;
    }

    private BitSet mayHoldAny(int column, long[] sought, Candidates candidates) {
        DataFile[] files = candidates.files;
        @Nullable KeyFilter[] filters = candidates.filters.computeIfAbsent(column, id -> new KeyFilter[files.length]);
        long[] bits = new long[sought.length];
        Arrays.setAll(bits, i -> KeyFilter.bitsOf(sought[i]));
        KeyFilters known = cache.keyFilters();
        BitSet kept = new BitSet(files.length);
        for (int at = 0; at < files.length; at++) {
            KeyFilter filter = filters[at];
            if (filter == null || filter.mayHoldAny(sought, bits)) {
                // This finds one that is new or has been made anew, and keeps one that is in use from expiring.
                KeyFilter current = known.find(files[at], column);
                if (current != filter) {
                    filters[at] = current;
                }
                kept.set(at, current == filter || current == null || current.mayHoldAny(sought, bits));
            }
        }
        return kept;
    }

    /** Is told of a part that had no row for the scan. */
    public void missedIn(FilePart part) {
        // A file without checksums may yet be replaced by a sound copy.
        if (!part.file().data().isChecked()) {
            return;
        }
        for (int column : columns) {
            try {
                rowsAdded += cache.keyFilters()
                        .miss(part.file(), table.column(column), rowsAdded < ROWS_ADDED_BY_A_SCAN, cache);
            } catch (CarbideException | UncheckedIOException e) {
                // The scan needs none of those pages. Whoever does will report the damage.
                rowsAdded = ROWS_ADDED_BY_A_SCAN;
                LOG.debug("Cannot build a key filter of {}", part.file(), e);
            }
        }
    }
}

package io.carbide.store.file;

import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.spark.sql.types.DoubleType;

/** What a data file's index and page headers tell of all its rows, without reading one. */
public record FileBounds(DataFile file, FileCache cache) {
    private static final Key NULL_TEXT = new Key.Text(CarbonValues.NULL_MARKER.getBytes());

    /** One page's bounds on a column. */
    public record PageBounds(MinMax bounds, int rows) {}

    private record NullsOf(int column) {}

    /** Bounds on a column's values, which may be loose if it has NULLs. Empty if the index gives none. */
    public Optional<MinMax> of(int column) {
        FileIndex index = FileIndex.of(file, cache);
        int position = index.positionOf(column);
        MinMax all = null;
        for (int blocklet = 0; position >= 0 && blocklet < index.blockletCount(); blocklet++) {
            MinMax next = index.blocklet(blocklet).bounds()[position];
            if (next == null) {
                return Optional.empty();
            }
            all = all == null
                    ? next
                    : new MinMax(ObjectUtils.min(all.min(), next.min()), ObjectUtils.max(all.max(), next.max()));
        }
        return Optional.ofNullable(all);
    }

    /** The least and the greatest value of a column that has no NULL. The index does not tell the zeros of a double apart. */
    public Optional<MinMax> exactly(Column column) {
        return column.type() instanceof DoubleType
                ? Optional.empty()
                : of(column.id()).filter(bounds -> !mayHoldNull(column.id()));
    }

    public boolean mayHoldNull(int column) {
        FileIndex index = FileIndex.of(file, cache);
        int position = index.positionOf(column);
        if (position < 0) {
            return true;
        }
        return switch (index.column(position).getData_type()) {
            case STRING, VARCHAR ->
                of(column)
                        .map(bounds -> bounds.min().compareTo(NULL_TEXT) <= 0 && NULL_TEXT.compareTo(bounds.max()) <= 0)
                        .orElse(true);
            case DATE ->
                of(column)
                        .map(bounds -> ((Key.Whole) bounds.min()).value() < Domain.FIRST_DAY)
                        .orElse(true);
            default -> marksNulls(column);
        };
    }

    private boolean marksNulls(int column) {
        try {
            return cache.metadata(
                    file,
                    new NullsOf(column),
                    Boolean.class,
                    () -> chunksOf(column).stream().anyMatch(ColumnChunk::marksNulls),
                    flag -> 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** One for each blocklet, or none if the file is older than the column. */
    private List<ColumnChunk> chunksOf(int column) {
        FileIndex index = FileIndex.of(file, cache);
        List<ColumnChunk> chunks = new ArrayList<>();
        if (index.positionOf(column) >= 0) {
            for (FilePart part : index.partsMatching(file, Constraint.TRUE)) {
                try (PartReader reader = new PartReader(part, List.of(), cache, PartReader.Keeps.NOTHING)) {
                    chunks.add(reader.chunk(index.positionOf(column)));
                }
            }
        }
        return chunks;
    }

    /** Leaves out the pages that have none. */
    public List<PageBounds> pagesOf(int column) {
        FileIndex index = FileIndex.of(file, cache);
        List<ColumnChunk> chunks = chunksOf(column);
        List<PageBounds> pages = new ArrayList<>();
        for (int blocklet = 0; blocklet < chunks.size(); blocklet++) {
            int[] rows = index.blocklet(blocklet).info().getNumberOfRowsPerPage();
            for (int page = 0; page < rows.length; page++) {
                MinMax bounds = chunks.get(blocklet).boundsOf(page);
                if (bounds != null && bounds.min().compareTo(bounds.max()) <= 0) {
                    pages.add(new PageBounds(bounds, rows[page]));
                }
            }
        }
        return pages;
    }

    /** Whether most pages begin where the one before has ended, be it by a sort column or by the order of arrival. A hint only. */
    public boolean isInOrderOf(int column) {
        List<PageBounds> pages = pagesOf(column);
        long overlaps = IntStream.range(1, pages.size())
                .filter(page -> pages.get(page)
                                .bounds()
                                .min()
                                .compareTo(pages.get(page - 1).bounds().max())
                        < 0)
                .count();
        return overlaps < pages.size() / 10;
    }

    /** Whether every row is known to satisfy the constraint. */
    public boolean allSatisfy(Constraint constraint) {
        return constraint.mayHold(this::allAreWithin, word -> false);
    }

    /** The constraint without what every row is known to satisfy. */
    public Constraint simplify(Constraint constraint) {
        return constraint.replaceLeaves(leaf -> allAreWithin(leaf) ? Constraint.TRUE : leaf, word -> word);
    }

    private boolean allAreWithin(Constraint.Within leaf) {
        ValueSet values = leaf.values();
        return of(leaf.column())
                        .map(bounds -> values.encloses(bounds.min(), bounds.max()))
                        .orElseGet(() -> values.withoutNull().equals(ValueSet.NOT_NULL))
                && (values.hasNull() || !mayHoldNull(leaf.column()));
    }
}

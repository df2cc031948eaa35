package io.carbide.store.file;

import io.carbide.store.table.Column;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** One page of each of some columns: read from a file, or gathered from rows on their way into one. */
public final class PageBatch implements Batch {
    private static final int MAX_GATHERED_ROWS = 1024;
    private static final int MAX_GATHERED_BYTES = 4 << 20;

    private final PageValues[] columns;
    private final Selection selected = new Selection();
    private final ColumnarBatch vectors;
    private int gatheredRows;
    private long gatheredBytes;

    PageBatch(List<PageValues> columns) {
        this.columns = columns.toArray(PageValues[]::new);
        this.vectors = new ColumnarBatch(
                columns.stream().map(page -> new PageVector(page, selected)).toArray(ColumnVector[]::new));
    }

    public static PageBatch forGathering(List<Column> columns) {
        return new PageBatch(columns.stream().map(PageValues::new).toList());
    }

    /** @param positions where the row has each of this batch's columns */
    public void gather(InternalRow row, int[] positions) {
        for (int i = 0; i < columns.length; i++) {
            if (gatheredRows == 0) {
                columns[i].prepare(MAX_GATHERED_ROWS, null);
            }
            gatheredBytes += columns[i].put(gatheredRows, row, positions[i]);
        }
        gatheredRows++;
    }

    public boolean isFull() {
        return gatheredRows == MAX_GATHERED_ROWS || gatheredBytes >= MAX_GATHERED_BYTES;
    }

    /** Selects the rows gathered so far. They stay until the next is gathered. */
    public void selectGathered() {
        selected.setRange(0, gatheredRows);
        vectors.setNumRows(gatheredRows);
        gatheredRows = 0;
        gatheredBytes = 0;
    }

    ColumnarBatch vectors() {
        return vectors;
    }

    @Override
    public Selection selection() {
        return selected;
    }

    @Override
    public @Nullable Codes codesOf(int column) {
        PageValues page = columns[column];
        return page.isNumbered() ? new Codes(page.numbers, page.nulls, page.dictionary) : null;
    }

    @Override
    public InternalRow row(int selected) {
        return vectors.getRow(selected);
    }
}

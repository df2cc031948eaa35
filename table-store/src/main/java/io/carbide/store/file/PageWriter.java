package io.carbide.store.file;

import static java.util.Objects.requireNonNull;

import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.carbondata.core.datastore.TableSpec;
import org.apache.carbondata.core.datastore.page.EncodedTablePage;
import org.apache.carbondata.core.datastore.page.encoding.EncodedColumnPage;
import org.apache.carbondata.core.localdictionary.generator.LocalDictionaryGenerator;
import org.apache.carbondata.processing.store.CarbonFactDataHandlerModel;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StringType;

/** Gathers rows into a page for each column. */
final class PageWriter {
    private static final long PAGE_BYTES = 4L << 20;

    /** In the order of the file: dimensions, then measures. */
    private final ColumnWriter[] columns;

    /** The same with the dates first, which decides the column that is named if a row has several bad values. */
    private final ColumnWriter[] filled;

    private final int dimensions;
    private int rows;
    private long bytes;

    PageWriter(TableDefinition table, CarbonFactDataHandlerModel model) {
        TableSpec specs = model.getTableSpec();
        List<Column> stored = CarbonSchema.inFileOrder(table);
        dimensions = specs.getNumDimensions();
        columns = new ColumnWriter[stored.size()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = writerOf(
                    stored.get(i),
                    table.positionOf(stored.get(i).id()),
                    i < dimensions ? specs.getDimensionSpec(i) : specs.getMeasureSpec(i - dimensions),
                    model);
        }
        filled = Arrays.stream(columns)
                .sorted(Comparator.comparing(column -> !(column instanceof DateWriter)))
                .toArray(ColumnWriter[]::new);
    }

    private static ColumnWriter writerOf(
            Column column, int position, TableSpec.ColumnSpec spec, CarbonFactDataHandlerModel model) {
        if (column.type() instanceof DateType) {
            return new DateWriter(column, position, spec);
        }
        LocalDictionaryGenerator words = model.getColumnLocalDictGenMap().get(spec.getFieldName());
        if (column.type() instanceof StringType && !column.isStoredAsLongText()) {
            return new TextWriter(column, position, spec, requireNonNull(words));
        }
        return NumberWriter.takes(column)
                ? new NumberWriter(column, position, spec)
                : new ObjectWriter(column, position, spec, words);
    }

    /** @param row starts with the table's columns, in their stored types */
    void add(InternalRow row) {
        for (ColumnWriter column : filled) {
            bytes += Long.BYTES + column.put(rows, row);
        }
        rows++;
    }

    boolean isFull() {
        return rows == DataFileWriter.PAGE_ROWS || bytes >= PAGE_BYTES;
    }

    /** Ends the page, and begins another. */
    EncodedTablePage encode() throws IOException {
        EncodedColumnPage[] pages = new EncodedColumnPage[columns.length];
        for (int i = 0; i < pages.length; i++) {
            pages[i] = columns[i].encode(rows);
        }
        EncodedTablePage encoded = EncodedTablePage.newInstance(
                rows, Arrays.copyOf(pages, dimensions), Arrays.copyOfRange(pages, dimensions, pages.length));
        rows = 0;
        bytes = 0;
        return encoded;
    }
}

package io.carbide.store.file;

import io.carbide.store.table.Column;
import java.io.IOException;
import org.apache.carbondata.core.datastore.TableSpec;
import org.apache.carbondata.core.datastore.page.ColumnPage;
import org.apache.carbondata.core.datastore.page.encoding.DefaultEncodingFactory;
import org.apache.carbondata.core.datastore.page.encoding.EncodedColumnPage;
import org.apache.spark.sql.catalyst.InternalRow;

/** Gathers one column's values for a page, and has CarbonData encode them. It refuses what {@link CarbonValues} refuses. */
abstract class ColumnWriter {
    final Column column;
    /** The column's position in a row. */
    final int position;

    final TableSpec.ColumnSpec spec;

    ColumnWriter(Column column, int position, TableSpec.ColumnSpec spec) {
        this.column = column;
        this.position = position;
        this.spec = spec;
    }

    /** Takes the value for a row of the page, and tells how many bytes of text that added. Rows come in order. */
    abstract int put(int row, InternalRow source);

    /** The values that have been put, with their bounds. The next value begins another page. */
    abstract ColumnPage toPage(int rows);

    final EncodedColumnPage encode(int rows) throws IOException {
        ColumnPage page = toPage(rows);
        try {
            return DefaultEncodingFactory.getInstance()
                    .createEncoder(spec, page)
                    .encode(page);
        } finally {
            page.freeMemory();
        }
    }
}

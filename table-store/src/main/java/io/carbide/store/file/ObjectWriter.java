package io.carbide.store.file;

import io.carbide.store.table.Column;
import org.apache.carbondata.core.datastore.TableSpec;
import org.apache.carbondata.core.datastore.page.ColumnPage;
import org.apache.carbondata.core.datastore.page.encoding.ColumnPageEncoderMeta;
import org.apache.carbondata.core.datastore.page.statistics.PrimitivePageStatsCollector;
import org.apache.carbondata.core.datastore.page.statistics.StringStatsCollector;
import org.apache.carbondata.core.localdictionary.generator.LocalDictionaryGenerator;
import org.apache.carbondata.core.metadata.datatype.DataType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** A column whose values CarbonData's page takes as objects: booleans, doubles, wide decimals and long text. */
final class ObjectWriter extends ColumnWriter {
    private final @Nullable Object[] values = new Object[DataFileWriter.PAGE_ROWS];
    private final @Nullable LocalDictionaryGenerator words;

    ObjectWriter(Column column, int position, TableSpec.ColumnSpec spec, @Nullable LocalDictionaryGenerator words) {
        super(column, position, spec);
        this.words = words;
    }

    @Override
    int put(int row, InternalRow source) {
        values[row] = CarbonValues.other(column, source.get(position, column.storedType()));
        return values[row] instanceof byte[] text ? text.length : 0;
    }

    @Override
    ColumnPage toPage(int rows) {
        DataType type = spec.getSchemaDataType();
        ColumnPageEncoderMeta meta = new ColumnPageEncoderMeta(spec, type, DataFileWriter.COMPRESSOR);
        ColumnPage page =
                words == null ? ColumnPage.newPage(meta, rows) : ColumnPage.newLocalDictPage(meta, rows, words, false);
        page.setStatsCollector(
                column.isStoredAsLongText()
                        ? StringStatsCollector.newInstance()
                        : PrimitivePageStatsCollector.newInstance(type));
        for (int row = 0; row < rows; row++) {
            page.putData(row, values[row]);
            values[row] = null;
        }
        return page;
    }
}

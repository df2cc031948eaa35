package io.carbide.store.file;

import com.google.common.primitives.Ints;
import io.carbide.store.table.Column;
import java.nio.ByteBuffer;
import org.apache.carbondata.core.datastore.TableSpec;
import org.apache.carbondata.core.datastore.page.ColumnPage;
import org.apache.carbondata.core.datastore.page.statistics.KeyPageStatsCollector;
import org.apache.carbondata.core.metadata.datatype.DataTypes;
import org.apache.spark.sql.catalyst.InternalRow;

/** A column of dates, each of which CarbonData stores as a positive code of four bytes. */
final class DateWriter extends ColumnWriter {
    private final int[] days = new int[DataFileWriter.PAGE_ROWS];
    private final ColumnPage blank;

    DateWriter(Column column, int position, TableSpec.ColumnSpec spec) {
        super(column, position, spec);
        blank = FilledPage.blank(spec, DataTypes.BYTE_ARRAY);
    }

    @Override
    int put(int row, InternalRow source) {
        days[row] =
                source.isNullAt(position) ? CarbonValues.NULL_DATE : CarbonValues.date(column, source.getInt(position));
        return 0;
    }

    @Override
    ColumnPage toPage(int rows) {
        ByteBuffer codes = ByteBuffer.allocate(rows * Integer.BYTES);
        int least = Integer.MAX_VALUE;
        int greatest = 0;
        for (int row = 0; row < rows; row++) {
            codes.putInt(days[row]);
            least = Math.min(least, days[row]);
            greatest = Math.max(greatest, days[row]);
        }
        KeyPageStatsCollector bounds = KeyPageStatsCollector.newInstance(DataTypes.BYTE_ARRAY);
        bounds.update(Ints.toByteArray(least));
        bounds.update(Ints.toByteArray(greatest));
        return new CodePage(blank, rows, new byte[][] {codes.array()}, null, bounds);
    }
}

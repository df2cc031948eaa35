package io.carbide.ingest.carbon;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.ingest.value.Field;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.apache.carbondata.core.metadata.datatype.DataType;
import org.apache.carbondata.core.metadata.datatype.DataTypes;
import org.apache.carbondata.core.metadata.schema.table.column.ColumnSchema;
import org.junit.jupiter.api.Test;

class StockValuesTest {
    private static final StockValues OF_SPARK_2 = new StockValues(true);

    private final Field field = new Field();

    private String flawOf(Object value, DataType type, StockValues values) throws IOException {
        ColumnSchema schema = new ColumnSchema();
        schema.setColumnName("c");
        schema.setDataType(type);
        StockColumn column = StockColumn.treesOf(List.of(schema)).get(0);
        return values.write(value, column, column, field);
    }

    @Test
    void refusesOnlyTheTimesThatTheOlderCalendarCountsOtherwise() throws IOException {
        int day = (int) LocalDate.of(1582, 10, 15).toEpochDay();
        long micros = Instant.parse("1900-01-01T00:00:00Z").toEpochMilli() * 1000;

        assertThat(flawOf(day, DataTypes.DATE, OF_SPARK_2)).isNull();
        assertThat(field).hasToString("1582-10-15");
        assertThat(flawOf(micros, DataTypes.TIMESTAMP, OF_SPARK_2)).isNull();
        assertThat(flawOf(day - 1, DataTypes.DATE, OF_SPARK_2)).contains("1582-10-14", "before CarbonData 2.2");
        assertThat(flawOf(micros - 1000, DataTypes.TIMESTAMP, OF_SPARK_2)).contains("1899-12-31T23:59:59.999Z");
        assertThat(flawOf(day - 1, DataTypes.DATE, new StockValues(false))).isNull();
    }
}

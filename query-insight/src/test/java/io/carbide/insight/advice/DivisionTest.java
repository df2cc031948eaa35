package io.carbide.insight.advice;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.partition.scheme.Level;
import io.carbide.stats.sketch.ColumnStatistics;
import io.carbide.store.table.Column;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DivisionTest {
    private static final Column DAY = Column.of(1, "day", DataTypes.DateType);
    private static final Column CELL = Column.of(2, "cell", DataTypes.IntegerType);

    /** A year of days, and a stray one at each end. */
    private static final ColumnStatistics YEAR = new ColumnStatistics(
            DAY.domain(),
            1000,
            0,
            367,
            0,
            Stream.of(-700_000, 0, 180, 364, 2_000_000).<Key>map(Key.Whole::new).toList());

    @ParameterizedTest
    @CsvSource({
        "1, 2000, 1 day",
        "1, 200, 1 week",
        "1, 20, 1 month",
        "10, 2000, 1 week",
        "28, 2000, 1 month",
        "0, 2000, 1 day"
    })
    void anIntervalFitsTheFiltersAndTheSizeOfTheTable(long daysAskedFor, long most, String interval) {
        assertThat(Division.byTime(DAY, YEAR, daysAskedFor * Domain.MILLIS_PER_DAY, most)
                        .orElseThrow()
                        .properties())
                .isEqualTo(Map.of("PARTITION_INTERVAL", interval));
    }

    @ParameterizedTest
    @CsvSource({"16, 200, FIRST,", "16, 8, FIRST, 8", "16, 200, SECOND, 16", "5000, 200, FIRST, 64"})
    void fewValuesGetAPartitionEachAndManyAHash(long distinct, long most, Level level, String hashed) {
        ColumnStatistics known = new ColumnStatistics(CELL.domain(), 1000, 0, distinct, 0, List.of());
        assertThat(Division.byValue(CELL, known, level, most).properties().get("NUM_PARTITIONS"))
                .isEqualTo(hashed);
    }
}

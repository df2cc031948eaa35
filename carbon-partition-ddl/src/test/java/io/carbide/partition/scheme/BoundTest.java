package io.carbide.partition.scheme;

import static io.carbide.partition.scheme.Schemes.assertRefused;
import static io.carbide.partition.scheme.Schemes.column;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.store.values.Key;
import java.math.BigInteger;
import java.time.ZoneId;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.junit.jupiter.api.Test;

class BoundTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    private static Key read(String text, DataType type) {
        return Bound.parse(text, column(type), BERLIN).key(column(type).domain());
    }

    private static void assertNotValues(DataType type, String name, String... texts) {
        for (String text : texts) {
            assertRefused(() -> read(text, type), "'" + text + "' is not a value of column c, which is " + name);
        }
    }

    @Test
    void readsAValueAsItsColumnDoes() {
        assertThat(read("1970-1-3", DataTypes.DateType)).isEqualTo(new Key.Whole(2));
        assertThat(read("1970-01-01 01:00:00.005", DataTypes.TimestampType)).isEqualTo(new Key.Whole(5));
        assertThat(read("-1.500", new DecimalType(5, 2))).isEqualTo(new Key.Whole(-150));
        assertThat(read("1e20", new DecimalType(38, 1))).isEqualTo(new Key.Wide(BigInteger.TEN.pow(21)));
        assertThat(read("é", DataTypes.StringType)).isEqualTo(new Key.Text(new byte[] {(byte) 0xC3, (byte) 0xA9}));
    }

    @Test
    void refusesWhatItWouldHaveToRoundOrGuess() {
        assertNotValues(DataTypes.IntegerType, "INT", "ten", "1.5", "2147483648");
        assertNotValues(new DecimalType(5, 2), "DECIMAL(5,2)", "ten", "1.005", "1000");
        assertNotValues(DataTypes.DateType, "DATE", "2025", "2025-02-29", "2025-01-01 10:00:00", "0000-12-31");
        assertNotValues(DataTypes.TimestampType, "TIMESTAMP", "10:00:00", "2025-01-01 00:00:00.0005");
    }
}

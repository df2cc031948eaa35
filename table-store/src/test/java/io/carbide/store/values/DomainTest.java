package io.carbide.store.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;

class DomainTest {
    private static final Domain DOUBLES = new Domain(DataTypes.DoubleType);
    private static final Domain TIMESTAMPS = new Domain(DataTypes.TimestampType, false);

    private static void assertSpans(DataType type, long first, long last) {
        assertThat(new Domain(type).first()).isEqualTo(new Key.Whole(first));
        assertThat(new Domain(type).last()).isEqualTo(new Key.Whole(last));
    }

    private static void assertKeptInOrder(DataType type, Object... ascending) {
        Domain domain = new Domain(type);
        List<Key> keys = Stream.of(ascending).map(domain::keyOf).toList();
        assertThat(keys).isSorted().doesNotHaveDuplicates();
        assertThat(keys).map(domain::valueOf).containsExactly(ascending);
    }

    private static ValueSet below(long key) {
        return ValueSet.range(null, new Key.Whole(key));
    }

    @Test
    void spansWhatItsTypeCanStore() {
        assertSpans(DataTypes.BooleanType, 0, 1);
        assertSpans(DataTypes.ShortType, Short.MIN_VALUE, Short.MAX_VALUE);
        assertSpans(DataTypes.IntegerType, Integer.MIN_VALUE, Integer.MAX_VALUE);
        assertSpans(DataTypes.LongType, Long.MIN_VALUE, Long.MAX_VALUE);
        assertSpans(new DecimalType(5, 2), -99_999, 99_999);
        assertSpans(DataTypes.DateType, -719_162, 2_932_896);
        long first = Instant.parse("0001-01-01T00:00:00Z").toEpochMilli();
        long last = Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();
        assertThat(List.of(TIMESTAMPS.first(), TIMESTAMPS.last()))
                .containsExactly(new Key.Whole(first), new Key.Whole(last));
        assertSpans(DataTypes.TimestampType, first * 1000, last * 1000 + 999);
    }

    @Test
    void allValuesIncludeTheLastAndNull() {
        assertThat(new Domain(DataTypes.ShortType).all())
                .isEqualTo(ValueSet.range(new Key.Whole(-32_768), new Key.Whole(32_768))
                        .withNull());
        assertThat(new Domain(DataTypes.StringType).all())
                .isEqualTo(ValueSet.range(new Key.Text(new byte[0]), null).withNull());
    }

    @Test
    void keysKeepTheOrderOfValuesAndGiveThemBack() {
        assertKeptInOrder(DataTypes.BooleanType, false, true);
        assertKeptInOrder(DataTypes.ShortType, Short.MIN_VALUE, (short) 0, Short.MAX_VALUE);
        assertKeptInOrder(DataTypes.DateType, -1, 0, 20_000);
        assertKeptInOrder(DataTypes.LongType, Long.MIN_VALUE, 0L, Long.MAX_VALUE);
        assertKeptInOrder(DataTypes.TimestampType, -1000L, 0L, 1000L);
        assertKeptInOrder(new DecimalType(5, 2), Decimal.apply("-0.01"), Decimal.apply("1.5"), Decimal.apply("2"));
        assertKeptInOrder(new DecimalType(38, 2), Decimal.apply("-0.01"), Decimal.apply("9".repeat(36)));
        assertKeptInOrder(DataTypes.StringType, UTF8String.fromString("z"), UTF8String.fromString("é"));
        assertKeptInOrder(
                DataTypes.DoubleType,
                Double.NEGATIVE_INFINITY,
                -1.5,
                -Double.MIN_VALUE,
                0.0,
                1.5,
                Double.POSITIVE_INFINITY,
                Double.NaN);
    }

    @Test
    void bothZerosAreOneKeyAndSoAreAllNaNs() {
        assertThat(DOUBLES.keyOf(-0.0))
                .isEqualTo(DOUBLES.keyOf(0.0))
                .isEqualTo(DOUBLES.keyOf(-Double.MIN_VALUE).next());
        assertThat(DOUBLES.keyOf(Double.longBitsToDouble(-1)))
                .isEqualTo(DOUBLES.keyOf(Double.NaN))
                .isEqualTo(DOUBLES.last());
    }

    @Test
    void decimalsAreWideFromNineteenDigits() {
        assertThat(new Domain(new DecimalType(18, 2)).keyOf(BigDecimal.ONE)).isEqualTo(new Key.Whole(100));
        assertThat(new Domain(new DecimalType(19, 2)).keyOf(BigDecimal.ONE))
                .isEqualTo(new Key.Wide(BigInteger.valueOf(100)));
    }

    @Test
    void aTimestampBetweenMillisecondsEqualsNoStoredOne() {
        assertThat(TIMESTAMPS.equalTo(2_000L)).isEqualTo(ValueSet.of(new Key.Whole(2)));
        assertThat(TIMESTAMPS.equalTo(2_001L)).isEqualTo(ValueSet.NONE);
        assertThat(TIMESTAMPS.lessThan(2_000L)).isEqualTo(below(2));
        assertThat(TIMESTAMPS.lessThan(2_001L)).isEqualTo(below(3));
        assertThat(TIMESTAMPS.atMost(2_000L)).isEqualTo(below(3));
        assertThat(TIMESTAMPS.atMost(-1L)).isEqualTo(below(0));
    }

    @Test
    void everyLongIsAtMostTheGreatest() {
        assertThat(new Domain(DataTypes.LongType).atMost(Long.MAX_VALUE)).isEqualTo(ValueSet.NOT_NULL);
    }

    @Test
    void aKeyDoesNotChangeWithTheBufferThatItWasReadFrom() {
        byte[] buffer = {'a'};
        Key key = new Domain(DataTypes.StringType).keyOf(UTF8String.fromBytes(buffer));
        buffer[0] = 'b';
        assertThat(key).hasToString("a");
    }
}

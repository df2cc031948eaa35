package io.carbide.store.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.catalyst.Expressions;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.DateFormatClass;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.Option;

/** Compares preimages and images with plain evaluation, at the times where zones behave worst. */
class MonotonicFunctionTest {
    private static final Domain TIME = new Domain(DataTypes.TimestampType, false);
    private static final Expression COLUMN = new BoundReference(0, DataTypes.TimestampType, true);

    private static List<Expression> functions(String zone) {
        Option<String> id = Option.apply(zone);
        Expression day = new Cast(COLUMN, DataTypes.DateType, id);
        return List.of(
                day,
                new org.apache.spark.sql.catalyst.expressions.Year(day),
                new Cast(COLUMN, DataTypes.StringType, id),
                new TruncTimestamp(Expressions.literalOf("hour"), COLUMN, id),
                new TruncTimestamp(Expressions.literalOf("day"), COLUMN, id),
                new DateFormatClass(COLUMN, Expressions.literalOf("yyyy-MM-dd HH:mm"), id),
                new Cast(
                        new DateFormatClass(COLUMN, Expressions.literalOf("yyyyMMdd"), id), DataTypes.IntegerType, id));
    }

    @ParameterizedTest
    @CsvSource({
        "Europe/Berlin, 2025-10-26T01:00:00Z",
        "Europe/Berlin, 2025-03-30T01:00:00Z",
        // Clocks went back from 00:01 to 23:01 of the day before.
        "America/St_Johns, 2010-11-07T02:31:00Z",
        "America/Sao_Paulo, 2018-02-18T02:00:00Z",
        "Australia/Lord_Howe, 2025-04-05T15:00:00Z",
        // The local year reaches five digits.
        "Pacific/Kiritimati, 9999-12-31T10:00:00Z"
    })
    void neverLosesAValue(String zone, Instant around) {
        neverLosesAValue(zone, around, TIME);
        neverLosesAValue(zone, around, new Domain(DataTypes.TimestampType));
    }

    private static void neverLosesAValue(String zone, Instant around, Domain column) {
        List<Key> times = LongStream.rangeClosed(-18, 18)
                .flatMap(step -> LongStream.of(-1, 0)
                        .map(offset -> (around.toEpochMilli() + step * 300_000) * column.keysPerMilli() + offset))
                .<Key>mapToObj(Key.Whole::new)
                .toList();
        for (Expression expression : functions(zone)) {
            Domain results = new Domain(expression.dataType());
            MonotonicFunction function =
                    MonotonicFunction.between(expression, column, results).orElseThrow();
            List<Key> values = times.stream()
                    .map(time -> results.keyOf(expression.eval(Expressions.row(column.valueOf(time)))))
                    .toList();
            for (int i = 0; i < times.size(); i++) {
                Key value = values.get(i);
                for (ValueSet wanted :
                        List.of(ValueSet.of(value), ValueSet.range(value, null), ValueSet.range(null, value))) {
                    ValueSet preimage = function.preimage(wanted);
                    IntStream.range(0, times.size())
                            .filter(j -> wanted.contains(values.get(j)))
                            .forEach(j -> assertThat(preimage.contains(times.get(j)))
                                    .as("%s gives %s at %s", expression, wanted, times.get(j))
                                    .isTrue());
                }
                for (int length : List.of(1, 5, 30)) {
                    int end = Math.min(times.size(), i + length);
                    ValueSet image = function.image(
                            ValueSet.range(times.get(i), times.get(end - 1).next()));
                    assertThat(values.subList(i, end))
                            .as("%s from %s", expression, times.get(i))
                            .allMatch(image::contains);
                }
            }
        }
    }

    @Test
    void aDayIsExactlyItsHoursAlsoWhenItHasTwentyFive() {
        ValueSet day = new Domain(DataTypes.DateType)
                .equalTo((int) LocalDate.of(2025, 10, 26).toEpochDay());
        MonotonicFunction toDate =
                MonotonicFunction.of(functions("Europe/Berlin").get(0)).orElseThrow();
        assertThat(TIME.keysAmong(toDate.preimage(day)))
                .isEqualTo(ValueSet.range(
                        new Key.Whole(Instant.parse("2025-10-25T22:00:00Z").toEpochMilli()),
                        new Key.Whole(Instant.parse("2025-10-26T23:00:00Z").toEpochMilli())));
        assertThat(toDate.image(toDate.preimage(day))).isEqualTo(day);
    }

    @Test
    void declinesWhatKeepsNoOrder() {
        Option<String> utc = Option.apply("UTC");
        Expression number = new BoundReference(0, DataTypes.LongType, true);
        assertThat(List.<Expression>of(
                        new DateFormatClass(COLUMN, Expressions.literalOf("yyyy-dd"), utc),
                        new TruncTimestamp(Expressions.literalOf("fortnight"), COLUMN, utc),
                        new Cast(
                                new TruncTimestamp(Expressions.literalOf("day"), COLUMN, utc),
                                DataTypes.DateType,
                                Option.apply("Asia/Tokyo")),
                        new Cast(number, DataTypes.IntegerType, utc),
                        new Cast(number, DataTypes.StringType, utc),
                        new IntegralDivide(number, Expressions.literalOf(-2L))))
                .allMatch(expression -> MonotonicFunction.of(expression).isEmpty());
    }
}

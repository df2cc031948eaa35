package io.carbide.store.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import java.time.LocalDate;
import java.util.List;
import java.util.OptionalInt;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

class CalendarPartsTest {
    private static final Expression DAY = new BoundReference(0, DataTypes.DateType, true);
    private static final Expression OTHER_DAY = new BoundReference(1, DataTypes.DateType, true);
    private static final Expression IN_2024 = is(new Year(DAY), 2024);

    private static Expression is(Expression part, int value) {
        return new EqualTo(part, Expressions.literalOf(value));
    }

    private static Constraint impliedBy(Expression condition) {
        return new Constraints(
                        node -> node instanceof BoundReference column
                                ? OptionalInt.of(column.ordinal())
                                : OptionalInt.empty(),
                        column -> new Domain(DataTypes.DateType))
                .impliedBy(condition);
    }

    private static Constraint impliedByAll(Expression... conditions) {
        return impliedBy(Expressions.and(List.of(conditions)));
    }

    private static Key key(String day) {
        return new Key.Whole(LocalDate.parse(day).toEpochDay());
    }

    private static Constraint days(String first, String end) {
        return Constraint.within(0, ValueSet.range(key(first), key(end)));
    }

    @Test
    void aPartNarrowsItsYear() {
        Expression february = is(new Month(DAY), 2);
        assertThat(impliedByAll(february, IN_2024)).isEqualTo(days("2024-02-01", "2024-03-01"));
        assertThat(impliedByAll(IN_2024, february, is(new DayOfMonth(DAY), 29)))
                .isEqualTo(days("2024-02-29", "2024-03-01"));
        assertThat(impliedByAll(IN_2024, new Not(is(new Month(DAY), 12)))).isEqualTo(days("2024-01-01", "2024-12-01"));
        assertThat(impliedByAll(IN_2024, february, is(new DayOfMonth(DAY), 30))).isEqualTo(Constraint.FALSE);
    }

    @Test
    void aNullAmongTheMonthsMatchesNone() {
        Expression months = new In(
                new Month(DAY),
                Scala.seq(List.of(Expressions.literalOf(1), Expressions.literal(null, DataTypes.IntegerType))));
        assertThat(impliedByAll(IN_2024, months)).isEqualTo(days("2024-01-01", "2024-02-01"));
    }

    @Test
    void declinesAnotherDateAnOpenRangeOfYearsAndANegation() {
        Expression march = is(new Month(DAY), 3);
        Expression later = new GreaterThan(new Year(DAY), Expressions.literalOf(2024));
        assertThat(impliedByAll(IN_2024, is(new Month(OTHER_DAY), 3))).isEqualTo(days("2024-01-01", "2025-01-01"));
        assertThat(impliedByAll(later, march)).isEqualTo(impliedBy(later));
        assertThat(impliedBy(new Not(Expressions.and(List.of(IN_2024, march))))).isEqualTo(Constraint.TRUE);
    }
}

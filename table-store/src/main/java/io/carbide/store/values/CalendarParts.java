package io.carbide.store.values;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetDateField;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.types.DataTypes;

/**
 * Reads a month or a day together with its year, by trying the conditions on each day of that year.
 *
 * <pre>
 * year(d) = 2024 AND month(d) = 3   rules out the other months of 2024
 * </pre>
 *
 * @param date the expression whose parts are compared
 * @param ruledOut days on which one of the conditions is not TRUE
 */
record CalendarParts(Expression date, ValueSet ruledOut) {
    private static final int MAX_DAYS = 3 * 366;
    private static final Domain DATES = new Domain(DataTypes.DateType);
    private static final List<Class<?>> CANNOT_FAIL =
            List.of(And.class, Or.class, Not.class, BinaryComparison.class, In.class, InSet.class, GetDateField.class);

    /** @param conditions all must hold */
    static List<CalendarParts> in(List<Expression> conditions) {
        return conditions.stream()
                .flatMap(condition -> Plans.find(condition, Year.class).stream())
                .map(Year::child)
                .distinct()
                .flatMap(date -> of(date, conditions).stream())
                .toList();
    }

    private static Optional<CalendarParts> of(Expression date, List<Expression> conditions) {
        Attribute day = Expressions.attribute("day", DataTypes.DateType);
        List<Expression> tests = conditions.stream()
                .map(condition -> Plans.transformDown(condition, node -> node.equals(date) ? day : node))
                .filter(test -> dependsOnlyOn(day, test))
                .toList();
        Expression all = Expressions.and(tests);
        if (Plans.find(all, GetDateField.class).stream().allMatch(Year.class::isInstance)) {
            return Optional.empty();
        }
        Constraints reader =
                new Constraints(node -> node.equals(day) ? OptionalInt.of(0) : OptionalInt.empty(), column -> DATES);
        if (!(Constraint.allOf(tests.stream().map(reader::impliedBy).toList()) instanceof Constraint.Within years)) {
            return Optional.empty();
        }
        Expression bound = Expressions.bind(all, List.of(day));
        return years.values()
                .intersect(DATES.all())
                .keys(MAX_DAYS)
                .map(days -> ValueSet.ofKeys(days.stream()
                        .filter(key -> !Boolean.TRUE.equals(bound.eval(Expressions.row(DATES.valueOf(key)))))
                        .toList()))
                .map(ruledOut -> new CalendarParts(date, ruledOut));
    }

    private static boolean dependsOnlyOn(Attribute day, Expression test) {
        boolean isSafe = CANNOT_FAIL.stream().anyMatch(kind -> kind.isInstance(test))
                || (test instanceof Cast cast && Cast.canUpCast(cast.child().dataType(), cast.dataType()));
        return test.equals(day)
                || test.foldable()
                || (isSafe && Scala.list(test.children()).stream().allMatch(part -> dependsOnlyOn(day, part)));
    }
}

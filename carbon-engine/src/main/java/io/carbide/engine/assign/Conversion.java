package io.carbide.engine.assign;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.released.ReadTimesAsReleased;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.TaskWarning;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.time.ZoneId;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import scala.Option;

/**
 * Casts a value for a column as ANSI SQL does. One that does not fit fails the write by name, and one that comes out as
 * another value gives the statement a warning.
 */
public final class Conversion {
    private static final int SHOWN_LENGTH = 100;

    private Conversion() {}

    /** Whether the cast can change a value. If not, no value is looked at for that. */
    static boolean mayLose(DataType from, DataType to, ZoneId zone) {
        return Loss.between(from, to, zone).isPresent();
    }

    public static Expression of(Expression value, String column, DataType to, StatementContext context) {
        DataType from = value.dataType();
        ZoneId zone = context.zone();
        Optional<Loss> loss = Loss.between(from, to, zone);
        if (loss.isEmpty() && (from.sameType(to) || Cast.canUpCast(from, to))) {
            return Expressions.cast(value, to, zone);
        }
        Expression cast = ReadTimesAsReleased.rewrite(
                new Cast(new BoundReference(0, from, true), to, Option.apply(zone.getId()), EvalMode.ANSI()));
        Apply.Body convert = loss.map(possible -> watched(cast, possible, from, column, context))
                .orElse(given -> requireNonNull(cast.eval(Expressions.row(given))));
        return new Apply("store_as_" + to.simpleString(), value, to, given -> {
            try {
                return convert.apply(given);
            } catch (RuntimeException e) {
                throw ErrorCode.INVALID_VALUE.error(
                        "Column %s is %s and cannot store %s", column, to.sql(), shown(given, from, zone));
            }
        });
    }

    /** For a type that a write does not convert unasked. */
    public static CarbideException refusal(DataType from, String column, DataType to) {
        return ErrorCode.INVALID_VALUE.error(
                "Cannot write %s to column %s, which is %s; use CAST", from.sql(), column, to.sql());
    }

    /** Warns or refuses as {@link #of} would, for a constant that something else casts. */
    public static void check(Expression value, String column, DataType to, StatementContext context) {
        if (mayLose(value.dataType(), to, context.zone())) {
            of(value, column, to, context).eval(null);
        }
    }

    private static Apply.Body watched(
            Expression cast, Loss loss, DataType from, String column, StatementContext context) {
        ZoneId zone = context.zone();
        TaskWarning warning = context.taskWarning("Values of column %s were rounded, cut or adjusted to fit %s"
                .formatted(column, cast.dataType().sql()));
        return given -> {
            Object stored = requireNonNull(cast.eval(Expressions.row(given)));
            if (loss.occurred(given, stored)) {
                warning.raise(() -> shown(given, from, zone));
            }
            return stored;
        };
    }

    /** A value as messages quote it. */
    public static String shown(Object value, DataType type, ZoneId zone) {
        return "'" + StringUtils.abbreviate(Expressions.toText(value, type, zone), SHOWN_LENGTH) + "'";
    }
}

package io.carbide.presto.function;

import com.google.common.base.Preconditions;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;

/** The functions of a number whose result's type follows the argument's. */
final class Rounding {
    private Rounding() {}

    static Expression abs(Call call) {
        return call.require(call.size() == 1).compute(Arithmetic.numberType(call), values -> {
            if (values.get(0) instanceof Long whole) {
                return Math.absExact(whole);
            }
            return values.get(0) instanceof BigDecimal decimal ? decimal.abs() : (Object) Math.abs(values.floating(0));
        });
    }

    static Expression sign(Call call) {
        DataType type = Arithmetic.numberType(call.require(call.size() == 1));
        return call.compute(
                type instanceof DecimalType ? SqlTypes.decimal(1, 0) : type, values -> Math.signum(values.floating(0)));
    }

    static Expression floor(Call call) {
        return whole(call, RoundingMode.FLOOR);
    }

    static Expression ceiling(Call call) {
        return whole(call, RoundingMode.CEILING);
    }

    static Expression round(Call call) {
        return call.size() == 1 ? whole(call, RoundingMode.HALF_UP) : toDigits(call, RoundingMode.HALF_UP);
    }

    static Expression truncate(Call call) {
        return call.size() == 1
                ? whole(call, RoundingMode.DOWN)
                : toDigits(call.require(call.is(0, SqlTypes::isExact)), RoundingMode.DOWN);
    }

    private static Expression whole(Call call, RoundingMode mode) {
        DataType type = Arithmetic.numberType(call.require(call.size() == 1));
        if (type instanceof DecimalType decimal) {
            int carry = mode == RoundingMode.DOWN ? 0 : Math.min(decimal.scale(), 1);
            return call.compute(
                    SqlTypes.decimal(decimal.precision() - decimal.scale() + carry, 0),
                    values -> values.decimal(0).setScale(0, mode));
        }
        return SqlTypes.isInteger(type)
                ? call.convert(call.get(0), type)
                : call.compute(type, values -> whole(values.floating(0), mode));
    }

    private static double whole(double number, RoundingMode mode) {
        return switch (mode) {
            case FLOOR -> Math.floor(number);
            case CEILING -> Math.ceil(number);
            case DOWN -> Math.copySign(Math.floor(Math.abs(number)), number);
            default -> Math.abs(number) < 0x1p52 ? Math.signum(number) * Math.round(Math.abs(number)) : number;
        };
    }

    private static Expression toDigits(Call call, RoundingMode mode) {
        call.require(call.size() == 2 && call.is(1, SqlTypes::isInteger));
        DataType type = Arithmetic.numberType(call.with(call.get(0)));
        if (SqlTypes.isFloating(type)) {
            return call.compute(type, values -> {
                double factor = Math.pow(10, values.whole(1));
                double scaled = values.floating(0) * factor;
                return Math.abs(scaled) < 0x1p63 ? whole(scaled, mode) / factor : values.floating(0);
            });
        }
        if (SqlTypes.isInteger(type) && !call.dialect().isTrino()) {
            return call.compute(type, values -> values.get(0));
        }
        DataType result = type instanceof DecimalType decimal && mode == RoundingMode.HALF_UP
                ? SqlTypes.decimal(decimal.precision() + 1, decimal.scale())
                : type;
        return call.compute(
                result, values -> values.decimal(0).setScale((int) Math.max(-40, Math.min(values.whole(1), 40)), mode));
    }

    /** {@code random(n)}, from a random fraction and n. */
    static Expression scaled(Call call) {
        return call.require(call.is(1, SqlTypes::isInteger))
                .compute(Arithmetic.numberType(call.with(call.get(1))), values -> {
                    Preconditions.checkArgument(values.whole(1) > 0, "the bound of random must be positive");
                    return (long) (values.floating(0) * values.whole(1));
                });
    }
}

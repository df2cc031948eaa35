package io.carbide.engine.released;

import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExtractIntervalHours;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/**
 * Gives the hours of an interval the type that they had in Spark 3.1.
 *
 * <pre>
 * extract(HOUR FROM ended - started)   is a BIGINT,   where Spark 3.5 has a TINYINT that overflows when multiplied
 * </pre>
 *
 * The value is the same.
 */
public final class KeepTypeOfHours {
    private KeepTypeOfHours() {}

    public static Expression rewrite(Expression call) {
        return call.mapChildren(part ->
                part instanceof ExtractIntervalHours ? new Cast(part, DataTypes.LongType, Option.empty()) : part);
    }
}

package io.carbide.engine.sql;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.engine.catalyst.TimePrecision;
import io.carbide.state.error.ErrorCode;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.parser.AstBuilder;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser;
import org.apache.spark.sql.execution.SparkSqlAstBuilder;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Adds a precision to Spark's TIMESTAMP: 3, which a plain column has, or 6. */
class TypeBuilder extends SparkSqlAstBuilder {
    static StructType parseColumns(String text) {
        return new CatalystSqlParser() {
            @Override
            public AstBuilder astBuilder() {
                return new TypeBuilder();
            }
        }.parseTableSchema(text);
    }

    @Override
    public DataType visitPrimitiveDataType(SqlBaseParser.PrimitiveDataTypeContext type) {
        return switch (precisionOf(type)) {
            case "" -> super.visitPrimitiveDataType(type);
            case "3" -> DataTypes.TimestampType;
            case "6" -> MicroTimestamp.TYPE;
            default ->
                throw ErrorCode.NOT_SUPPORTED.error(
                        "The type TIMESTAMP(%s) is not supported; use TIMESTAMP for milliseconds, or TIMESTAMP(6) for microseconds",
                        precisionOf(type));
        };
    }

    private static String precisionOf(SqlBaseParser.DataTypeContext type) {
        return type instanceof SqlBaseParser.PrimitiveDataTypeContext primitive
                        && type.getStart().getType() == SqlBaseLexer.TIMESTAMP
                ? primitive.INTEGER_VALUE().stream().map(TerminalNode::getText).collect(Collectors.joining(","))
                : "";
    }

    @Override
    public Expression visitCast(SqlBaseParser.CastContext text) {
        Cast cast = (Cast) super.visitCast(text);
        if (precisionOf(text.dataType()).equals("3")) {
            return new TruncTimestamp(Expressions.literalOf("millisecond"), cast, Option.empty());
        }
        if (!MicroTimestamp.isIn(cast.dataType())) {
            return cast;
        }
        Cast erased = new Cast(cast.child(), MicroTimestamp.erase(cast.dataType()), cast.timeZoneId(), cast.evalMode());
        erased.copyTagsFrom(cast);
        return TimePrecision.withDigits(erased, MicroTimestamp.DIGITS);
    }
}

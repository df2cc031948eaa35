package io.carbide.engine.sql;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.engine.catalyst.TimePrecision;
import io.carbide.engine.interop.Scala;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.antlr.v4.runtime.tree.Trees;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.parser.AstBuilder;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser;
import org.apache.spark.sql.execution.SparkSqlAstBuilder;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/** Adds a precision to Spark's TIMESTAMP: 3, which a plain column has, or 6. */
class TypeBuilder extends SparkSqlAstBuilder {
    private static final Set<String> WITH_SCHEMA = Set.of("from_json", "from_csv");
    private static final Pattern PRECISION = Pattern.compile("(?i)\\bTIMESTAMP\\s*\\(");

    static CatalystSqlParser parser() {
        return new CatalystSqlParser() {
            @Override
            public AstBuilder astBuilder() {
                return new TypeBuilder();
            }
        };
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
        if (Trees.findAllRuleNodes(text.dataType(), SqlBaseParser.RULE_dataType).stream()
                .anyMatch(part ->
                        precisionOf((SqlBaseParser.DataTypeContext) part).equals("3"))) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "A cast cannot cut to TIMESTAMP(3) inside an array, map or struct; cast each timestamp, as in transform(a, x -> CAST(x AS TIMESTAMP(3)))");
        }
        if (!MicroTimestamp.isIn(cast.dataType())) {
            return cast;
        }
        Cast erased = new Cast(cast.child(), MicroTimestamp.erase(cast.dataType()), cast.timeZoneId(), cast.evalMode());
        erased.copyTagsFrom(cast);
        return TimePrecision.withDigits(erased, MicroTimestamp.DIGITS);
    }

    /** Spark reads the schema of {@code from_json} with a parser of its own, which knows no precision. */
    @Override
    public Expression visitFunctionCall(SqlBaseParser.FunctionCallContext text) {
        Expression parsed = super.visitFunctionCall(text);
        if (!(parsed instanceof UnresolvedFunction call
                && WITH_SCHEMA.contains(call.nameParts().mkString(".").toLowerCase(Locale.ROOT))
                && call.arguments().size() > 1
                && call.arguments().apply(1) instanceof Literal schema
                && PRECISION.matcher(String.valueOf(schema.value())).find())) {
            return parsed;
        }
        DataType declared = DataType.parseTypeWithFallback(
                schema.value().toString(), parser()::parseDataType, parser()::parseTableSchema);
        List<Expression> arguments = new ArrayList<>(Scala.list(call.children()));
        arguments.set(1, Expressions.literalOf(MicroTimestamp.erase(declared).sql()));
        Expression erased = call.withNewChildren(Scala.seq(arguments));
        return MicroTimestamp.isIn(declared) ? TimePrecision.withDigits(erased, MicroTimestamp.DIGITS) : erased;
    }
}

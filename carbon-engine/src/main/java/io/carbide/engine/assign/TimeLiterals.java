package io.carbide.engine.assign;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.StatementContext;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.parser.ParserUtils;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Spark's parser reads {@code DATE '2026-01-01 12:30'} as far as it fits, so no plan shows what was left out. */
public final class TimeLiterals {
    private static final Map<Integer, DataType> TYPES = Map.of(
            SqlBaseLexer.DATE, DataTypes.DateType,
            SqlBaseLexer.TIMESTAMP, DataTypes.TimestampType,
            SqlBaseLexer.TIMESTAMP_LTZ, DataTypes.TimestampType,
            SqlBaseLexer.TIMESTAMP_NTZ, DataTypes.TimestampNTZType);

    private TimeLiterals() {}

    /** Warns of each literal of a parsed statement that is read as another value than it spells. */
    public static void warnOfLosses(Tokens statement, StatementContext context) {
        List<Token> tokens = statement.all();
        for (int at = 1; at < tokens.size(); at++) {
            DataType type = TYPES.get(tokens.get(at - 1).getType());
            if (type != null && tokens.get(at).getType() == SqlBaseLexer.STRING_LITERAL) {
                Literal text = Expressions.literalOf(
                        ParserUtils.unescapeSQLString(tokens.get(at).getText()));
                if (new TimeTextLoss(type, context.zone()).isIn(text.value())) {
                    context.taskWarning("Literals were cut or adjusted to fit " + type.sql())
                            .raise(() -> Conversion.shown(text.value(), text.dataType(), context.zone()));
                }
            }
        }
    }
}

package io.carbide.router.lane;

import com.google.common.primitives.Longs;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Slot;
import io.carbide.engine.interop.Scala;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.parser.ParserUtils;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A statement with the values that it compares to taken out, so that statements which differ only in them share a plan.
 *
 * <pre>
 * WHERE msisdn = '861' AND day &gt;= DATE '2025-03-01'   becomes   WHERE msisdn = ? AND day &gt;= ?
 * </pre>
 *
 * Only whole operands of comparisons in WHERE and HAVING are taken out. Anywhere else a value can decide a type or a column's name.
 * Planning may show that some of them have to be {@linkplain Filled#keeping put back}.
 *
 * @param marks for each {@code ?} of the text: the type of a value taken out, or a literal that is part of the shape
 */
record Shape(String text, List<Object> marks) {
    private static final int MAX_TOKENS = 2500;
    private static final Set<Integer> ONLY_FOR_SPARK = Set.of(SqlBaseLexer.OVER, SqlBaseLexer.TABLESAMPLE);
    private static final Set<Integer> BEGINNING_FILTER = Set.of(SqlBaseLexer.WHERE, SqlBaseLexer.HAVING);
    private static final Set<Integer> ENDING_FILTER =
            Set.of(SqlBaseLexer.GROUP, SqlBaseLexer.ORDER, SqlBaseLexer.LIMIT, SqlBaseLexer.SELECT);
    private static final Set<Integer> BEFORE_OPERAND = Set.of(
            SqlBaseLexer.EQ,
            SqlBaseLexer.NSEQ,
            SqlBaseLexer.NEQ,
            SqlBaseLexer.NEQJ,
            SqlBaseLexer.LT,
            SqlBaseLexer.LTE,
            SqlBaseLexer.GT,
            SqlBaseLexer.GTE,
            SqlBaseLexer.BETWEEN,
            SqlBaseLexer.AND,
            SqlBaseLexer.LIKE);
    private static final Set<String> AFTER_OPERAND =
            Set.of(")", ",", "AND", "OR", "GROUP", "HAVING", "UNION", "ORDER", "LIMIT", "OFFSET", "AS", "<EOF>");
    /** Their first argument is usually a date or time as text. */
    private static final Set<String> CONVERSIONS = Set.of("CAST", "DATE", "TIMESTAMP", "TO_DATE", "TO_TIMESTAMP");

    /** A shape and the values that were taken out of one statement. */
    record Filled(Shape shape, List<Literal> values) {
        /** The same statement with the values of these slots as part of its shape. */
        Filled keeping(Set<Integer> slots) {
            List<Object> marks = new ArrayList<>(shape.marks());
            List<Literal> others = new ArrayList<>();
            int slot = Slot.NOW;
            for (int at = 0; at < marks.size(); at++) {
                if (marks.get(at) instanceof DataType) {
                    Literal value = values.get(slot++);
                    if (slots.contains(slot)) {
                        marks.set(at, value);
                    } else {
                        others.add(value);
                    }
                }
            }
            return new Filled(new Shape(shape.text(), marks), others);
        }
    }

    /** A constant that was written as this many tokens. */
    private record Constant(Literal value, int tokens) {}

    /** Empty for a statement that no lane can take. */
    static Optional<Filled> of(List<Token> tokens, List<Literal> parameters, ZoneId zone) {
        if (tokens.isEmpty()
                || tokens.size() > MAX_TOKENS
                || !beginsQuery(tokens.get(0))
                || tokens.stream().anyMatch(token -> ONLY_FOR_SPARK.contains(token.getType()))) {
            return Optional.empty();
        }
        List<String> words = tokens.stream().map(Token::getText).toList();
        if (Collections.frequency(words, "?") != parameters.size()) {
            return Optional.empty();
        }
        Iterator<Literal> nextParameter = parameters.iterator();
        StringBuilder text = new StringBuilder();
        List<Object> marks = new ArrayList<>();
        List<Literal> values = new ArrayList<>();
        boolean isInWhere = false;
        boolean isInList = false;
        for (int at = 0; at < tokens.size() - 1; ) {
            int type = tokens.get(at).getType();
            boolean isMark = words.get(at).equals("?");
            boolean isOperand = isInWhere && (isInList || startsOperand(tokens, words, at));
            Constant constant = null;
            if (isMark) {
                constant = new Constant(nextParameter.next(), 1);
            } else if (isOperand) {
                constant = constantAt(tokens, words, at, zone);
            }
            if (constant != null
                    && isOperand
                    && constant.value().value() != null
                    && (tokens.get(at - 1).getType() != SqlBaseLexer.LIKE
                            || Comparisons.isPlainPattern(
                                    constant.value().value().toString()))
                    && AFTER_OPERAND.contains(words.get(at + constant.tokens()).toUpperCase(Locale.ROOT))) {
                marks.add(constant.value().dataType());
                values.add(constant.value());
                text.append("? ");
                at += constant.tokens();
                continue;
            }
            if (constant != null && isMark) {
                marks.add(constant.value());
            }
            isInWhere = BEGINNING_FILTER.contains(type) || (isInWhere && !ENDING_FILTER.contains(type));
            isInList = words.get(at).equals("(")
                    ? tokens.get(at - 1).getType() == SqlBaseLexer.IN
                    : isInList && words.get(at).equals(",");
            text.append(words.get(at++)).append(' ');
        }
        return Optional.of(new Filled(new Shape(text.toString(), marks), values));
    }

    static boolean beginsQuery(Token token) {
        return token.getType() == SqlBaseLexer.SELECT || token.getType() == SqlBaseLexer.WITH;
    }

    private static boolean startsOperand(List<Token> tokens, List<String> words, int at) {
        return BEFORE_OPERAND.contains(tokens.get(at - 1).getType())
                || (words.get(at - 1).equals("(")
                        && CONVERSIONS.contains(words.get(at - 2).toUpperCase(Locale.ROOT))
                        // The 6 of AS TIMESTAMP(6) is part of a type.
                        && tokens.get(at - 3).getType() != SqlBaseLexer.AS);
    }

    /** The literal that Spark's parser would make of the tokens here, for the commonest kinds. */
    private static @Nullable Constant constantAt(List<Token> tokens, List<String> words, int at, ZoneId zone) {
        boolean isNegative = tokens.get(at).getType() == SqlBaseLexer.MINUS;
        int length = isNegative ? 2 : 1;
        String number = (isNegative ? "-" : "") + words.get(at + length - 1);
        int type = tokens.get(at + length - 1).getType();
        if (type == SqlBaseLexer.INTEGER_VALUE) {
            Long value = Longs.tryParse(number);
            return value == null
                    ? null
                    : new Constant(
                            Expressions.literalOf(
                                    value == value.intValue() ? (Object) value.intValue() : (Object) value),
                            length);
        }
        if (type == SqlBaseLexer.DECIMAL_VALUE && number.length() <= DecimalType.MAX_PRECISION()) {
            return new Constant(Expressions.literalOf(new BigDecimal(number)), length);
        }
        if (tokens.get(at).getType() == SqlBaseLexer.STRING_LITERAL) {
            return new Constant(Expressions.literalOf(ParserUtils.unescapeSQLString(words.get(at))), 1);
        }
        boolean isDate = words.get(at).equalsIgnoreCase("DATE");
        if ((isDate || words.get(at).equalsIgnoreCase("TIMESTAMP"))
                && tokens.get(at + 1).getType() == SqlBaseLexer.STRING_LITERAL) {
            UTF8String time = UTF8String.fromString(ParserUtils.unescapeSQLString(words.get(at + 1)));
            return Scala.optional(
                            isDate ? DateTimeUtils.stringToDate(time) : DateTimeUtils.stringToTimestamp(time, zone))
                    .map(value -> new Constant(
                            Expressions.literal(value, isDate ? DataTypes.DateType : DataTypes.TimestampType), 2))
                    .orElse(null);
        }
        return null;
    }
}

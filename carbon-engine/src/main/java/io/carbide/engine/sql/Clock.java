package io.carbide.engine.sql;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.catalyst.TimeTexts;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParserUtils;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Keeps the time at which a plan was made out of a plan that is used again. The parser, the analyzer and the optimizer can each read it. */
public final class Clock {
    private static final Set<Integer> TYPES =
            Set.of(SqlBaseLexer.DATE, SqlBaseLexer.TIMESTAMP, SqlBaseLexer.TIMESTAMP_LTZ, SqlBaseLexer.TIMESTAMP_NTZ);
    private static final Set<Integer> STRINGS = Set.of(SqlBaseLexer.STRING_LITERAL, SqlBaseLexer.DOUBLEQUOTED_STRING);
    private static final Set<Integer> KEYWORDS = Set.of(SqlBaseLexer.CURRENT_DATE, SqlBaseLexer.CURRENT_TIMESTAMP);
    private static final Set<String> CALLS = Set.of("now()", "curdate()", "localtimestamp()", "unix_timestamp()");

    /** Passes on a text that is about to be read as a time, unless that might read the clock. */
    private record Check(DataType readAs) implements Apply.Body {
        @Override
        public Object apply(Object text) {
            if (!TimeTexts.isFixed(text.toString(), readAs)) {
                throw new MayBeRead();
            }
            return text;
        }

        @Override
        public boolean isPartOfItsCaller() {
            return true;
        }
    }

    /** What a check throws. */
    public static final class MayBeRead extends IllegalArgumentException {
        private static final long serialVersionUID = 1L;

        MayBeRead() {
            super("A text may name the current time");
        }
    }

    private Clock() {}

    /**
     * Whether the statement or one of its views has read the clock already: in a constant such as {@code DATE 'today'},
     * or in a call that the analyzer has replaced by its value, as in {@code date_sub(d, date_format(now(), 'd'))}.
     */
    public static boolean wasRead(String statement, LogicalPlan analyzed) {
        Set<String> callsLeft = Plans.expressions(analyzed).stream()
                .filter(Plans::readsClock)
                .map(call -> placeOf(call.origin()))
                .collect(Collectors.toSet());
        Stream<String> views = Plans.find(analyzed, View.class).stream()
                .flatMap(view -> Scala.optional(view.desc().viewText()).stream());
        return Stream.concat(Stream.of(statement), views)
                .map(text -> new Tokens(text).all())
                .anyMatch(tokens -> IntStream.range(0, tokens.size() - 1)
                        .anyMatch(at -> isConstant(tokens.get(at), tokens.get(at + 1))
                                || (isCall(tokens.subList(at, tokens.size()))
                                        && !callsLeft.contains(placeOf(ParserUtils.position(tokens.get(at)))))));
    }

    private static String placeOf(Origin origin) {
        return origin.line() + ":" + origin.startPosition();
    }

    private static boolean isConstant(Token type, Token text) {
        return TYPES.contains(type.getType())
                && STRINGS.contains(text.getType())
                && !TimeTexts.isFixed(text.getText().substring(1), DataTypes.TimestampType);
    }

    private static boolean isCall(List<Token> tokens) {
        String start = tokens.stream().limit(3).map(Token::getText).collect(Collectors.joining());
        return KEYWORDS.contains(tokens.get(0).getType())
                || CALLS.contains(start.replace("`", "").toLowerCase(Locale.ROOT));
    }

    /** Makes it an error to fold a text that names the clock into a time, however the text comes to be constant. */
    public static LogicalPlan withChecks(LogicalPlan plan) {
        return Plans.transformExpressions(
                plan,
                expression -> TimeTexts.areReadBy(expression)
                        ? check(expression, new Check(expression.dataType()))
                        : expression);
    }

    /** The text is checked as it was before any adjustment. */
    private static Expression check(Expression reader, Check check) {
        return reader.mapChildren(
                text -> text instanceof Apply adjusted && adjusted.body().isPartOfItsCaller()
                        ? check(text, check)
                        : new Apply("fixed", text, text.dataType(), check));
    }

    /** For an optimized plan, all of whose expressions are evaluated anew by each run. */
    public static LogicalPlan withoutChecks(LogicalPlan plan) {
        return Plans.transformExpressions(plan, Clock::unchecked);
    }

    public static Expression withoutChecks(Expression expression) {
        return Plans.transformUp(expression, Clock::unchecked);
    }

    private static Expression unchecked(Expression node) {
        return node instanceof Apply check && check.body() instanceof Check ? check.child() : node;
    }
}

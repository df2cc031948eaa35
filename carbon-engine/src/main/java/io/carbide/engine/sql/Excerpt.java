package io.carbide.engine.sql;

import io.carbide.engine.failure.Failures;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.CarbideException.Position;
import java.util.function.Function;

/** A part of a statement that is parsed on its own. Its readers' errors are given their place in the whole statement. */
public record Excerpt(String text, Position start) {
    public <T> T read(Function<String, T> reader) {
        return read(reader, text, 0);
    }

    /** For a reader that goes through {@link SparkGrammar#parseExpression}, which puts a query around the text. */
    public <T> T readAsExpression(Function<String, T> reader) {
        return read(reader, SparkGrammar.queryOf(text), SparkGrammar.BEFORE_EXPRESSION.length());
    }

    private <T> T read(Function<String, T> reader, String parsed, int lead) {
        try {
            return reader.apply(text);
        } catch (Exception e) {
            // Spark throws checked exceptions that it does not declare.
            CarbideException failure = Failures.classify(e);
            if (failure.position().isEmpty()) {
                throw e;
            }
            int offset = failure.position().get().offsetIn(parsed) - lead;
            throw failure.at(Position.of(text, Math.max(0, Math.min(offset, text.length())))
                    .countedFrom(start));
        }
    }
}

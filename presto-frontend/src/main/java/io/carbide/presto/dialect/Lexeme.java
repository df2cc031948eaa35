package io.carbide.presto.dialect;

import java.util.Locale;

/**
 * A token of Presto's dialect.
 *
 * @param text without quotes and escapes; for {@code INVALID}, what is wrong
 */
record Lexeme(Kind kind, String text, int start, int end) {
    enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        BINARY,
        NUMBER,
        SYMBOL,
        INVALID,
        END
    }

    boolean is(String wordOrSymbol) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(wordOrSymbol);
    }

    /** The keyword or symbol in upper case, or nothing for any other token. */
    String keyword() {
        return kind == Kind.WORD || kind == Kind.SYMBOL ? text.toUpperCase(Locale.ROOT) : "";
    }
}

package io.carbide.ingest.file;

import io.carbide.ingest.value.Field;
import java.io.IOException;
import java.io.Reader;
import org.apache.commons.lang3.StringUtils;

/**
 * The escape character of separated text. It acts inside quotes, as Spark and MySQL write it, or everywhere in a file that
 * has none. FastCSV knows no escapes, so it is shown a stand-in for each escaped character that would end a field.
 */
final class Escapes {
    /** Like the marks of {@link Dialect}, these are no characters. */
    private static final String STAND_INS = "\ufdd4\ufdd5\ufdd6";

    private static final String LETTERS = "nrtbfv0";
    private static final String CONTROLS = "\n\r\t\b\f\u000b\0";

    private final char escape;
    private final boolean actsEverywhere;

    /** The characters that {@link #STAND_INS} stand for. */
    private final String hidden;

    private final String literal;

    Escapes(Dialect dialect) {
        this.escape = dialect.escape();
        this.actsEverywhere = dialect.quote() == Dialect.NO_QUOTE;
        this.hidden = actsEverywhere ? dialect.delimiter().charAt(0) + "\n\r" : String.valueOf(dialect.quote());
        this.literal = "\"'\n\r" + escape + dialect.delimiter();
    }

    /** The same text, of the same length, with stand-ins. */
    Reader hide(Reader text) {
        return escape == Dialect.NO_ESCAPE ? text : new Hiding(text);
    }

    String hide(String text) {
        if (escape == Dialect.NO_ESCAPE) {
            return text;
        }
        char[] chars = text.toCharArray();
        hide(chars, 0, chars.length, false);
        return new String(chars);
    }

    /** Tells whether the character after these is escaped. */
    private boolean hide(char[] chars, int from, int to, boolean startsEscaped) {
        boolean escaped = startsEscaped;
        for (int i = from; i < to; i++) {
            char c = chars[i];
            if (escaped && hidden.indexOf(c) >= 0) {
                chars[i] = STAND_INS.charAt(hidden.indexOf(c));
            }
            escaped = !escaped && c == escape;
        }
        return escaped;
    }

    /** Gives a parsed field its real text, and tells how many line breaks were hidden in it. */
    int restore(Field field) {
        if (escape == Dialect.NO_ESCAPE || !StringUtils.contains(field, escape)) {
            return 0;
        }
        boolean acts = actsEverywhere || field.kind() == Field.Kind.QUOTED;
        StringBuilder text = new StringBuilder(field.length());
        int breaks = 0;
        for (int i = 0; i < field.length(); i++) {
            if (field.charAt(i) != escape || i + 1 == field.length()) {
                text.append(field.charAt(i));
                continue;
            }
            char next = field.charAt(++i);
            int standIn = STAND_INS.indexOf(next);
            if (standIn >= 0 && standIn < hidden.length()) {
                next = hidden.charAt(standIn);
                breaks += next == '\n' ? 1 : 0;
            } else if (acts && LETTERS.indexOf(next) >= 0) {
                text.append(CONTROLS.charAt(LETTERS.indexOf(next)));
                continue;
            }
            // Before any other character the escape is text, as in \N.
            if (!acts || (standIn < 0 && literal.indexOf(next) < 0)) {
                text.append(escape);
            }
            text.append(next);
        }
        // An escape makes a value literal, as quotes do.
        field.set(text.toString(), text.length() < field.length() ? Field.Kind.QUOTED : field.kind());
        return breaks;
    }

    private final class Hiding extends Reader {
        private final Reader text;
        private boolean escaped;

        Hiding(Reader text) {
            this.text = text;
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int read = text.read(buffer, offset, length);
            escaped = hide(buffer, offset, offset + read, escaped);
            return read;
        }

        @Override
        public void close() throws IOException {
            text.close();
        }
    }
}

package io.carbide.ingest.file;

import java.io.Serializable;

/**
 * How a text file separates and quotes its fields.
 *
 * @param padded whether spaces may stand between a separator and a quote
 */
record Dialect(String delimiter, char quote, char escape, boolean padded) implements Serializable {
    // Unicode keeps these code points for a program's own use, so no text holds them.
    static final char NO_QUOTE = '\ufdd0';
    static final char NO_ESCAPE = '\ufdd7';
    static final char END_OF_TEXT = '\ufdd1';
    static final char UNDECODABLE = '\ufdd2';

    /** Gives each line as one field. */
    static final Dialect WHOLE_LINES = new Dialect("\ufdd3", NO_QUOTE, NO_ESCAPE, false);
}

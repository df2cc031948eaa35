package io.carbide.ingest.file;

import java.io.Serializable;

/**
 * Some of a file's JSON values, of which each is a row.
 *
 * @param spansLines whether they stand in an array or over several lines, and not each on a line of its own
 */
record JsonText(TextRange range, boolean spansLines) implements Serializable {
    /** Lines of one field, which is the value's text. */
    Lines open() {
        return spansLines ? new JsonValues(range) : new SeparatedLines(range, Dialect.WHOLE_LINES);
    }
}

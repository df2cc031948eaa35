package io.carbide.ingest.file;

import com.google.common.io.CharStreams;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * A stretch of a text file that starts and ends between rows.
 *
 * @param from the offset of its first byte
 * @param skippedChars how much of its text stands above the first line to read
 * @param firstLine the number of that line in the file
 * @param footerLine the number of the first line that is no longer to be read
 */
record TextRange(TextFile file, long from, long to, int skippedChars, long firstLine, long footerLine)
        implements Serializable {
    private static final int PACKING_RATIO = 4;

    static TextRange whole(TextFile file) {
        return new TextRange(file, 0, file.file().size(), 0, 1, Long.MAX_VALUE);
    }

    TextRange startingAt(int chars, long line) {
        return new TextRange(file, from, to, chars, line, footerLine);
    }

    /** Leaves out the last lines that are not blank. */
    TextRange withoutFooter(int count) {
        if (count == 0) {
            return this;
        }
        Deque<Long> last = new ArrayDeque<>();
        try (Lines lines = new SeparatedLines(this, Dialect.WHOLE_LINES)) {
            for (Line line = lines.next(); line != null; line = lines.next()) {
                last.addLast(line.number());
                if (last.size() > count) {
                    last.removeFirst();
                }
            }
        }
        if (last.size() < count) {
            throw ErrorCode.INVALID_FILE.error("%s has fewer lines than --skip-footer %d skips", file.name(), count);
        }
        return new TextRange(file, from, to, skippedChars, firstLine, last.getFirst());
    }

    boolean isLast() {
        return to == file.file().size();
    }

    long bytes() {
        return (to - from) * (file.isPacked() ? PACKING_RATIO : 1);
    }

    /** @param stored the range's bytes as they lie in the file */
    Reader textOf(InputStream stored) throws IOException {
        Reader text = file.decode(stored, from);
        CharStreams.skipFully(text, skippedChars);
        return text;
    }
}

package io.carbide.ingest.file;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts a text file into ranges that can be parsed in parallel. One pass over the bytes follows the quotes, so that no
 * cut falls inside a field, and counts the lines, so that every range can name its own.
 */
final class RangeCutter {
    private static final byte LAST_BYTE_OF_BYTE_ORDER_MARK = (byte) 0xBF;
    /** Equal to no byte. */
    private static final int NOTHING = 256;

    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

    private final TextRange whole;
    private final int delimiter;
    private final int quote;
    private final int escape;
    private final long rangeBytes;
    private final List<TextRange> ranges = new ArrayList<>();

    private TextRange rest;
    private long line = 1;
    private boolean inQuotes;
    private boolean escaped;
    private long lastClosingQuote = Long.MIN_VALUE;

    private RangeCutter(TextRange whole, Dialect dialect, long rangeBytes) {
        this.whole = whole;
        this.rest = whole;
        this.delimiter = dialect.delimiter().charAt(0);
        this.quote = dialect.quote() == Dialect.NO_QUOTE ? NOTHING : dialect.quote();
        this.escape = dialect.escape() == Dialect.NO_ESCAPE ? NOTHING : dialect.escape();
        this.rangeBytes = rangeBytes;
    }

    /** Ranges of about the given size, or the whole where its bytes do not show where rows start. */
    static List<TextRange> cut(TextRange whole, Dialect dialect, long rangeBytes) {
        boolean quotesShow = dialect.quote() == Dialect.NO_QUOTE
                || (!dialect.padded()
                        && dialect.delimiter().length() == 1
                        && CharMatcher.ascii().matchesAllOf(dialect.delimiter() + dialect.quote()));
        if (!quotesShow || !whole.file().isSplittable() || whole.bytes() < 2 * rangeBytes) {
            return List.of(whole);
        }
        try (InputStream in = whole.file().file().open(0, whole.to())) {
            return new RangeCutter(whole, dialect, rangeBytes).scan(in);
        } catch (IOException e) {
            throw whole.file().unreadable(e);
        }
    }

    private List<TextRange> scan(InputStream in) throws IOException {
        byte[] buffer = new byte[InputFile.BUFFER_BYTES];
        ByteBuffer words = ByteBuffer.wrap(buffer).order(ByteOrder.LITTLE_ENDIAN);
        byte previous = '\n';
        long offset = 0;
        for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
            for (int i = 0; i < read; i++) {
                int plain = plainBytesAt(words, i, read);
                if (plain > 0) {
                    i += plain;
                    previous = buffer[i - 1];
                    escaped = false;
                }
                byte b = buffer[i];
                if (b == '\n' || b == '\r') {
                    endLine(b, previous, offset + i + 1);
                } else if (b == quote && !escaped && line >= whole.firstLine()) {
                    followQuote(previous, offset + i);
                }
                escaped = b == escape && !escaped;
                previous = b;
            }
            offset += read;
        }
        ranges.add(rest);
        return ranges;
    }

    /** How many bytes from here on, looked at by eights, are surely no line end, quote or escape. They never reach the end. */
    private int plainBytesAt(ByteBuffer words, int from, int end) {
        int at = from;
        for (; at < end - Long.BYTES; at += Long.BYTES) {
            long word = words.getLong(at);
            long found = find(word, '\n') | find(word, '\r') | find(word, quote) | find(word, escape);
            if (found != 0) {
                return at - from + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        return at - from;
    }

    /** Sets the high bit of the first such byte in a word, and of none before it. */
    private static long find(long word, int wanted) {
        long zeroed = word ^ EACH_BYTE * (wanted & 0xFF);
        return (zeroed - EACH_BYTE) & ~zeroed & EACH_BYTE << (Byte.SIZE - 1);
    }

    private void followQuote(byte previous, long offset) {
        if (inQuotes) {
            inQuotes = false;
            lastClosingQuote = offset;
        } else {
            // A quote inside an unquoted field is ordinary text; one right after a closing quote is an escaped quote.
            inQuotes = previous == delimiter
                    || previous == '\n'
                    || previous == '\r'
                    || offset == lastClosingQuote + 1
                    || (offset == 3 && previous == LAST_BYTE_OF_BYTE_ORDER_MARK);
        }
    }

    private void endLine(byte b, byte previous, long next) {
        if (b == '\r' || previous != '\r') {
            line++;
        }
        boolean betweenRows = b == '\n' && !inQuotes && !escaped && line > whole.firstLine();
        if (betweenRows && next - rest.from() >= rangeBytes && whole.to() - next >= rangeBytes / 2) {
            ranges.add(new TextRange(
                    whole.file(), rest.from(), next, rest.skippedChars(), rest.firstLine(), whole.footerLine()));
            rest = new TextRange(whole.file(), next, whole.to(), 0, line, whole.footerLine());
        }
    }
}

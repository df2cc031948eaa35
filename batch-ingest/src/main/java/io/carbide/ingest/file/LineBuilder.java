package io.carbide.ingest.file;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.RecordType;
import io.carbide.ingest.value.Field;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.util.function.LongFunction;

/** Takes FastCSV's fields straight into a {@link Line}, within the {@link Limits}. */
final class LineBuilder extends CsvCallbackHandler<Line> {
    /** FastCSV takes a quote that is never closed to run to the end. With this after the text, that case shows. */
    static final String END = "\n" + Dialect.END_OF_TEXT;

    private final Escapes escapes;
    private final LongFunction<String> place;
    private Line line;
    private int chars;

    /** The line on which the text starts, plus the escaped line breaks, which the parser does not see. */
    private long firstLine;

    /** @param place names a line in a message */
    LineBuilder(Line line, long firstLine, Escapes escapes, LongFunction<String> place) {
        this.escapes = escapes;
        this.line = line;
        this.firstLine = firstLine;
        this.place = place;
    }

    /** The rows that follow go into another line, which leaves the last one as it is. */
    void fill(Line other) {
        line = other;
    }

    /** Whether the row's last field has run into {@link #END}. */
    static boolean reachesEnd(Line row) {
        Field last = row.field(row.size() - 1);
        return last.length() > 0 && last.charAt(last.length() - 1) == Dialect.END_OF_TEXT;
    }

    CarbideException fieldTooLong() {
        return ErrorCode.LOAD_TOO_LARGE.error(
                "%s: a field is longer than %,d characters, the most that a load takes. A quote may be left open",
                place.apply(line.number()), Limits.FIELD_CHARS);
    }

    @Override
    protected void beginRecord(long lineInRange) {
        line.begin(firstLine + lineInRange - 1);
        chars = 0;
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
        chars += length;
        if (length > Limits.FIELD_CHARS) {
            throw fieldTooLong();
        }
        if (chars > Limits.ROW_CHARS) {
            throw ErrorCode.LOAD_TOO_LARGE.error(
                    "%s: the row is longer than %,d characters, the most that a load takes",
                    place.apply(line.number()), Limits.ROW_CHARS);
        }
        if (line.size() == Limits.COLUMNS) {
            throw Header.tooWide(place.apply(line.number()));
        }
        Field field = line.add();
        field.set(buffer, offset, length, quoted ? Field.Kind.QUOTED : Field.Kind.PLAIN);
        firstLine += escapes.restore(field);
    }

    @Override
    protected void setEmpty() {
        line.add().set("", Field.Kind.PLAIN);
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {
        throw new IllegalStateException("Comments are not enabled");
    }

    @Override
    protected RecordType getRecordType() {
        return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
        return line.size();
    }

    @Override
    protected Line buildRecord() {
        return line;
    }
}

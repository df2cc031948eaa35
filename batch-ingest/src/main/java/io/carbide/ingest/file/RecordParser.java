package io.carbide.ingest.file;

import io.carbide.ingest.value.Field;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Takes apart records that each hold one row, such as the messages of a queue. Whatever is wrong with one is its line's
 * flaw, and has no bearing on the others. Not for sharing between threads.
 */
public abstract class RecordParser {
    /** What messages call a batch of records. */
    static final String SOURCE = "The feed";

    private final Header header;
    private final CharsetDecoder decoder;
    private final Line line = new Line();
    private final List<Stray> strays = new ArrayList<>();

    /** A field that fills no column. */
    public record Stray(String name, Field value) {}

    RecordParser(Header header, Charset encoding) {
        this.header = header;
        this.decoder = encoding.newDecoder();
    }

    /**
     * A parser of CSV if the options say so, and otherwise of JSON.
     *
     * @param columns the names that fields are matched with
     * @param inOrder the fields of CSV where the options name none
     */
    public static RecordParser of(FileOptions options, List<String> columns, List<String> inOrder) {
        return options.format() == Format.CSV
                ? new CsvRecordParser(options, options.columns().isEmpty() ? inOrder : options.columns(), columns)
                : new JsonRecordParser(options.encoding(), columns);
    }

    /** The names of every line's fields. */
    public Header header() {
        return header;
    }

    /** The record's fields, valid until the next call. */
    public Line parse(long number, byte @Nullable [] record) {
        line.begin(number);
        strays.clear();
        String flaw = flawOf(record);
        // A parser of text numbers the lines within the record.
        line.setNumber(number);
        if (flaw != null) {
            line.setFlaw(flaw);
        }
        return line;
    }

    /** Those of the last record. */
    public List<Stray> strays() {
        return strays;
    }

    private @Nullable String flawOf(byte @Nullable [] record) {
        if (record == null) {
            return "the record has no value";
        }
        if (record.length > Limits.RECORD_BYTES) {
            return "the record has %,d bytes, more than the %,d that a load takes"
                    .formatted(record.length, Limits.RECORD_BYTES);
        }
        String text;
        try {
            text = StringUtils.removeStart(
                    decoder.decode(ByteBuffer.wrap(record)).toString(), "\ufeff");
        } catch (CharacterCodingException e) {
            return "the bytes are not " + decoder.charset() + " text";
        }
        return text.isBlank() ? "the record is empty" : split(text, line);
    }

    /** Fills the line as the header says, or tells why it cannot. */
    abstract @Nullable String split(String text, Line into);

    final void addStray(String name, Field value) {
        strays.add(new Stray(name, Field.of(value.toString(), value.kind())));
    }
}

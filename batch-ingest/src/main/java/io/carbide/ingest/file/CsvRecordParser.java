package io.carbide.ingest.file;

import de.siegmar.fastcsv.reader.CsvParseException;
import io.carbide.state.error.CarbideException;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Records that are each one row of separated text. A batch is too small a sample to find the separator from. */
final class CsvRecordParser extends RecordParser {
    private final String delimiter;
    private final FileOptions options;
    private final List<String> names;
    private final List<Integer> strayFields;
    private final Line rest = new Line();

    /** @param names of each record's fields, in order */
    CsvRecordParser(FileOptions options, List<String> names, List<String> columns) {
        super(new Header(SOURCE, Format.CSV, names, List.of()), options.encoding());
        this.delimiter = Objects.requireNonNullElse(options.delimiter(), ",");
        this.options = options;
        this.names = List.copyOf(names);
        this.strayFields = header().fieldsBeyond(columns);
    }

    @Override
    @Nullable
    String split(String text, Line into) {
        String flaw = text.indexOf(Dialect.END_OF_TEXT) < 0
                ? readOneRow(text, into)
                : "the record holds U+FDD1, which is not a character";
        if (flaw == null) {
            flaw = into.isBlank() ? "the record is empty" : header().misfitOf(into, "the feed has");
        }
        if (flaw == null) {
            for (int field : strayFields) {
                addStray(names.get(field), into.field(field));
            }
        }
        return flaw;
    }

    private @Nullable String readOneRow(String text, Line into) {
        Dialect dialect = options.dialect(
                delimiter, text.contains(delimiter + " " + options.quote().orElse(Dialect.NO_QUOTE)));
        Escapes escapes = new Escapes(dialect);
        LineBuilder fields = new LineBuilder(into, 1, escapes, number -> "the record");
        try {
            Iterator<Line> rows = SeparatedLines.builder(dialect)
                    .build(fields, escapes.hide(text) + LineBuilder.END)
                    .iterator();
            if (LineBuilder.reachesEnd(rows.next())) {
                return "a quote is opened and never closed";
            }
            fields.fill(rest);
            Line next = rows.next();
            while (next.isBlank()) {
                next = rows.next();
            }
            return LineBuilder.reachesEnd(next)
                            && next.size() == 1
                            && next.field(0).length() == 1
                    ? null
                    : "the record holds more than one row";
        } catch (CsvParseException e) {
            return e.getCause() instanceof CarbideException known
                    ? known.getMessage()
                    : "text follows a closing quote (a quote inside a quoted field is written twice)";
        }
    }
}

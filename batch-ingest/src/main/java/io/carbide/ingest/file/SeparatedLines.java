package io.carbide.ingest.file;

import static java.util.Objects.requireNonNull;

import com.google.common.io.CharSource;
import com.google.common.io.CountingInputStream;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import io.carbide.ingest.value.Field;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.CopiedFiles;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** The rows of separated text that are not blank, parsed by FastCSV straight into fields, within the {@link Limits}. */
final class SeparatedLines implements Lines {
    private static final int READ_AHEAD_CHARS = 64 * 1024;

    private final TextRange range;
    private final CountingInputStream stored;
    private final Reader text;
    private final Iterator<Line> parser;
    private final Line line = new Line();
    private final LineBuilder fields;

    /** In what COPY wrote, a blank line is a row of NULLs. */
    private final boolean keepsBlank;

    private boolean ended;

    SeparatedLines(TextRange range, Dialect dialect) {
        this.range = range;
        this.keepsBlank = CopiedFiles.isCsv(range.file().name());
        Escapes escapes = new Escapes(dialect);
        try {
            this.stored = new CountingInputStream(range.file().file().open(range.from(), range.to()));
            this.text = CharSource.concat(
                            new CharSource() {
                                @Override
                                public Reader openStream() throws IOException {
                                    return escapes.hide(range.textOf(stored));
                                }
                            },
                            CharSource.wrap(keepsBlank ? String.valueOf(Dialect.END_OF_TEXT) : LineBuilder.END))
                    .openStream();
        } catch (IOException e) {
            throw range.file().unreadable(e);
        }
        this.fields = new LineBuilder(line, range.firstLine(), escapes, number -> place());
        this.parser = builder(dialect).build(fields, text).iterator();
    }

    static CsvReader.CsvReaderBuilder builder(Dialect dialect) {
        return CsvReader.builder()
                .fieldSeparator(dialect.delimiter())
                .quoteCharacter(dialect.quote())
                .trimWhitespacesAroundQuotes(dialect.padded())
                .allowExtraFields(true)
                .allowMissingFields(true)
                .maxBufferSize(Limits.FIELD_CHARS + READ_AHEAD_CHARS);
    }

    @Override
    public @Nullable Line next() {
        while (!ended && parse()) {
            if (LineBuilder.reachesEnd(line)) {
                Field last = line.field(line.size() - 1);
                ended = true;
                if (last.kind() == Field.Kind.QUOTED) {
                    throw badQuotes("a quote is opened and never closed");
                }
                if (keepsBlank && (line.size() > 1 || last.length() > 1) && !parser.hasNext()) {
                    throw ErrorCode.INVALID_FILE.error("%s is cut short: COPY ends each line", place());
                }
                if (line.size() > 1 || last.length() > 1 || parser.hasNext()) {
                    throw ErrorCode.INVALID_FILE.error("%s holds U+FDD1, which is not a character", place());
                }
            } else if (keepsBlank || !line.isBlank()) {
                return line;
            }
        }
        return null;
    }

    private boolean parse() {
        try {
            parser.next();
            return line.number() < range.footerLine();
        } catch (NoSuchElementException e) {
            return false;
        } catch (UncheckedIOException e) {
            throw range.file().unreadable(requireNonNull(e.getCause()));
        } catch (CsvParseException e) {
            if (line.number() >= range.footerLine()) {
                return false;
            }
            throw explain(e);
        }
    }

    private RuntimeException explain(CsvParseException failure) {
        Throwable cause = failure.getCause();
        if (cause instanceof CarbideException known) {
            return known;
        }
        if (!(cause instanceof CsvParseException)) {
            return failure;
        }
        return String.valueOf(cause.getMessage()).contains("closing quote")
                ? badQuotes("text follows a closing quote (a quote inside a quoted field is written twice)")
                : fields.fieldTooLong();
    }

    private CarbideException badQuotes(String what) {
        return ErrorCode.INVALID_FILE.error(
                "%s: %s. If the file does not quote its fields, use --quote none. If it writes a quote as \\\", use --escape '\\'",
                place(), what);
    }

    private String place() {
        return range.file().name() + ", line " + line.number();
    }

    @Override
    public double shareRead() {
        return stored.getCount() / Math.max(1.0, range.to() - range.from());
    }

    @Override
    public void close() {
        try {
            text.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package io.carbide.service.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import io.carbide.state.storage.SpreadsheetText;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** Writes CSV for the HTTP API and the command line. NULL is an empty field, and empty text is {@code ""}. */
public final class CsvRows implements Closeable {
    /** What becomes of text that a spreadsheet would run as a formula. */
    public enum Formulas {
        /** It gets an apostrophe in front. */
        MARKED,
        VERBATIM
    }

    private static final CsvFactory CSV = CsvFactory.builder()
            .enable(CsvGenerator.Feature.STRICT_CHECK_FOR_QUOTING)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            .build();

    private final JsonGenerator csv;
    private final Formulas formulas;
    private long marked;

    /** Writes the header. Closing leaves {@code out} open. */
    public CsvRows(Writer out, List<String> header, Formulas formulas) throws IOException {
        this.csv = CSV.createGenerator(out);
        this.formulas = formulas;
        startRow();
        for (String name : header) {
            writeText(name);
        }
        endRow();
    }

    public void startRow() throws IOException {
        csv.writeStartArray();
    }

    public void writeNull() throws IOException {
        // The generator's own writeNull leaves the field out, separator and all.
        csv.writeRawValue("");
    }

    /** Writes text that came from a user. */
    public void writeText(String text) throws IOException {
        if (text.isEmpty()) {
            csv.writeRawValue("\"\"");
            return;
        }
        boolean mark = formulas == Formulas.MARKED && SpreadsheetText.isFormula(text);
        marked += mark ? 1 : 0;
        csv.writeString(mark ? "'" + text : text);
    }

    /** Writes the spelling of a number, a time or any other value that is not text. */
    public void writeValue(String value) throws IOException {
        csv.writeString(value);
    }

    public void endRow() throws IOException {
        csv.writeEndArray();
    }

    /** How many fields got an apostrophe. */
    public long marked() {
        return marked;
    }

    @Override
    public void close() throws IOException {
        csv.close();
    }
}

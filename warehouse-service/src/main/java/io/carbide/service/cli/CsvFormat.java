package io.carbide.service.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import io.carbide.service.client.RemoteResult;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** CSV with a header. NULL is an empty field, and empty text is {@code ""}. */
final class CsvFormat implements RowFormat {
    /** What a spreadsheet would run. A signed number, such as a phone number with its plus, runs nothing. */
    private static final Pattern FORMULA = Pattern.compile("[=@\\t\\r].*|[+-](?![0-9. ]*\\z).*", Pattern.DOTALL);

    private final Predicate<String> needsMark;

    private CsvFormat(Predicate<String> needsMark) {
        this.needsMark = needsMark;
    }

    /** Puts an apostrophe before text that would otherwise be run as a formula, and says so. */
    static CsvFormat forSpreadsheets() {
        return new CsvFormat(FORMULA.asMatchPredicate());
    }

    static CsvFormat verbatim() {
        return new CsvFormat(text -> false);
    }

    @Override
    public void print(RemoteResult result, Terminal terminal) throws IOException {
        CsvFactory factory = CsvFactory.builder()
                .enable(CsvGenerator.Feature.STRICT_CHECK_FOR_QUOTING)
                .enable(CsvGenerator.Feature.ALWAYS_QUOTE_EMPTY_STRINGS)
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .build();
        List<RemoteResult.Column> columns = result.columns();
        long marked = 0;
        try (JsonGenerator csv = factory.createGenerator(terminal.out())) {
            csv.writeStartArray();
            for (RemoteResult.Column column : columns) {
                marked += writeText(column.name(), csv);
            }
            csv.writeEndArray();
            while (result.hasNext()) {
                JsonNode row = result.next();
                csv.writeStartArray();
                for (int i = 0; i < columns.size(); i++) {
                    if (row.get(i).isNull()) {
                        csv.writeNull();
                    } else if (columns.get(i).type().equals("string")) {
                        marked += writeText(row.get(i).asText(), csv);
                    } else {
                        csv.writeString(RowFormat.text(row.get(i)));
                    }
                }
                csv.writeEndArray();
            }
        }
        if (marked > 0) {
            terminal.err()
                    .println(
                            "Warning: put ' before " + marked
                                    + " value(s) that a spreadsheet would run as a formula; --verbatim leaves them as they are");
        }
    }

    /** Returns the number of marks written. */
    private int writeText(String text, JsonGenerator csv) throws IOException {
        boolean marked = needsMark.test(text);
        csv.writeString(marked ? "'" + text : text);
        return marked ? 1 : 0;
    }
}

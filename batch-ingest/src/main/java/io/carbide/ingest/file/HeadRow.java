package io.carbide.ingest.file;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.carbide.ingest.value.Field;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of the first rows of a text file, as one dialect reads it.
 *
 * @param offset where it starts in the text
 */
record HeadRow(long line, int offset, List<String> cells) {
    /**
     * The first rows that are not blank. Each is parsed on its own, so that a stray quote in a title harms no other.
     *
     * @param skipped how many lines to pass over first
     */
    static List<HeadRow> read(String head, Dialect dialect, int skipped, int limit) {
        List<HeadRow> rows = new ArrayList<>();
        Matcher lineEnd = Pattern.compile("\r\n?|\n").matcher(head);
        Escapes escapes = new Escapes(dialect);
        long nextRow = skipped + 1L;
        int offset = 0;
        for (long line = 1; offset < head.length() && rows.size() < limit; line++) {
            int end = lineEnd.find() ? lineEnd.end() : head.length();
            String text = head.substring(offset, end);
            if (line >= nextRow && !text.isBlank()) {
                List<String> cells = parse(text.indexOf(dialect.quote()) < 0 ? text : head.substring(offset), dialect)
                        .orElse(List.of(text.strip()));
                HeadRow row = new HeadRow(
                        line,
                        offset,
                        cells.stream()
                                .map(cell -> restored(cell, escapes).strip())
                                .toList());
                if (row.filled() > 0) {
                    rows.add(row);
                }
                // A quote at the start of a title may be closed by chance further down, and must not hide the header.
                nextRow = line
                        + (rows.size() == 1
                                ? 1
                                : (String.join(",", cells) + ",").lines().count());
            }
            offset = end;
        }
        return rows;
    }

    private static Optional<List<String>> parse(String text, Dialect dialect) {
        try (CsvReader<CsvRecord> reader =
                SeparatedLines.builder(dialect).ofCsvRecord(new StringReader(text + "\n" + Dialect.END_OF_TEXT))) {
            List<String> cells = reader.iterator().next().getFields();
            return cells.get(cells.size() - 1).indexOf(Dialect.END_OF_TEXT) < 0 ? Optional.of(cells) : Optional.empty();
        } catch (CsvParseException | IOException notThisDialect) {
            return Optional.empty();
        }
    }

    private static String restored(String cell, Escapes escapes) {
        Field field = Field.of(cell, Field.Kind.QUOTED);
        escapes.restore(field);
        return field.toString();
    }

    int filled() {
        return (int) cells.stream().filter(cell -> !cell.isEmpty()).count();
    }

    /** How many cells name one of the columns, given by their {@link Names#key}. */
    int matches(Set<String> keys) {
        return (int)
                cells.stream().map(Names::key).distinct().filter(keys::contains).count();
    }
}

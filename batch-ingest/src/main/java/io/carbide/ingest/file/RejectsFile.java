package io.carbide.ingest.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.carbide.ingest.value.Field;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The file of bad rows, made to be mended and loaded again. Each row follows three notes that say where it came from
 * and what is wrong; a load recognizes them and passes over them.
 */
public final class RejectsFile {
    private static final List<String> NOTES = List.of("_reject_file", "_reject_line", "_reject_reason");
    private static final Pattern START = Pattern.compile("(\u00ef\u00bb\u00bf)?\\{?\"?_reject_file\\b");
    /** Stands where a row had left a column to its default, since an empty cell means NULL. */
    private static final String DEFAULT = "_reject_default";
    /** What a spreadsheet would run as a formula or a load take for that mark, perhaps already behind apostrophes. */
    private static final Pattern MISREAD = Pattern.compile("(?!-[\\d.,]*\\z)'*(?:[-=+@\t\r]|" + DEFAULT + "\\z)");

    private static final QuoteStrategy KEEP_TEXT = new QuoteStrategy() {
        @Override
        public boolean quoteEmpty(int line, int field) {
            return true;
        }

        @Override
        public boolean quoteValue(int line, int field, String value) {
            return !value.equals(value.strip());
        }
    };

    private RejectsFile() {}

    /**
     * JSON Lines if all rows came from JSON Lines, and otherwise CSV.
     *
     * @param defaulted the table's columns that have a default
     */
    public static String write(List<BadRow> rows, Set<String> defaulted) {
        if (rows.isEmpty()) {
            return "";
        }
        return rows.stream().allMatch(row -> row.json() != null) ? json(rows) : csv(rows, defaulted);
    }

    private static String json(List<BadRow> rows) {
        StringBuilder text = new StringBuilder();
        for (BadRow row : rows) {
            ObjectNode notes = JsonNodeFactory.instance
                    .objectNode()
                    .put(NOTES.get(0), row.header().file())
                    .put(NOTES.get(1), row.line())
                    .put(NOTES.get(2), row.problem());
            text.append(notes).append('\n').append(row.json()).append('\n');
        }
        return text.toString();
    }

    private static String csv(List<BadRow> rows, Set<String> defaulted) {
        Map<String, String> names = new LinkedHashMap<>();
        Map<Header, List<String>> slotsOfFields = new HashMap<>();
        rows.forEach(row -> slotsOfFields.computeIfAbsent(row.header(), header -> addSlots(header, names)));
        Map<String, Integer> positions = new HashMap<>();
        names.keySet().forEach(slot -> positions.put(slot, positions.size()));
        List<@Nullable String> blank = new ArrayList<>(Collections.nCopies(positions.size(), null));
        defaulted.stream()
                .map(Names::key)
                .filter(positions::containsKey)
                .forEach(slot -> blank.set(requireNonNull(positions.get(slot)), DEFAULT));
        // With the byte-order mark a spreadsheet reads the file as UTF-8.
        StringWriter text = new StringWriter().append('\ufeff');
        try (CsvWriter csv = CsvWriter.builder()
                .quoteStrategy(KEEP_TEXT)
                .lineDelimiter(LineDelimiter.LF)
                .build(text)) {
            csv.writeRecord(withNotes(NOTES, protect(new ArrayList<>(names.values()))));
            for (BadRow row : rows) {
                List<String> notes = List.of(row.header().file(), String.valueOf(row.line()), row.problem());
                List<String> slots = requireNonNull(slotsOfFields.get(row.header()));
                csv.writeRecord(withNotes(notes, cells(row, slots, positions, blank)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** Files may order their columns differently; a slot is a column of the one header that serves them all. */
    private static List<String> addSlots(Header header, Map<String, String> names) {
        List<String> slots = new ArrayList<>();
        for (int i = 0; i < header.names().size(); i++) {
            String key = header.isNamed(i)
                    ? Names.key(header.names().get(i))
                    : header.names().get(i) + "#";
            String slot = key;
            for (int repeat = 1; slots.contains(slot); repeat++) {
                slot = key + "#" + repeat;
            }
            slots.add(slot);
            names.putIfAbsent(slot, header.names().get(i));
        }
        return slots;
    }

    private static List<@Nullable String> cells(
            BadRow row, List<String> slots, Map<String, Integer> positions, List<@Nullable String> blank) {
        List<@Nullable String> given = protect(row.cells());
        if (!row.fitsHeader()) {
            // Unmended, the row must be refused again.
            if (given.size() == positions.size()) {
                given.add(null);
            }
            return given;
        }
        List<@Nullable String> cells = new ArrayList<>(blank);
        for (int i = 0; i < slots.size(); i++) {
            if (!row.leftOut().contains(i)) {
                cells.set(requireNonNull(positions.get(slots.get(i))), given.get(i));
            }
        }
        return cells;
    }

    private static List<@Nullable String> withNotes(List<String> notes, List<@Nullable String> cells) {
        List<@Nullable String> all = protect(new ArrayList<>(notes));
        all.addAll(cells);
        return all;
    }

    private static List<@Nullable String> protect(List<@Nullable String> cells) {
        List<@Nullable String> safe = new ArrayList<>(cells);
        safe.replaceAll(cell -> cell != null && MISREAD.matcher(cell).lookingAt() ? "'" + cell : cell);
        return safe;
    }

    /** Takes off a row's notes, its marks for defaults, and the apostrophes that kept its values from being misread. */
    static void restore(Line line) {
        line.dropFirst(NOTES.size());
        for (int i = 0; i < line.size(); i++) {
            Field field = line.field(i);
            if (field.is(DEFAULT)) {
                field.set("", Field.Kind.PLAIN);
                line.setLeftOut(i, true);
            } else if (field.length() > 1
                    && field.charAt(0) == '\''
                    && MISREAD.matcher(field).region(1, field.length()).lookingAt()) {
                field.set(field.subSequence(1, field.length()), field.kind());
            }
        }
    }

    /** The options for a file of rejects, whose layout is its own whatever the original's was; empty for another file. */
    static Optional<FileOptions> layoutOf(InputFile file, FileOptions given) {
        Matcher start = START.matcher(file.firstBytes());
        if (!start.lookingAt()) {
            return Optional.empty();
        }
        // A spreadsheet that drops the byte-order mark saves in its own encoding.
        boolean asWritten = start.group(1) != null || start.group().startsWith("{");
        return Optional.of(FileOptions.plain(asWritten ? UTF_8 : given.encoding()));
    }

    static boolean isNote(String name) {
        return NOTES.contains(name);
    }

    static boolean isHeader(List<String> names) {
        return names.size() > NOTES.size() && names.subList(0, NOTES.size()).equals(NOTES);
    }

    static List<String> withoutNotes(List<String> names) {
        return isHeader(names) ? names.subList(NOTES.size(), names.size()) : names;
    }
}

package io.carbide.ingest.file;

import io.carbide.ingest.value.Field;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.CopiedFiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds a text file's separator and header from its first lines, or says which option must name them. */
final class CsvLayout {
    /** Room for the widest header allowed and some rows below it. */
    static final int HEAD_CHARS = 256 * 1024;

    private static final int HEAD_ROWS = 50;
    private static final List<String> DELIMITERS = List.of(",", ";", "\t", "|");
    private static final Pattern VALUE = Pattern.compile("[-+]?\\d[\\d.,:/ TZ+-]*");

    private final TextFile file;
    private final String head;
    private final FileOptions options;

    /** The first rows under one separator. */
    private record Reading(Dialect dialect, List<HeadRow> rows) {}

    CsvLayout(TextFile file, String head, FileOptions options) {
        this.file = file;
        this.head = head;
        this.options = options;
    }

    /**
     * The whole file as one part.
     *
     * @param columns the table's columns, which tell its header from a title; empty if the table is yet to be created
     */
    CsvPart find(Collection<String> columns, Consumer<String> warnings) {
        if (CopiedFiles.isCsv(file.name())
                && options.delimiter() == null
                && options.columns().isEmpty()) {
            Dialect dialect = new Dialect(",", '"', Dialect.NO_ESCAPE, false);
            List<HeadRow> first = HeadRow.read(head, dialect, 0, 1);
            if (!first.isEmpty()) {
                return part(
                        first.get(0).cells(),
                        first.get(0),
                        dialect,
                        first.get(0).line(),
                        false);
            }
        }
        List<Reading> readings = (options.delimiter() == null ? DELIMITERS : List.of(options.delimiter()))
                .stream().map(this::read).toList();
        if (readings.get(0).rows().isEmpty() && head.length() >= HEAD_CHARS) {
            throw ErrorCode.LOAD_TOO_LARGE.error("%s has no row in its first %,d characters", file.name(), HEAD_CHARS);
        }
        if (!options.columns().isEmpty()) {
            return withGivenColumns(readings);
        }
        if (readings.get(0).rows().isEmpty()) {
            throw ErrorCode.INVALID_FILE.error("%s is empty: it has not even a header", file.name());
        }
        Set<String> keys = columns.stream().map(Names::key).collect(Collectors.toSet());
        Reading reading = onlyBest(
                readings,
                keys.isEmpty()
                        ? CsvLayout::regularity
                        : each -> byNames(each, keys).matches(keys));
        HeadRow header = keys.isEmpty() ? byWidth(reading) : byNames(reading, keys);
        if (!keys.isEmpty() && header.matches(keys) == 0) {
            throw ErrorCode.INVALID_FILE.error(
                    "%s has no header that names a column of the table (%s); it starts with %s. Name the fields with --columns, or the separator with --delimiter",
                    file.name(),
                    String.join(", ", columns),
                    Field.show(lineOf(reading.rows().get(0))));
        }
        if (keys.isEmpty()) {
            refuseValuesAsNames(header);
            readings.stream()
                    .filter(other -> other != reading && evenRows(other) > 1 && evenRows(other) == evenRows(reading))
                    .findFirst()
                    .ifPresent(other ->
                            warnings.accept("%s, and it was split at the first. Name the other with --delimiter"
                                    .formatted(bothFit(reading, other))));
        }
        checkAbove(header, reading, warnings);
        String text = lineOf(header);
        Dialect dialect = reading.dialect();
        String quote = String.valueOf(dialect.quote());
        boolean quotesAll = text.split(Pattern.quote(quote + dialect.delimiter() + quote), -1).length
                        == header.cells().size()
                && text.startsWith(quote);
        return part(
                header.cells(),
                header,
                dialect,
                header.line(),
                quotesAll && header.cells().size() > 1);
    }

    private Reading read(String delimiter) {
        char quote = options.quote().orElse(Dialect.NO_QUOTE);
        boolean padded = head.contains(delimiter + " " + quote)
                || head.lines().limit(1).anyMatch(line -> line.contains(delimiter + " "));
        Dialect dialect = options.dialect(delimiter, padded);
        return new Reading(dialect, HeadRow.read(new Escapes(dialect).hide(head), dialect, skipLines(), HEAD_ROWS));
    }

    private int skipLines() {
        return Objects.requireNonNullElse(options.skipLines(), 0);
    }

    /** The first of the items with the highest score. */
    private static <T> T best(List<T> items, ToIntFunction<T> score) {
        return items.stream()
                .reduce((first, second) -> score.applyAsInt(second) > score.applyAsInt(first) ? second : first)
                .orElseThrow();
    }

    /** The reading with the highest score, unless another separator splits the rows as well as it does. */
    private Reading onlyBest(List<Reading> readings, ToIntFunction<Reading> score) {
        Reading best = best(readings, score);
        int highest = score.applyAsInt(best);
        for (Reading other : readings) {
            if (other != best
                    && highest > 0
                    && score.applyAsInt(other) == highest
                    && evenRows(other) > 0
                    && evenRows(best) > 0) {
                throw ErrorCode.INVALID_FILE.error("%s. Name the right one with --delimiter", bothFit(best, other));
            }
        }
        return best;
    }

    private String bothFit(Reading one, Reading other) {
        return "%s: the separators %s and %s both fit".formatted(file.name(), separatorOf(one), separatorOf(other));
    }

    private static String separatorOf(Reading reading) {
        String delimiter = reading.dialect().delimiter();
        return delimiter.equals("\t") ? "tab" : Field.show(delimiter);
    }

    /** The right separator gives the most rows of one width. */
    private static int regularity(Reading reading) {
        int rows = evenRows(reading);
        return rows == 0
                ? 0
                : rows * Limits.COLUMNS + usual(reading, row -> row.cells().size());
    }

    /** How many rows have the usual width, or 0 if the separator does not split the usual row. */
    private static int evenRows(Reading reading) {
        int width = usual(reading, row -> row.cells().size());
        long rows = reading.rows().stream()
                .filter(row -> row.cells().size() == width)
                .count();
        return width < 2 ? 0 : (int) rows;
    }

    /** The most frequent measure of the rows; of equally frequent ones the largest. */
    private static int usual(Reading reading, ToIntFunction<HeadRow> measure) {
        return reading.rows().stream()
                .collect(Collectors.groupingBy(measure::applyAsInt, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(0);
    }

    private List<HeadRow> candidates(Reading reading) {
        return options.skipLines() == null
                ? reading.rows()
                : reading.rows().stream().limit(1).toList();
    }

    private HeadRow byNames(Reading reading, Set<String> keys) {
        return reading.rows().isEmpty()
                ? new HeadRow(1, 0, List.of())
                : best(candidates(reading), row -> row.matches(keys));
    }

    /** A header is at least as full as the usual row; a title is not. */
    private HeadRow byWidth(Reading reading) {
        int filled = usual(reading, HeadRow::filled);
        int width = usual(reading, row -> row.cells().size());
        return best(
                candidates(reading),
                row -> row.filled() >= filled && row.cells().size() >= width ? 1 : 0);
    }

    private void refuseValuesAsNames(HeadRow header) {
        Optional<String> value = header.cells().stream()
                .filter(cell -> VALUE.matcher(cell).matches())
                .findFirst();
        if (value.isPresent() && options.skipLines() == null) {
            throw ErrorCode.INVALID_FILE.error(
                    "%s, line %d holds %s, so it is not taken for a header. Name the fields with --columns, or say how many lines stand above the header with --skip-lines",
                    file.name(), header.line(), Field.show(value.get()));
        }
    }

    private void checkAbove(HeadRow header, Reading reading, Consumer<String> warnings) {
        List<HeadRow> above = reading.rows().subList(0, reading.rows().indexOf(header));
        for (HeadRow row : above) {
            if (row.cells().size() >= header.filled() && row.filled() * 2 > header.filled() && header.filled() > 1) {
                throw ErrorCode.INVALID_FILE.error(
                        "%s, line %d looks like a row, but the header seems to be on line %d. Say how many lines stand above the header with --skip-lines",
                        file.name(), row.line(), header.line());
            }
        }
        if (!above.isEmpty()) {
            warnings.accept("%s: the header is on line %d. Skipped what stands above it, starting with %s"
                    .formatted(file.name(), header.line(), Field.show(lineOf(above.get(0)))));
        }
    }

    private CsvPart withGivenColumns(List<Reading> readings) {
        List<String> names = new ArrayList<>(options.columns());
        Reading reading = onlyBest(readings, each -> (int) aboveFooter(each).stream()
                .filter(row -> row.cells().size() == names.size() || endsInSeparator(row))
                .count());
        if (reading.rows().isEmpty()) {
            return part(names, new HeadRow(skipLines() + 1L, head.length(), List.of()), reading.dialect(), 0, false);
        }
        HeadRow first = reading.rows().get(0);
        boolean hasHeader = first.cells().stream()
                .map(Names::key)
                .toList()
                .equals(names.stream().map(Names::key).toList());
        if (reading.rows().stream()
                        .noneMatch(row -> row.cells().size() == names.size() && row.line() <= first.line() + 1)
                && endsInSeparator(first)) {
            names.add("");
        }
        return part(names, first, reading.dialect(), hasHeader ? first.line() : 0, false);
    }

    /** A trailer has no say in the separator. */
    private List<HeadRow> aboveFooter(Reading reading) {
        List<HeadRow> rows = reading.rows();
        int footer = rows.size() < HEAD_ROWS ? Objects.requireNonNullElse(options.skipFooter(), 0) : 0;
        return rows.subList(0, Math.max(0, rows.size() - footer));
    }

    /** Some exports put a separator after every field, the last one too. */
    private boolean endsInSeparator(HeadRow row) {
        int given = options.columns().size();
        return row.cells().size() == given + 1 && row.cells().get(given).isEmpty();
    }

    private CsvPart part(List<String> names, HeadRow first, Dialect dialect, long headerLine, boolean quotesAll) {
        Header header = new Header(file.name(), Format.CSV, RejectsFile.withoutNotes(names), List.of());
        TextRange range = TextRange.whole(file).startingAt(first.offset(), first.line());
        return new CsvPart(
                header,
                range,
                dialect,
                headerLine,
                quotesAll,
                RejectsFile.isHeader(names),
                options.skipFooter() == null && !CopiedFiles.isCsv(file.name()));
    }

    private String lineOf(HeadRow row) {
        return head.substring(row.offset()).lines().findFirst().orElse("");
    }
}

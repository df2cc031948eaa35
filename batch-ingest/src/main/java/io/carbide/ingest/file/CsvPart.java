package io.carbide.ingest.file;

import io.carbide.ingest.value.Field;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.CopiedFiles;
import io.carbide.state.storage.SpreadsheetText;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rows of separated text.
 *
 * @param headerLine the line that holds the header, or 0 if the file has none
 * @param quotesAll whether the header has quotes on every name, as when a program quotes everything
 * @param rejects whether it is a {@link RejectsFile}
 * @param guardsTotals whether a last row that calls itself a total is refused
 */
record CsvPart(
        Header header,
        TextRange range,
        Dialect dialect,
        long headerLine,
        boolean quotesAll,
        boolean rejects,
        boolean guardsTotals)
        implements Part {
    private static final Pattern TOTAL = Pattern.compile("\\s*(grand )?(totals?|sum):?\\s*", Pattern.CASE_INSENSITIVE);
    private static final int LONGEST_TOTAL = 16;

    @Override
    public long bytes() {
        return range.bytes();
    }

    @Override
    public Lines open() {
        return new Rows(new SeparatedLines(range, dialect));
    }

    CsvPart over(TextRange piece) {
        return new CsvPart(header, piece, dialect, headerLine, quotesAll, rejects, guardsTotals);
    }

    private final class Rows implements Lines {
        private final Lines lines;
        private final Matcher total = TOTAL.matcher("");
        private final boolean hasMarkedText =
                CopiedFiles.hasMarkedText(range.file().name());
        private long totalLine;

        Rows(Lines lines) {
            this.lines = lines;
        }

        @Override
        public @Nullable Line next() {
            Line line = lines.next();
            if (line != null && line.number() == headerLine) {
                line = lines.next();
            }
            if (line == null) {
                refuseTotal();
                return null;
            }
            if (quotesAll) {
                dropMeaninglessQuotes(line);
            }
            if (rejects) {
                RejectsFile.restore(line);
            }
            if (hasMarkedText) {
                takeOffMarks(line);
            }
            String misfit = header.misfitOf(line, headerLine == 0 ? "--columns names" : "the header has");
            if (misfit != null) {
                line.setFlaw(misfit);
            }
            Field first = line.field(0);
            boolean word = first.length() > 0 && first.length() <= LONGEST_TOTAL && first.charAt(0) > '9';
            totalLine = word && total.reset(first).matches() ? line.number() : 0;
            return line;
        }

        private void takeOffMarks(Line line) {
            for (int i = 0; i < line.size(); i++) {
                Field field = line.field(i);
                if (SpreadsheetText.isMarked(field)) {
                    field.set(field.subSequence(1, field.length()), field.kind());
                }
            }
        }

        private void refuseTotal() {
            if (totalLine > 0 && guardsTotals && range.isLast()) {
                throw ErrorCode.INVALID_FILE.error(
                        "%s: the last row looks like a total. Leave it out with --skip-footer 1, or load it with --skip-footer 0",
                        header.place(totalLine));
            }
        }

        /** A program that quotes everything cannot tell an empty text from a missing value, which is far more common. */
        private void dropMeaninglessQuotes(Line line) {
            for (int i = 0; i < line.size(); i++) {
                if (line.field(i).kind() != Field.Kind.QUOTED) {
                    return;
                }
            }
            for (int i = 0; i < line.size(); i++) {
                line.field(i).setKind(Field.Kind.ALWAYS_QUOTED);
            }
        }

        @Override
        public double shareRead() {
            return lines.shareRead();
        }

        @Override
        public void close() {
            lines.close();
        }
    }
}

package io.carbide.ingest.file;

import com.google.common.base.CharMatcher;
import io.carbide.state.error.ErrorCode;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognizes each file's format and layout, and cuts the files into parts to be read in parallel. */
public final class FileOpener {
    private static final long PART_BYTES = 8L << 20;
    private static final Pattern JSON_OBJECT = Pattern.compile("\\s*\\{\\s*[\"}]");

    /** An array of objects, an empty one, or an object that goes on below its first line. */
    private static final Pattern JSON_OVER_LINES =
            Pattern.compile("\\s*+(\\[\\s*+(\\{|]\\s*+\\z)|\\{[ \\t]*+[\\r\\n]\\s*+\")");

    /** The first bytes of files that people try to load, and what to do about each. */
    private static final Map<String, String> FOREIGN = Map.of(
            "PK\u0003\u0004", "a spreadsheet or a zip archive. Save it as CSV, or unpack it",
            "\u00d0\u00cf\u0011\u00e0", "a spreadsheet. Save it as CSV",
            "BZh91AY", "compressed with bzip2. Unpack it, or use gzip or zstd",
            "\u00fd7zXZ", "compressed with xz. Unpack it, or use gzip or zstd");

    private final FileOptions options;
    private final Workers workers;
    private final long partBytes;

    /**
     * A text file whose layout is known, ready for the pass that cuts it.
     *
     * @param csv null for JSON
     */
    private record Uncut(TextRange range, @Nullable CsvPart csv, boolean spansLines, int footer, long partBytes)
            implements Serializable {
        List<TextRange> cut() {
            Dialect dialect = csv == null ? Dialect.WHOLE_LINES : csv.dialect();
            return spansLines ? List.of(range) : RangeCutter.cut(range.withoutFooter(footer), dialect, partBytes);
        }
    }

    public FileOpener(FileOptions options, Workers workers) {
        this(options, workers, PART_BYTES);
    }

    FileOpener(FileOptions options, Workers workers, long partBytes) {
        this.options = options;
        this.workers = workers;
        this.partBytes = partBytes;
    }

    /**
     * The parts of all files; each file has at least one.
     *
     * @param columns the table's columns, or none if it is yet to be created
     */
    public List<Part> open(List<InputFile> files, Collection<String> columns, Consumer<String> warnings) {
        List<String> known = List.copyOf(columns);
        FolderColumns folders = new FolderColumns(files, known, options.addsFolderKeys(), warnings);
        List<Part> parts = new ArrayList<>();
        List<Uncut> texts = new ArrayList<>();
        for (InputFile file : files) {
            Optional<ColumnarFile> columnar = ColumnarFile.recognize(file, options.format());
            if (columnar.isPresent()) {
                parts.addAll(folders.addTo(
                        new ColumnarLayout(columnar.get(), options, known, warnings).cut(partBytes), file));
            } else {
                texts.add(recognize(file, columns, warnings));
            }
        }
        List<List<TextRange>> ranges = workers.map(texts, Uncut::cut);
        List<List<JsonText>> json = new ArrayList<>();
        for (int i = 0; i < texts.size(); i++) {
            Uncut text = texts.get(i);
            CsvPart csv = text.csv();
            if (csv == null) {
                json.add(ranges.get(i).stream()
                        .map(range -> new JsonText(range, text.spansLines()))
                        .toList());
            } else {
                parts.addAll(folders.addTo(
                        ranges.get(i).stream().<Part>map(csv::over).toList(),
                        text.range().file().file()));
            }
        }
        parts.addAll(jsonParts(json, new ColumnFinder(known), folders));
        return parts;
    }

    private Uncut recognize(InputFile file, Collection<String> columns, Consumer<String> warnings) {
        String firstBytes = file.firstBytes();
        FOREIGN.forEach((magic, advice) -> {
            if (firstBytes.startsWith(magic)) {
                throw ErrorCode.INVALID_FILE.error("%s is %s", file.name(), advice);
            }
        });
        FileOptions layout = RejectsFile.layoutOf(file, options).orElse(options);
        TextFile text = TextFile.of(file, layout.encoding());
        String head = text.head(CsvLayout.HEAD_CHARS);
        if (head.lines().limit(1).anyMatch(line -> CharMatcher.is('\0').countIn(line) * 3 > line.length())) {
            throw ErrorCode.INVALID_FILE.error(
                    "%s is not %s text: it is full of NUL bytes. If it is UTF-16, use --encoding UTF-16LE or UTF-16BE",
                    file.name(), layout.encoding());
        }
        int footer = Objects.requireNonNullElse(layout.skipFooter(), 0);
        boolean spansLines = JSON_OVER_LINES.matcher(head).lookingAt();
        if (layout.format() == null
                ? spansLines || JSON_OBJECT.matcher(head).lookingAt() || isNamedJson(file)
                : layout.format() == Format.JSONL) {
            if (!layout.columns().isEmpty() || layout.skipLines() != null) {
                throw ErrorCode.INVALID_REQUEST.error(
                        "--columns and --skip-lines do not apply to %s, which is %s",
                        file.name(), spansLines ? "JSON" : "JSON Lines");
            }
            if (spansLines && footer > 0) {
                throw ErrorCode.INVALID_REQUEST.error(
                        "--skip-footer does not apply to %s, whose JSON has no row on each line", file.name());
            }
            return new Uncut(TextRange.whole(text), null, spansLines, footer, partBytes);
        }
        CsvPart csv = new CsvLayout(text, head, layout).find(columns, warnings);
        return new Uncut(csv.range(), csv, false, footer, partBytes);
    }

    /** The name speaks for a file whose first line does not, such as an empty one. */
    private static boolean isNamedJson(InputFile file) {
        return file.name().matches("(?is).*\\.(jsonl|ndjson|json)(\\.gz|\\.zstd?)?")
                && !file.firstBytes().contains("_reject_file");
    }

    /** @param files the texts of each */
    private List<Part> jsonParts(List<List<JsonText>> files, ColumnFinder columns, FolderColumns folders) {
        Iterator<List<String>> found = workers.map(
                        files.stream().flatMap(List::stream).toList(), JsonPart::keys)
                .iterator();
        List<Part> parts = new ArrayList<>();
        for (List<JsonText> texts : files) {
            Set<String> keys = new LinkedHashSet<>();
            texts.forEach(text -> keys.addAll(found.next()));
            parts.addAll(folders.addTo(
                    JsonPart.of(texts, keys, columns),
                    texts.get(0).range().file().file()));
        }
        return parts;
    }
}

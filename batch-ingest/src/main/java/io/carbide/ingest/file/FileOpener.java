package io.carbide.ingest.file;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import io.carbide.state.error.ErrorCode;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognizes each file's format and layout, and cuts the files into parts to be read in parallel. */
public final class FileOpener {
    private static final long PART_BYTES = 8L << 20;
    private static final Pattern JSON_OBJECT = Pattern.compile("\\s*\\{\\s*[\"}]");
    private static final Pattern JSON_ARRAY = Pattern.compile("\\s*\\[\\s*\\{");
    /** The first bytes of files that people try to load, and what to do about each. */
    private static final Map<String, String> FOREIGN = Map.of(
            "PK\u0003\u0004", "a spreadsheet or a zip archive. Save it as CSV, or unpack it",
            "\u00d0\u00cf\u0011\u00e0", "a spreadsheet. Save it as CSV",
            "BZh91AY", "compressed with bzip2. Unpack it, or use gzip",
            "\u00fd7zXZ", "compressed with xz. Unpack it, or use gzip",
            "(\u00b5/\u00fd", "compressed with Zstandard. Unpack it, or use gzip");

    private final FileOptions options;
    private final Workers workers;
    private final long partBytes;

    /** A text file whose layout is known, ready for the pass that cuts it. */
    private record Uncut(TextRange range, @Nullable CsvPart csv, int footer, long partBytes) implements Serializable {
        List<TextRange> cut() {
            return RangeCutter.cut(
                    range.withoutFooter(footer), csv == null ? Dialect.WHOLE_LINES : csv.dialect(), partBytes);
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
        List<Part> parts = new ArrayList<>();
        List<Uncut> texts = new ArrayList<>();
        for (InputFile file : files) {
            if (options.format() == null ? isParquet(file) : options.format() == Format.PARQUET) {
                parts.addAll(ParquetPart.cut(file, partBytes));
            } else {
                texts.add(recognize(file, columns, warnings));
            }
        }
        List<List<TextRange>> ranges = workers.map(texts, Uncut::cut);
        List<TextRange> json = new ArrayList<>();
        for (int i = 0; i < texts.size(); i++) {
            CsvPart csv = texts.get(i).csv();
            if (csv == null) {
                json.addAll(ranges.get(i));
            } else {
                ranges.get(i).forEach(range -> parts.add(csv.over(range)));
            }
        }
        parts.addAll(jsonParts(json));
        return parts;
    }

    /** The binary bytes beside the mark tell it from a header that starts with the same letters. */
    private static boolean isParquet(InputFile file) {
        return file.firstBytes().matches("(?s)PAR1[\\x00-\\x1f].*") || file.endsWith("\0" + ParquetPart.MAGIC);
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
        if (layout.format() != Format.CSV && JSON_ARRAY.matcher(head).lookingAt()) {
            throw ErrorCode.INVALID_FILE.error(
                    "%s is one JSON array, not JSON Lines. Put one object on each line, as jq -c '.[]' does",
                    file.name());
        }
        if (layout.format() == null
                ? JSON_OBJECT.matcher(head).lookingAt() || isNamedJson(file)
                : layout.format() == Format.JSONL) {
            if (!layout.columns().isEmpty() || layout.skipLines() != null) {
                throw ErrorCode.INVALID_REQUEST.error(
                        "--columns and --skip-lines do not apply to %s, which is JSON Lines", file.name());
            }
            return new Uncut(TextRange.whole(text), null, footer, partBytes);
        }
        CsvPart csv = new CsvLayout(text, head, layout).find(columns, warnings);
        return new Uncut(csv.range(), csv, footer, partBytes);
    }

    /** The name speaks for a file whose first line does not, such as an empty one. */
    private static boolean isNamedJson(InputFile file) {
        return file.name().matches("(?is).*\\.(jsonl|ndjson|json)(\\.gz)?")
                && !file.firstBytes().contains("_reject_file");
    }

    private List<Part> jsonParts(List<TextRange> ranges) {
        List<List<String>> found = workers.map(ranges, JsonPart::keys);
        Map<TextFile, Set<String>> keys = new HashMap<>();
        for (int i = 0; i < ranges.size(); i++) {
            keys.computeIfAbsent(ranges.get(i).file(), file -> new LinkedHashSet<>())
                    .addAll(found.get(i));
        }
        Map<TextFile, Header> headers = new HashMap<>();
        keys.forEach((file, names) ->
                headers.put(file, new Header(file.name(), Format.JSONL, List.copyOf(names), List.of())));
        return ranges.stream()
                .<Part>map(range -> new JsonPart(requireNonNull(headers.get(range.file())), range))
                .toList();
    }
}

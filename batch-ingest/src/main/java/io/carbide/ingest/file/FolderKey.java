package io.carbide.ingest.file;

import com.google.common.base.Utf8;
import io.carbide.ingest.value.Field;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a folder named {@code key=value} says about the rows below it, as Hive, Spark, pandas and DuckDB write it.
 *
 * @param value null for a folder of rows that have NULL there
 */
public record FolderKey(String name, @Nullable String value) implements Serializable {
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");
    private static final Pattern FRACTION = Pattern.compile("-?(0|[1-9]\\d*)\\.\\d+([eE][-+]?\\d+)?");

    /** As pyarrow names the folder of a long whole number in a column of floating ones, which pandas makes for a gap. */
    private static final Pattern LONG_FLOAT = Pattern.compile("-?\\d(\\.\\d+)?e\\+(09|1[0-4])");

    /** The keys of those folders that have one. */
    public static List<FolderKey> of(List<String> folders) {
        return folders.stream().flatMap(folder -> parse(folder).stream()).toList();
    }

    /**
     * The folders with a key that stand for a file: all below the path that the user named, and those with which that path's own
     * folders end. So {@code sales/day=1} has a day, and {@code env=test/sales} has no env.
     *
     * @param folders of the file's path, from the top
     * @param named how many names the user's path has
     */
    public static List<String> foldersOf(List<String> folders, int named) {
        int first = Math.min(named, folders.size());
        while (first > 0 && parse(folders.get(first - 1)).isPresent()) {
            first--;
        }
        return folders.stream()
                .skip(first)
                .filter(folder -> parse(folder).isPresent())
                .toList();
    }

    private static Optional<FolderKey> parse(String folder) {
        int sign = folder.indexOf('=');
        String name = unescape(folder.substring(0, Math.max(0, sign)));
        if (Names.key(name).isEmpty()) {
            return Optional.empty();
        }
        String value = folder.substring(sign + 1);
        return Optional.of(new FolderKey(name, value.equals(NULL) ? null : unescape(value)));
    }

    /** A percent sign that starts no escape of UTF-8 is text, and so is a plus. */
    private static String unescape(String text) {
        return ESCAPES.matcher(text).replaceAll(run -> {
            byte[] bytes = HexFormat.of().withPrefix("%").parseHex(run.group());
            return Matcher.quoteReplacement(
                    Utf8.isWellFormed(bytes) ? new String(bytes, StandardCharsets.UTF_8) : run.group());
        });
    }

    /** Programs write a folder's fraction with a point, whatever mark the files have. */
    public Field toField() {
        if (value == null) {
            return Field.of("", Field.Kind.NULL);
        }
        if (LONG_FLOAT.matcher(value).matches()) {
            return Field.of(new BigDecimal(value).toPlainString(), Field.Kind.TYPED);
        }
        Field.Kind text = value.isEmpty() ? Field.Kind.QUOTED : Field.Kind.ALWAYS_QUOTED;
        return Field.of(value, FRACTION.matcher(value).matches() ? Field.Kind.TYPED : text);
    }
}

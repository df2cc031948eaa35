package io.carbide.ingest.file;

import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * What the fields of a file's rows are called.
 *
 * @param names empty for a field with no name, and {@link #SKIPPED} for one that is not to be loaded
 * @param types the declared type of each field, where the format has them; otherwise empty
 * @param folderFields how many of the last fields come from the file's folders. These declare no type
 */
public record Header(String file, Format format, List<String> names, List<DataType> types, int folderFields)
        implements Serializable {
    public static final String SKIPPED = "-";

    public Header {
        if (names.size() > Limits.COLUMNS) {
            throw tooWide(file);
        }
        names = List.copyOf(names);
        types = List.copyOf(types);
    }

    public Header(String file, Format format, List<String> names, List<DataType> types) {
        this(file, format, names, types, 0);
    }

    Header withFolderFields(List<String> added) {
        return new Header(
                file, format, Stream.concat(names.stream(), added.stream()).toList(), types, added.size());
    }

    public boolean declaresType(int field) {
        return field < types.size();
    }

    public boolean isOfFolder(int field) {
        return field >= names.size() - folderFields;
    }

    static CarbideException tooWide(String place) {
        return ErrorCode.LOAD_TOO_LARGE.error(
                "%s has more than %,d columns, the most that a load takes", place, Limits.COLUMNS);
    }

    /** Whether the field has a name and is to be loaded. */
    public boolean isNamed(int field) {
        return !names.get(field).isEmpty() && !names.get(field).equals(SKIPPED);
    }

    /** The positions of the fields that are to be loaded but fill none of these columns. */
    public List<Integer> fieldsBeyond(List<String> columns) {
        ColumnFinder finder = new ColumnFinder(columns);
        return IntStream.range(0, names.size())
                .filter(i -> isNamed(i) && finder.find(names.get(i)).isEmpty())
                .boxed()
                .toList();
    }

    /**
     * Why a row of separated text cannot stand under this header, if it cannot.
     *
     * @param naming says what gave the names, as in "the header has"
     */
    @Nullable
    String misfitOf(Line line, String naming) {
        if (line.size() != names.size()) {
            return "the row has %d %s, but %s %d"
                    .formatted(line.size(), line.size() == 1 ? "field" : "fields", naming, names.size());
        }
        for (int i = 0; i < line.size(); i++) {
            if (!line.field(i).is(names.get(i))) {
                return null;
            }
        }
        return line.size() > 1 ? "the row repeats the header" : null;
    }

    public String place(long line) {
        return file + (format.isColumnar() ? ", row " : ", line ") + line;
    }
}

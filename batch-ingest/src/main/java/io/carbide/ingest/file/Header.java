package io.carbide.ingest.file;

import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/**
 * What the fields of a file's rows are called.
 *
 * @param names empty for a field with no name, and {@link #SKIPPED} for one that is not to be loaded
 * @param types the declared type of each field, where the format has them; otherwise empty
 */
public record Header(String file, Format format, List<String> names, List<DataType> types) implements Serializable {
    public static final String SKIPPED = "-";

    public Header {
        if (names.size() > Limits.COLUMNS) {
            throw tooWide(file);
        }
        names = List.copyOf(names);
        types = List.copyOf(types);
    }

    static CarbideException tooWide(String place) {
        return ErrorCode.LOAD_TOO_LARGE.error(
                "%s has more than %,d columns, the most that a load takes", place, Limits.COLUMNS);
    }

    /** Whether the field has a name and is to be loaded. */
    public boolean isNamed(int field) {
        return !names.get(field).isEmpty() && !names.get(field).equals(SKIPPED);
    }

    public String place(long line) {
        return file + (format == Format.PARQUET ? ", row " : ", line ") + line;
    }
}

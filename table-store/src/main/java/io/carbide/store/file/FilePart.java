package io.carbide.store.file;

import io.carbide.store.table.DataFile;
import io.carbide.store.values.Constraint;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** One blocklet of a file: the unit in which a scan is divided among tasks. */
public record FilePart(DataFile file, int blocklet, int rows) implements Serializable {
    /** The parts of these files whose bounds allow a row that satisfies the constraint. */
    public static List<FilePart> matching(List<DataFile> files, Constraint constraint, FileCache cache) {
        List<FilePart> parts = new ArrayList<>();
        FileCache indexes = FetchTogether.indexes(files, cache);
        files.forEach(file -> parts.addAll(FileIndex.of(file, indexes).partsMatching(file, constraint)));
        return parts;
    }
}

package io.carbide.ingest.file;

import io.carbide.ingest.value.Field;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Gives the files of a load the columns that their {@linkplain FolderKey folders} stand for. */
final class FolderColumns {
    private final ColumnFinder columns;
    private final Consumer<String> warnings;

    /** The first spelling of each key that is loaded, by the column that it fills. */
    private final Map<String, String> names = new LinkedHashMap<>();

    private final Set<String> warned = new HashSet<>();

    /**
     * @param columns the table's, or none if it is yet to be created
     * @param addsColumns whether a key that fills none of them is wanted too
     */
    FolderColumns(List<InputFile> files, List<String> columns, boolean addsColumns, Consumer<String> warnings) {
        this.columns = new ColumnFinder(columns);
        this.warnings = warnings;
        for (InputFile file : files) {
            for (FolderKey key : file.folderKeys()) {
                if (columns.isEmpty()
                        || addsColumns
                        || this.columns.find(key.name()).isPresent()) {
                    names.putIfAbsent(this.columns.identify(key.name()), key.name());
                } else {
                    warnOnce(
                            "Left out the folders' key %s, which the table lacks. Add it with --add-columns",
                            key.name(), file);
                }
            }
        }
    }

    /** @param parts all of the file's */
    List<Part> addTo(List<Part> parts, InputFile file) {
        if (names.isEmpty()) {
            return parts;
        }
        Header own = parts.get(0).header();
        List<String> filled = own.names().stream().map(columns::identify).toList();
        Map<String, FolderKey> keys = keysOf(file);
        List<String> added = new ArrayList<>();
        Map<Integer, FolderKey> values = new TreeMap<>();
        names.forEach((column, name) -> {
            int field = filled.indexOf(column);
            FolderKey key = keys.get(column);
            if (field < 0) {
                field = filled.size() + added.size();
                added.add(name);
                if (key == null) {
                    warnOnce("Some files lie in no folder with the key %s, such as %s. Their rows lack it", name, file);
                }
            } else if (key != null) {
                warnOnce("The folders' key %s is also a field of %s. A row's own value comes first", name, file);
            }
            if (key != null) {
                values.put(field, key);
            }
        });
        Header header = own.withFolderFields(added);
        return parts.stream()
                .<Part>map(part -> new FolderPart(header, part, values))
                .toList();
    }

    private Map<String, FolderKey> keysOf(InputFile file) {
        Map<String, FolderKey> keys = new HashMap<>();
        for (FolderKey key : file.folderKeys()) {
            String column = columns.identify(key.name());
            FolderKey outer = keys.put(column, key);
            if (outer != null && names.containsKey(column) && !Objects.equals(outer.value(), key.value())) {
                throw ErrorCode.INVALID_FILE.error(
                        "%s lies in two folders that give %s different values", file.name(), Field.show(key.name()));
            }
        }
        return keys;
    }

    /** A folder may hold thousands of files, of which the first serves as the example. */
    private void warnOnce(String message, String key, InputFile file) {
        if (warned.add(message + key)) {
            warnings.accept(message.formatted(Field.show(key), file.name()));
        }
    }
}

package io.carbide.testing;

import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Looks at a table's files from outside. */
public final class TableFiles {
    private TableFiles() {}

    public static Snapshot snapshot(String table) {
        return TestWarehouse.shared().store().tables().stream()
                .filter(each -> each.name().equals(new TableName("default", table)))
                .findAny()
                .orElseThrow();
    }

    public static Path folder(String table) {
        return TestWarehouse.shared()
                .engine()
                .folder()
                .warehouse()
                .resolve("default.tables")
                .resolve(table + "-" + snapshot(table).definition().id());
    }

    /** The files under a folder whose names end so. */
    public static List<Path> under(Path folder, String ending) {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile)
                    .filter(file -> file.toString().endsWith(ending))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package io.carbide.system;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/**
 * Where a test's servers keep their warehouse.
 *
 * @param settings lines of the configuration file
 * @param files lists those of Carbide's tables in the database {@code default}
 */
record Storage(String settings, Supplier<List<Path>> files) {
    static Storage local(Path warehouse) {
        return new Storage("storage.warehouse = " + warehouse + "\n", () -> Leftovers.filesIn(warehouse));
    }
}

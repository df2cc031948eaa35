package io.carbide.benchmark;

import io.carbide.engine.sql.SqlText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.FileUtils;

/** An engine that runs SQL, and remembers from run to run which tables it has finished building. */
interface Peer extends AutoCloseable {
    /** Runs a statement and reads every value of its result. */
    List<List<String>> query(String sql);

    /** Runs a query that ends with a comparison, to which this adds the key. */
    default List<List<String>> lookUp(String start, String key) {
        return query(start + SqlText.string(key));
    }

    /** Holds all that the engine stores. Deleting it makes the next run build the tables again. */
    Path folder();

    /** Of its process so far, where the system tells. */
    default Optional<Long> peakMegabytes() {
        return Optional.empty();
    }

    @Override
    void close();

    static boolean hasBuilt(Path folder, String table) {
        return Files.exists(marker(folder, table));
    }

    /** Builds a table unless an earlier run has. */
    default void ensure(String table, Runnable build) {
        if (!hasBuilt(folder(), table)) {
            rebuild(table, build);
        }
    }

    /** Drops a table and builds it again. A build that is interrupted does not count. */
    default void rebuild(String table, Runnable build) {
        try {
            drop(table);
            Progress.step("Building " + table + " on " + folder().getFileName(), build);
            Files.createDirectories(folder().resolve("built"));
            Files.createFile(marker(folder(), table));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    default void drop(String table) {
        FileUtils.deleteQuietly(marker(folder(), table).toFile());
        query("DROP TABLE IF EXISTS " + table);
    }

    private static Path marker(Path folder, String table) {
        return folder.resolve("built").resolve(table);
    }
}

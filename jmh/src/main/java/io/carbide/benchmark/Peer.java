package io.carbide.benchmark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** An engine that runs SQL, and remembers from run to run which tables it has finished building. */
interface Peer extends AutoCloseable {
    /** Runs a statement and reads every value of its result. */
    List<List<String>> query(String sql);

    /** Holds all that the engine stores. Deleting it makes the next run build the tables again. */
    Path folder();

    @Override
    void close();

    /** Builds a table unless an earlier run has. */
    default void ensure(String table, Runnable build) {
        if (!Files.exists(marker(table))) {
            rebuild(table, build);
        }
    }

    /** Drops a table and builds it again. A build that is interrupted does not count. */
    default void rebuild(String table, Runnable build) {
        try {
            drop(table);
            Progress.step("Building " + table + " on " + folder().getFileName(), build);
            Files.createDirectories(folder().resolve("built"));
            Files.createFile(marker(table));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    default void drop(String table) {
        FileUtils.deleteQuietly(marker(table).toFile());
        query("DROP TABLE IF EXISTS " + table);
    }

    private Path marker(String table) {
        return folder().resolve("built").resolve(table);
    }
}

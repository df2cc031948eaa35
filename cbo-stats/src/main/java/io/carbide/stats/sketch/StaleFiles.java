package io.carbide.stats.sketch;

import io.carbide.store.file.FileCache;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;

/** The files of a snapshot that have no statistics yet. */
public final class StaleFiles {
    /** Fewer rows are read in less time than a Spark job takes to start. */
    private static final long ROWS_WORTH_A_JOB = 20_000;

    private final TableDefinition table;
    private final FileCache cache;
    private final Set<DataFile> files = ConcurrentHashMap.newKeySet();

    private StaleFiles(Snapshot snapshot) {
        table = snapshot.definition();
        cache = snapshot.cache();
        files.addAll(snapshot.files());
    }

    public static StaleFiles of(Snapshot snapshot) {
        StaleFiles stale = snapshot.derived(StaleFiles.class, StaleFiles::new);
        stale.files.removeIf(FileSketches::existFor);
        return stale;
    }

    public boolean isEmpty() {
        return files.isEmpty();
    }

    public List<DataFile> among(List<DataFile> candidates) {
        return candidates.stream().filter(files::contains).toList();
    }

    boolean contains(DataFile file) {
        return files.contains(file);
    }

    void add(DataFile damaged) {
        files.add(damaged);
    }

    /** Gives files their statistics, in at most this many tasks. It needs their snapshot pinned, and no lock. */
    public void analyze(List<DataFile> chosen, int maxTasks, SparkContext spark) {
        TableDefinition definition = table;
        FileCache fileCache = cache;
        if (TableStatistics.rowsOf(chosen) < ROWS_WORTH_A_JOB) {
            chosen.forEach(file -> FileSketches.write(file, definition, fileCache));
        } else {
            JavaSparkContext.fromSparkContext(spark)
                    .parallelize(chosen, Math.min(chosen.size(), maxTasks))
                    .foreach(file -> {
                        TaskContext.get().killTaskIfInterrupted();
                        FileSketches.write(file, definition, fileCache);
                    });
        }
    }
}

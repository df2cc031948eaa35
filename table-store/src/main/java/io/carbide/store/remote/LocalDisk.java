package io.carbide.store.remote;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.SparkEnv;

/** This JVM's own disk, for what is on its way to remote storage or has come from there. */
public final class LocalDisk {
    /** The Spark setting in which the size of the cache reaches every JVM. */
    public static final String CACHE_MEGABYTES = "spark.carbide.cacheMegabytes";

    public static final long DEFAULT_CACHE_MEGABYTES = 10_240;

    private LocalDisk() {}

    public static long cacheBytes() {
        return SparkEnv.get().conf().getLong(CACHE_MEGABYTES, DEFAULT_CACHE_MEGABYTES) << 20;
    }

    /** An empty folder among Spark's temporary files, which go when Spark stops or a server starts. */
    public static Path newFolder() throws IOException {
        return Files.createDirectories(SparkEnv.get()
                .blockManager()
                .diskBlockManager()
                .createTempLocalBlock()
                ._2()
                .toPath());
    }
}

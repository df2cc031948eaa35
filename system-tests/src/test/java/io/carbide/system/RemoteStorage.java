package io.carbide.system;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** Storage that a cluster's processes share, and that can be taken away from them. */
interface RemoteStorage extends AutoCloseable {
    String url(String folder);

    /** What a client needs to reach it, as Hadoop's {@code key=value}. */
    List<String> hadoopSettings();

    void takeAway();

    void bringBack() throws IOException;

    @Override
    void close() throws IOException;

    /** The same as lines of a configuration file. */
    default String configuration() {
        return hadoopSettings().stream()
                .map(setting -> "spark.hadoop." + setting + "\n")
                .collect(Collectors.joining());
    }
}

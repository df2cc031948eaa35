package io.carbide.benchmark;

import java.util.List;
import java.util.stream.Stream;

/** The settings with which each peer is at its best on one machine. docs/benchmarks.md lists them. */
final class PeerSettings {
    /** For both Sparks. Their server also gives each core a shuffle partition. */
    private static final List<String> ANY_SPARK = List.of(
            "spark.sql.cbo.enabled=true",
            "spark.sql.cbo.joinReorder.enabled=true",
            "spark.sql.adaptive.enabled=true",
            "spark.sql.autoBroadcastJoinThreshold=64m",
            "spark.sql.join.preferSortMergeJoin=false",
            "spark.sql.codegen.cache.maxEntries=2000",
            "spark.serializer=org.apache.spark.serializer.KryoSerializer",
            // No byte crosses a network.
            "spark.shuffle.compress=false",
            "spark.broadcast.compress=false");

    static final List<String> STOCK = ANY_SPARK;

    static final List<String> SPARK = Stream.concat(
                    ANY_SPARK.stream(),
                    Stream.of(
                            "spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold=256m",
                            // The default type has no statistics.
                            "spark.sql.parquet.outputTimestampType=TIMESTAMP_MICROS"))
            .toList();

    /** Those that Trino's manual recommends for this version, but for the heap's size. */
    static final List<String> TRINO_JVM = List.of(
            "-XX:InitialRAMPercentage=80",
            "-XX:G1HeapRegionSize=32M",
            "-XX:+ExplicitGCInvokesConcurrent",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:-OmitStackTraceInFastThrow",
            "-XX:ReservedCodeCacheSize=512M",
            "-XX:PerMethodRecompilationCutoff=10000",
            "-XX:PerBytecodeRecompilationCutoff=10000",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:+UseAESCTRIntrinsics",
            "-XX:-G1UsePreventiveGC",
            "-XX:GCLockerRetryAllocationCount=32",
            "-Djdk.attach.allowAttachSelf=true",
            "-Djdk.nio.maxCachedBufferSize=2000000",
            "-Dfile.encoding=UTF-8",
            "-Duser.timezone=UTC");

    /** Its defaults already reorder joins by cost, filter scans by a join's keys and give each core a thread. */
    static final String TRINO =
            """
            query.max-memory-per-node=3GB
            memory.heap-headroom-per-node=512MB
            """;

    static final String TRINO_HIVE =
            """
            hive.metastore-cache-ttl=1d
            hive.file-status-cache-tables=*
            hive.file-status-cache-expire-time=1d
            """;

    private PeerSettings() {}
}

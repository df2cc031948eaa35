package io.carbide.stats;

import io.carbide.engine.sql.Statements;
import io.carbide.stats.hive.WriteHiveBuckets;
import io.carbide.stats.join.JoinPlanning;
import io.carbide.stats.tune.Tuning;
import io.carbide.store.TableStore;
import java.util.List;
import org.apache.spark.SparkContext;

/** This module's part in the pipeline. Its rules must follow those that prune. */
public final class Optimizations {
    private Optimizations() {}

    public static List<Statements> all(TableStore store, SparkContext spark) {
        return List.of(
                new StatisticsStatements(store),
                new JoinPlanning(spark.defaultParallelism()),
                new WriteHiveBuckets(store.changes()),
                new Tuning());
    }
}

package io.carbide.optimizer.join;

import io.carbide.optimizer.hive.HiveScan;
import io.carbide.store.scan.ScanExec;
import java.util.Optional;
import org.apache.spark.sql.execution.SparkPlan;

/** A scan that has all the bucket columns of its table, and so could yield its rows by bucket. */
interface BucketedScan {
    int buckets();

    /** The scan with a partition for each remainder of the bucket's number by the count, which divides {@link #buckets}. */
    SparkPlan groupedInto(int count);

    /** Whether every row is certainly in its bucket. This may be slow, so it is asked last. */
    default boolean isTrusted() {
        return true;
    }

    /** Not a scan in one task: the operators above it, such as a LIMIT, rely on having all rows. */
    static Optional<BucketedScan> of(SparkPlan leaf) {
        return leaf instanceof ScanExec scan
                        && scan.availableBuckets() > 0
                        && !scan.source().isOneTask()
                ? Optional.of(new Carbon(scan))
                : HiveScan.of(leaf).map(Hive::new);
    }

    /** Carbide alone writes these files, and places each row by Spark's own hash. */
    record Carbon(ScanExec scan) implements BucketedScan {
        @Override
        public int buckets() {
            return scan.availableBuckets();
        }

        @Override
        public SparkPlan groupedInto(int count) {
            return scan.groupedInto(count);
        }
    }

    record Hive(HiveScan scan) implements BucketedScan {
        @Override
        public int buckets() {
            return scan.buckets();
        }

        @Override
        public SparkPlan groupedInto(int count) {
            return scan.groupedInto(count);
        }

        @Override
        public boolean isTrusted() {
            return scan.areRowsInTheirBuckets();
        }
    }
}

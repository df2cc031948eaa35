package io.carbide.ingest;

import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.LogicalRDD;
import scala.Option;
import scala.collection.Seq;
import scala.math.BigInt;

/** Rows known to be few. Spark takes any other RDD for huge, which would send a small file through a wide shuffle. */
public final class FewRows extends LogicalRDD {
    static final long MAX_BYTES = 1_000_000;

    private static final long serialVersionUID = 1L;

    /** Catalyst copies a node through its public constructor, which must be like its parent's. */
    public FewRows(
            Seq<Attribute> output,
            RDD<InternalRow> rows,
            Partitioning partitioning,
            Seq<SortOrder> ordering,
            boolean streaming,
            SparkSession session) {
        super(output, rows, partitioning, ordering, streaming, session);
    }

    @Override
    public Statistics computeStats() {
        return new Statistics(
                BigInt.apply(MAX_BYTES), Option.empty(), super.computeStats().attributeStats());
    }
}

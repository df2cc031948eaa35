package io.carbide.optimizer.hive;

import io.carbide.table.hive.HiveLayout;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.spark.Partition;
import org.apache.spark.rdd.HadoopPartition;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.UnionPartition;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;

/**
 * A part of one file, as a partition that Spark's scan of it can compute.
 *
 * @param file empty for a kind of partition whose file is not known
 */
record Split(Partition partition, String file) implements Serializable {
    static List<Split> of(RDD<?> scan) {
        return Arrays.stream(scan.partitions()).flatMap(Split::of).toList();
    }

    private static Stream<Split> of(Partition partition) {
        if (partition instanceof FilePartition packed) {
            return Arrays.stream(packed.files())
                    .map(part -> new Split(
                            new FilePartition(packed.index(), new PartitionedFile[] {part}),
                            part.toPath().toString()));
        }
        Partition inner = partition instanceof UnionPartition<?> member ? member.parentPartition() : partition;
        return Stream.of(new Split(
                partition,
                inner instanceof HadoopPartition hadoop && hadoop.inputSplit().value() instanceof FileSplit part
                        ? part.getPath().toString()
                        : ""));
    }

    int bucket() {
        return HiveLayout.bucketOfFile(StringUtils.substringAfterLast(file, "/"));
    }
}

package io.carbide.optimizer.hive;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Iterators;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.table.hive.HiveLayout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.hive.execution.HiveTableScanExec;
import scala.Option;

/**
 * A scan of a table that Hive's catalog calls bucketed. Hive lets any file into such a table, so before a plan relies on
 * a file, its keys are read once to see that they belong to the bucket in its name.
 */
public record HiveScan(SparkPlan scan, List<Attribute> keys, int buckets) {
    private record Claim(String file, long length, long modified, List<String> keys, int buckets) {}

    private static final Cache<Claim, Boolean> CHECKED =
            Caffeine.newBuilder().maximumSize(100_000).build();

    public static Optional<HiveScan> of(SparkPlan leaf) {
        return tableOf(leaf)
                .filter(table -> !HiveLayout.hasNewerHash(table))
                .flatMap(HiveLayout::bucketsOf)
                .flatMap(buckets -> {
                    List<Attribute> keys = Scala.list(buckets.bucketColumnNames()).stream()
                            .flatMap(name -> Scala.list(leaf.output()).stream()
                                    .filter(column -> column.name().equalsIgnoreCase(name)))
                            .toList();
                    return keys.size() == buckets.bucketColumnNames().size()
                            ? Optional.of(new HiveScan(leaf, keys, buckets.numBuckets()))
                            : Optional.empty();
                });
    }

    /** A scan that waits for a subquery cannot be run while it is being planned. */
    private static Optional<CatalogTable> tableOf(SparkPlan leaf) {
        if (leaf instanceof HiveTableScanExec hive && leaf.subqueries().isEmpty()) {
            return Optional.of(hive.relation().tableMeta());
        }
        // Spark reads Hive's ORC and Parquet tables with its own readers.
        if (!(leaf instanceof FileSourceScanExec files)
                || leaf.subqueries().nonEmpty()
                || leaf.logicalLink().isEmpty()) {
            return Optional.empty();
        }
        for (LogicalRelation relation : Plans.find(leaf.logicalLink().get(), LogicalRelation.class)) {
            Optional<CatalogTable> table = Scala.optional(relation.catalogTable());
            if (table.isPresent()
                    && files.tableIdentifier().contains(table.get().identifier())) {
                return table;
            }
        }
        return Optional.empty();
    }

    public SparkPlan groupedInto(int count) {
        return new HiveBucketsExec(Scala.seq(keys), count, scan);
    }

    public boolean areRowsInTheirBuckets() {
        return areInTheirBuckets(Split.of(allRows()));
    }

    boolean areInTheirBuckets(List<Split> splits) {
        if (splits.stream().anyMatch(split -> split.bucket() < 0 || split.bucket() >= buckets)) {
            return false;
        }
        List<Claim> claims =
                splits.stream().map(Split::file).distinct().map(this::claimOf).toList();
        Map<Claim, Boolean> outcomes = CHECKED.getAll(claims, this::check);
        return claims.stream().allMatch(claim -> outcomes.getOrDefault(claim, false));
    }

    private Claim claimOf(String file) {
        try {
            Path path = new Path(file);
            FileStatus status = path.getFileSystem(scan.sparkContext().hadoopConfiguration())
                    .getFileStatus(path);
            List<String> columns =
                    keys.stream().map(key -> key.name() + " " + key.dataType()).toList();
            return new Claim(file, status.getLen(), status.getModificationTime(), columns, buckets);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Map<Claim, Boolean> check(Set<? extends Claim> claims) {
        RDD<InternalRow> rows = allRows();
        Map<String, List<Split>> splits = Split.of(rows).stream().collect(Collectors.groupingBy(Split::file));
        List<Claim> found = claims.stream()
                .filter(claim -> splits.containsKey(claim.file()))
                .map(Claim.class::cast)
                .toList();
        List<List<Split>> tasks = found.stream()
                .map(claim -> requireNonNull(splits.get(claim.file())))
                .toList();
        int[] expected = tasks.stream().mapToInt(task -> task.get(0).bucket()).toArray();
        Expression bucketOf = Expressions.bind(HiveLayout.bucketOf(keys, buckets), Scala.list(scan.output()));
        List<Boolean> outcomes = new RegroupedRdd(rows, tasks)
                .toJavaRDD()
                .mapPartitionsWithIndex(
                        (task, input) -> List.of(Iterators.all(
                                        input, row -> bucketOf.eval(row).equals(expected[task])))
                                .iterator(),
                        false)
                .collect();
        return IntStream.range(0, found.size()).boxed().collect(Collectors.toMap(found::get, outcomes::get));
    }

    /** Without the filters that let a reader skip rows, since the outcome serves other queries too. */
    private RDD<InternalRow> allRows() {
        SparkPlan whole = scan instanceof FileSourceScanExec files
                ? new FileSourceScanExec(
                        files.relation(),
                        files.output(),
                        files.requiredSchema(),
                        files.partitionFilters(),
                        Option.empty(),
                        Option.empty(),
                        Scala.emptySeq(),
                        files.tableIdentifier(),
                        true)
                : scan.clone();
        return (whole.supportsColumnar() ? new ColumnarToRowExec(whole) : whole).execute();
    }
}

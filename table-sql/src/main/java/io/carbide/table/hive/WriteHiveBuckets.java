package io.carbide.table.hive;

import com.google.common.collect.Iterables;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.metastore.CatalogLock;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementHandler;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Targets;
import io.carbide.store.table.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.BucketSpec;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.command.DataWritingCommand;
import org.apache.spark.sql.types.StructField;
import scala.Option;

/**
 * INSERT into a bucketed Hive table. Spark places and sorts the rows as Hive does, but each of its tasks writes a file
 * for each bucket, under a name by which Hive does not know the bucket.
 *
 * <pre>
 * Insert(rows)   becomes   Insert(Shuffle by Hive's bucket(rows))
 * </pre>
 *
 * Until the files have been given Hive's names, joins take the table for one without buckets.
 */
public record WriteHiveBuckets(CatalogLock catalogLock) implements StatementHandler {
    @Override
    public Optional<Command> takeOver(LogicalPlan parsed, StatementContext context) {
        LogicalPlan statement = parsed instanceof UnresolvedWith with ? with.child() : parsed;
        if (!(statement instanceof InsertIntoStatement)) {
            return Optional.empty();
        }
        SessionCatalog catalog = context.session().sessionState().catalog();
        return Targets.nameIn(statement)
                .filter(name -> !catalog.isTempView(Scala.seq(name)))
                .map(name -> TableName.of(name, context))
                .map(name -> new TableIdentifier(name.table(), Option.apply(name.database())))
                .filter(catalog::tableExists)
                .map(name -> catalog.externalCatalog().getTable(name.database().get(), name.table()))
                .flatMap(table ->
                        HiveLayout.bucketsOf(table).map(buckets -> running -> write(parsed, table, buckets, running)));
    }

    private Result write(LogicalPlan parsed, CatalogTable table, BucketSpec buckets, StatementContext context) {
        checkHash(table, buckets);
        BucketFiles files = new BucketFiles(
                table, buckets.numBuckets(), context.session().sessionState().newHadoopConf());
        return insert(parsed, buckets, files, context);
    }

    private Result insert(LogicalPlan parsed, BucketSpec buckets, BucketFiles files, StatementContext context) {
        DataWritingCommand insert = (DataWritingCommand) context.analyze(parsed);
        context.guard().writes(Plans.renamed(insert.query(), Scala.list(insert.outputColumnNames())));
        QueryExecution execution =
                context.prepare(((LogicalPlan) insert).withNewChildren(Scala.seqOf(byBucket(insert, buckets))));
        try {
            catalogLock.withSharedLock(context.control(), () -> {
                Set<org.apache.hadoop.fs.Path> older = files.list();
                context.runWrite(execution);
                files.nameAllBut(older);
            });
            return Result.none();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void checkHash(CatalogTable table, BucketSpec buckets) {
        if (HiveLayout.hasNewerHash(table)) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "Cannot write %s, since only Hive's bucketing_version 1 is supported", table.qualifiedName());
        }
        for (StructField column : table.schema().fields()) {
            if (Scala.list(buckets.bucketColumnNames()).stream().anyMatch(column.name()::equalsIgnoreCase)
                    && !HiveLayout.canHash(column)) {
                throw ErrorCode.NOT_SUPPORTED.error(
                        "Cannot write %s, since Hive's hash of the type of its bucket column %s is not supported",
                        table.qualifiedName(), column.name());
            }
        }
    }

    private static LogicalPlan byBucket(DataWritingCommand insert, BucketSpec buckets) {
        List<Attribute> keys = Scala.list(buckets.bucketColumnNames()).stream()
                .map(name -> Iterables.indexOf(Scala.list(insert.outputColumnNames()), name::equalsIgnoreCase))
                .map(Plans.output(insert.query())::get)
                .toList();
        return new RepartitionByExpression(
                Scala.seqOf(HiveLayout.bucketOf(keys, buckets.numBuckets())),
                insert.query(),
                Option.apply(buckets.numBuckets()),
                Option.empty());
    }
}

package io.carbide.table.ddl;

import io.carbide.engine.patch.CarbonSetup;
import io.carbide.engine.statement.StatementContext;
import io.carbide.store.Transaction;
import io.carbide.store.file.BatchReader;
import io.carbide.store.file.FileCache;
import io.carbide.store.file.FilePart;
import io.carbide.store.file.ReadRequest;
import io.carbide.store.file.SideFilesBuilder;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Index;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Constraint;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;

/** Adds an index to a table, and builds its side file for each data file that is already there. */
public final class BuildIndex {
    private BuildIndex() {}

    public static void run(Transaction transaction, Index index, StatementContext context) {
        TableDefinition table = transaction.definition();
        List<Column> column = List.of(table.column(index.column()));
        FileCache cache = transaction.base().cache();
        ReadRequest request = ReadRequest.of(table, column, Constraint.TRUE, cache);
        List<DataFile> files = transaction.base().files();
        JavaSparkContext spark =
                JavaSparkContext.fromSparkContext(context.session().sparkContext());
        spark.parallelize(files, Math.max(1, Math.min(files.size(), 4 * spark.defaultParallelism())))
                .foreach(file -> {
                    CarbonSetup.apply();
                    SideFilesBuilder builder = new SideFilesBuilder(List.of(index), column);
                    try (BatchReader batches =
                            BatchReader.forScan(request, FilePart.matching(List.of(file), Constraint.TRUE, cache))) {
                        batches.forEachRemaining(batch -> batch.rowIterator().forEachRemaining(builder::add));
                    }
                    builder.writeBeside(file.path());
                });
        transaction.define(table.withIndex(index));
    }
}

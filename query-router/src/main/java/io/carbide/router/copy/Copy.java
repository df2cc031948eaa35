package io.carbide.router.copy;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.prune.PartitionLimit;
import io.carbide.router.format.ParquetRows;
import io.carbide.router.result.ResultColumn;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.Location;
import io.carbide.store.scan.TableScan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.QueryExecution;

/**
 * A {@code COPY} whose sender may write to its folder.
 *
 * @param checkReading fails if the rows that were read cannot be trusted
 */
public record Copy(CopyStatement statement, Location folder, OpenCopies copies, Runnable checkReading)
        implements Command {
    private record Plan(QueryExecution execution, PartitionFolders folders) {}

    /** The plan that would run, for EXPLAIN. */
    public QueryExecution prepare(StatementContext context) {
        return plan(context).execution();
    }

    private Plan plan(StatementContext context) {
        LogicalPlan query = context.analyze(statement.query());
        if (statement.format() == FileFormat.PARQUET) {
            ParquetRows.check(ResultColumn.of(query.schema()));
        }
        List<Attribute> keys = PartitionFolders.find(statement.partitionedBy(), Plans.output(query));
        return new Plan(
                context.prepare(PartitionFolders.gather(query, keys)),
                new PartitionFolders(DataTypeUtils.fromAttributes(Scala.seq(keys))));
    }

    @Override
    public Result run(StatementContext context) {
        Plan plan = plan(context);
        TableScan.sourcesIn(plan.execution()).forEach(PartitionLimit::check);
        Target target = copies.begin(folder);
        List<CopyTask.Written> files;
        try {
            files = write(plan, target, context);
            checkReading.run();
            context.control().checkCancelled();
            commit(target);
            context.control().markCommitted();
        } catch (IOException | UncheckedIOException | InvalidPathException e) {
            throw target.unwritable(e);
        } finally {
            if (context.control().hasCommitted()) {
                copies.succeeded(target);
            } else {
                copies.failed(target);
            }
        }
        return outcome(files, context);
    }

    private List<CopyTask.Written> write(Plan plan, Target target, StatementContext context) throws IOException {
        target.open();
        QueryExecution execution = plan.execution();
        CopyTask task = new CopyTask(execution.analyzed().schema(), plan.folders(), statement.format(), target);
        List<CopyTask.Written> files = context
                .cancellation()
                .compute(() -> context.run(
                        execution,
                        () -> Scala.runJob(execution.executedPlan().execute(), task, CopyTask.Written[].class)))
                .stream()
                .flatMap(Arrays::stream)
                .toList();
        if (files.isEmpty() && statement.partitionedBy().isEmpty()) {
            files = List.of(task.writeEmpty());
        }
        PartitionFolders.checkCount(files.stream()
                .map(file -> folder.resolve(file.path()).parent())
                .distinct()
                .count());
        target.assemble(files);
        return files;
    }

    /** A storage may do what it was asked and lose its answer. */
    private static void commit(Target target) throws IOException {
        try {
            target.commit();
        } catch (IOException e) {
            if (!isCommittedAfterAll(target, e)) {
                throw e;
            }
        }
    }

    private static boolean isCommittedAfterAll(Target target, IOException failure) {
        try {
            return target.isCommitted();
        } catch (IOException again) {
            failure.addSuppressed(again);
            throw new CarbideException(
                    ErrorCode.OUTCOME_UNKNOWN,
                    "The storage failed as the copy ended: %s. %s is whole if it has %s"
                            .formatted(failure, target.folder(), Target.SUCCESS),
                    null,
                    failure);
        }
    }

    private static Result outcome(List<CopyTask.Written> files, StatementContext context) {
        long marked = files.stream().mapToLong(CopyTask.Written::marked).sum();
        if (marked > 0) {
            context.warn("Put ' before " + marked
                    + " value(s) that a spreadsheet would run as a formula. A load takes it off again;"
                    + " FORMAT csv VERBATIM leaves them as they are");
        }
        long rows = files.stream().mapToLong(CopyTask.Written::rows).sum();
        Result table = Result.table("rows BIGINT, files BIGINT, bytes BIGINT")
                .row(
                        rows,
                        (long) files.size(),
                        files.stream().mapToLong(CopyTask.Written::bytes).sum())
                .build();
        return new Result(table.schema(), table.rows(), OptionalLong.of(rows));
    }
}

package io.carbide.table.merge;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementHandler;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import io.carbide.store.Author;
import io.carbide.store.TableStore;
import io.carbide.store.Targets;
import io.carbide.store.Transaction;
import io.carbide.store.manifest.Version;
import io.carbide.store.table.TableName;
import io.carbide.table.write.CommonTables;
import io.carbide.table.write.TableWriter;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;

/** MERGE INTO, as one commit. */
public record MergeStatements(TableStore store) implements StatementHandler {
    /** Stands for the table's columns in order, in the list of an INSERT that a dialect lets go without one. No column has such a name. */
    public static String columnAt(int position) {
        return MergeAnalysis.BY_POSITION + position;
    }

    @Override
    public Optional<Command> takeOver(LogicalPlan parsed, StatementContext context) {
        return targetOf(parsed, context).map(name -> running -> run(parsed, name, running));
    }

    @Override
    public Optional<LogicalPlan> explain(LogicalPlan parsed, StatementContext context) {
        return targetOf(parsed, context).map(name -> {
            context.guard().require(Privilege.SELECT, List.of(name.database(), name.table()));
            return new MergeAnalysis(parsed, store.pins(context).get(name), context)
                    .merge()
                    .changes(context);
        });
    }

    private Optional<TableName> targetOf(LogicalPlan parsed, StatementContext context) {
        LogicalPlan statement = CommonTables.movedInto(parsed);
        return statement instanceof MergeIntoTable ? Targets.storedTable(statement, store, context) : Optional.empty();
    }

    private Result run(LogicalPlan parsed, TableName name, StatementContext context) {
        try (Transaction transaction = store.begin(name, Author.of(Version.Kind.MERGE, context))) {
            TableWriter writer = new TableWriter(transaction, context);
            Merge.Outcome outcome = new MergeAnalysis(parsed, transaction.base(), context)
                    .merge()
                    .apply(writer, context);
            writer.commit();
            return Result.written(outcome.changes().count());
        }
    }
}

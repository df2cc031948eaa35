package io.carbide.ingest.query;

import io.carbide.engine.failure.Failures;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.sql.NamedFiles;
import io.carbide.engine.statement.CurrentStatement;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.TaskWarning;
import io.carbide.ingest.ExaminedFiles;
import io.carbide.ingest.QueryOptions;
import io.carbide.ingest.ServerPaths;
import io.carbide.state.storage.AllowedFolders;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;

/**
 * Looks at the files that a query names, once for each statement, so that no statement sees an earlier one's.
 *
 * <pre>
 * read_files('/in/cells')   becomes   a relation with the columns that a load would find
 * </pre>
 */
public final class ResolveFiles implements UnaryOperator<LogicalPlan> {
    private final ServerPaths paths;

    /** @param own the folders of the warehouse itself */
    public ResolveFiles(AllowedFolders allowed, AllowedFolders own) {
        this.paths = new ServerPaths(allowed, own, ServerPaths.Use.QUERIES);
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolveOperatorsUp(Scala.rewrite(node -> node instanceof NamedFiles files ? resolve(files) : node));
    }

    private LogicalPlan resolve(NamedFiles named) {
        StatementContext context = CurrentStatement.context();
        // No grant covers files, and even the names of their fields tell what they hold.
        context.guard().requireAdministrator();
        QueriedFiles files = context.once(named, QueriedFiles.class, () -> examine(named, context));
        return DataSourceV2Relation.create(files, Option.empty(), Option.empty());
    }

    private QueriedFiles examine(NamedFiles named, StatementContext context) {
        try {
            ExaminedFiles examined = ExaminedFiles.of(paths.list(List.of(named.path())), named.options(), context);
            TaskWarning remarks =
                    context.taskWarning("Some values of " + named.path() + " were changed or are in doubt");
            return new QueriedFiles(
                    named.path(),
                    examined,
                    remarks,
                    context.session().sparkContext().defaultParallelism());
        } catch (Exception e) {
            // A job's failure is a checked exception that Spark does not declare.
            throw QueryOptions.reworded(Failures.classify(e));
        }
    }
}

package io.carbide.governance.usage;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.governance.catalog.DataName;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.AlterViewAsCommand;
import org.apache.spark.sql.execution.command.CreateDataSourceTableAsSelectCommand;
import org.apache.spark.sql.execution.command.CreateViewCommand;
import org.apache.spark.sql.execution.command.DataWritingCommand;
import org.apache.spark.sql.execution.datasources.InsertIntoDataSourceCommand;
import org.apache.spark.sql.hive.execution.CreateHiveTableAsSelectCommand;

/**
 * What an analyzed plan takes from tables and views. Grants are checked against it, and lineage is made of it.
 *
 * @param tables each with all its columns, used or not
 * @param outputs for each column of the result, in order
 */
public record PlanUsage(Map<DataName, List<String>> tables, Set<Use> uses, List<Output> outputs) {
    /** What a column served for. */
    public enum Purpose {
        SELECT,
        FILTER,
        JOIN,
        GROUP,
        SORT
    }

    /** How a value came of a column, from the closest relation to the loosest. */
    public enum Derivation {
        COPY,
        COMPUTE,
        AGGREGATE
    }

    /** A column, and one thing that it served for. */
    public record Use(DataName column, Purpose purpose) {}

    /** A column that a value came of. */
    public record Ancestor(DataName column, Derivation derivation) {
        Ancestor through(Derivation step) {
            return step.compareTo(derivation) > 0 ? new Ancestor(column, step) : this;
        }
    }

    /** A column of the result. */
    public record Output(String name, Set<Ancestor> ancestors) {}

    public static PlanUsage of(LogicalPlan analyzed) {
        return of(analyzed, Set.of());
    }

    /** Whether columns can be followed through such an operator. A plan that has any other is refused. */
    public static boolean follows(Class<?> operator) {
        return TraceColumns.OPERATORS.contains(operator);
    }

    public static CarbideException unknownPart(Class<?> part) {
        return ErrorCode.NOT_SUPPORTED.error(
                "This statement is not supported: the checks of grants do not know its %s", part.getSimpleName());
    }

    /** For Spark's own ways to read a path, which nothing keeps to the allowed folders. */
    public static CarbideException pathTable() {
        return ErrorCode.NOT_ALLOWED.error(
                "A path is not allowed in place of this table. A query reads files with read_files('/folder'), or as csv, json, parquet, orc or arrow.`/folder`");
    }

    /** The rows that an analyzed statement of Spark's puts into a table or view, under the names of the columns that they go to. */
    public static Optional<LogicalPlan> rowsWrittenBy(LogicalPlan analyzed) {
        if (analyzed instanceof DataWritingCommand write) {
            return Optional.of(Plans.renamed(write.query(), Scala.list(write.outputColumnNames())));
        }
        if (analyzed instanceof CreateDataSourceTableAsSelectCommand create) {
            return Optional.of(Plans.renamed(create.query(), Scala.list(create.outputColumnNames())));
        }
        if (analyzed instanceof CreateHiveTableAsSelectCommand create) {
            return Optional.of(Plans.renamed(create.query(), Scala.list(create.outputColumnNames())));
        }
        if (analyzed instanceof CreateViewCommand view) {
            return Optional.of(Plans.renamed(
                    view.plan(),
                    Scala.list(view.userSpecifiedColumns()).stream()
                            .map(column -> column._1())
                            .toList()));
        }
        if (analyzed instanceof AlterViewAsCommand view) {
            return Optional.of(view.query());
        }
        return analyzed instanceof InsertIntoDataSourceCommand insert ? Optional.of(insert.query()) : Optional.empty();
    }

    /** @param changed tables whose scans are left out where Carbide has made them itself, to write their files again */
    public static PlanUsage of(LogicalPlan analyzed, Set<DataName> changed) {
        return new TraceColumns(changed).usageOf(analyzed);
    }
}

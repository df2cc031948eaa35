package io.carbide.engine.statement;

import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.types.StructType;

/**
 * Is told what a statement is about to do, refuses what its sender may not, and keeps the rest as lineage. Every plan
 * that {@link StatementContext} analyzes passes it, so a command need only declare what it does beside its queries.
 */
public interface Guard {
    Viewer viewer();

    void requireAdministrator();

    /** @param table as written in the statement. SELECT is then needed on all its columns. */
    void require(Privilege privilege, List<String> table);

    void requireColumns(List<String> table, Collection<String> columns);

    /** Checks a plan before and after this analysis of it. */
    QueryExecution analyze(LogicalPlan plan, Supplier<QueryExecution> analysis);

    /** Analysis is about to look up a name, of which the sender must not even learn whether it exists. */
    void resolves(List<String> table);

    /** False if no row filter or mask can be for the sender. */
    boolean mayRestrict();

    /** The rows of a table or view as the sender may see them: under a {@code Barrier}, or as they are. */
    LogicalPlan restrict(List<String> table, LogicalPlan rows);

    /** The row filters and masks that the statement has met so far, by name. */
    List<String> describeRestrictions();

    /** Analysis has found a table of Spark's with these columns, whose defaults it may evaluate. */
    void opens(StructType columns);

    /** The sender's condition, analyzed, picks these rows of the table that is being changed. */
    void picks(LogicalPlan rows);

    /** These analyzed rows go to the columns of their names in the table that is being changed. */
    void writes(LogicalPlan rows);

    /** Like {@link #writes}, for rows of that table itself, whose unchanged columns are only carried along. */
    void updates(LogicalPlan rows);

    /** The statement gives a table another definition and other rows. It takes the privileges for all of that. */
    void replaces(List<String> table);

    /**
     * Whether the sender may bring a dropped table back, or erase it.
     *
     * @param id the table's
     * @param dropper the user who dropped it
     */
    boolean mayUndrop(List<String> table, String id, String dropper);

    /** The statement brings the dropped table with this id back, and with it its grants and owner. */
    void undrops(List<String> table, String id);

    /** The rows that are written come from these files. */
    void loads(List<String> table, List<String> files);
}

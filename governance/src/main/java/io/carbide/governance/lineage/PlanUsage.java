package io.carbide.governance.lineage;

import io.carbide.governance.DataName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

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

    /** @param changed tables whose scans are left out where Carbide has made them itself, to write their files again */
    public static PlanUsage of(LogicalPlan analyzed, Set<DataName> changed) {
        return new TraceColumns(changed).usageOf(analyzed);
    }
}

package io.carbide.store;

import io.carbide.engine.statement.Guard;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.Viewer;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.types.StructType;

/** A guard for tests below governance. Carbide itself has none that allows everything. */
final class AllowAll implements Guard {
    @Override
    public Viewer viewer() {
        throw new UnsupportedOperationException("These statements have no sender");
    }

    @Override
    public QueryExecution analyze(LogicalPlan plan, Supplier<QueryExecution> analysis) {
        return analysis.get();
    }

    @Override
    public void requireAdministrator() {}

    @Override
    public void require(Privilege privilege, List<String> table) {}

    @Override
    public void requireColumns(List<String> table, Collection<String> columns) {}

    @Override
    public void resolves(List<String> table) {}

    @Override
    public boolean mayRestrict() {
        return false;
    }

    @Override
    public LogicalPlan restrict(List<String> table, LogicalPlan rows) {
        return rows;
    }

    @Override
    public List<String> describeRestrictions() {
        return List.of();
    }

    @Override
    public void opens(StructType columns) {}

    @Override
    public void picks(LogicalPlan rows) {}

    @Override
    public void writes(LogicalPlan rows) {}

    @Override
    public void updates(LogicalPlan rows) {}

    @Override
    public void replaces(List<String> table) {}

    @Override
    public boolean mayUndrop(List<String> table, String id, String dropper) {
        return true;
    }

    @Override
    public void undrops(List<String> table, String id) {}

    @Override
    public void loads(List<String> table, List<String> files) {}
}

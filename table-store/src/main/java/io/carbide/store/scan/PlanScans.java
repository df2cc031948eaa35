package io.carbide.store.scan;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.store.table.Column;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.Seq;

/**
 * Plans a scan for only the columns that are used.
 *
 * <pre>
 * Project(Filter(TableScan))   becomes   ProjectExec(FilterExec(ScanExec))
 * </pre>
 *
 * Spark always applies the whole filter itself, so no answer rests on CarbonData's filter evaluation. The scan is
 * divided by size; a later rule has it read by bucket where that spares a shuffle.
 */
public final class PlanScans extends SparkStrategy {
    @Override
    public Seq<SparkPlan> apply(LogicalPlan plan) {
        LogicalPlan below = plan instanceof Project project ? project.child() : plan;
        LogicalPlan leaf = below instanceof Filter filter ? filter.child() : below;
        if (!(leaf instanceof TableScan scan)) {
            return Scala.emptySeq();
        }
        AttributeSet used =
                plan instanceof Project ? plan.references().$plus$plus(below.references()) : scan.outputSet();
        List<Attribute> output =
                Plans.output(scan).stream().filter(used::contains).toList();
        List<Column> columns = output.stream()
                .map(attribute -> scan.columnOf(attribute).orElseThrow())
                .toList();

        SparkPlan planned = new ScanExec(scan.source(), columns, Scala.seq(output), 0);
        if (below instanceof Filter filter) {
            planned = new FilterExec(filter.condition(), planned);
        }
        return Scala.seqOf(plan instanceof Project project ? new ProjectExec(project.projectList(), planned) : planned);
    }
}

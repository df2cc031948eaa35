package io.carbide.store.report;

import io.carbide.store.rollup.Rollup;
import io.carbide.store.scan.SummaryUse;
import io.carbide.store.summary.SummaryKeys;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import scala.collection.Seq;

/**
 * What a {@link RollupScan} computes, on whichever version of its table.
 *
 * @param columns the attributes by which the filter knows the table's columns
 * @param summaries those that may serve
 * @param use what is known of the others
 * @param mayFailEarly whether the rollup has an expression that may fail, on rows for which the query would not evaluate it
 */
public record Aggregation(
        Seq<Attribute> columns,
        List<Expression> filter,
        Rollup rollup,
        List<SummaryKeys> summaries,
        SummaryUse use,
        boolean mayFailEarly) {
    /** Whether the number of the table's rows is all that it needs. */
    public boolean onlyCountsRows() {
        return filter.isEmpty() && rollup.expressions().findAny().isEmpty();
    }
}

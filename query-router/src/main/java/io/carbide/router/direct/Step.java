package io.carbide.router.direct;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;

/**
 * One operator of a direct report. It takes all its input at once, and gives all its rows.
 *
 * @param output the columns of those rows
 */
record Step(List<Attribute> output, Function<Run, List<InternalRow>> rows) {
    /** Makes the step anew for each program. It holds no node of the plan, and so keeps no snapshot in memory. */
    @FunctionalInterface
    interface Recipe {
        Step build(Binder binder);

        /** A step on top of this one. */
        default Recipe then(BiFunction<Step, Binder, Step> next) {
            return binder -> next.apply(build(binder), binder);
        }
    }

    List<InternalRow> run(Run run) {
        return rows.apply(run);
    }
}

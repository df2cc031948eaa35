package io.carbide.optimizer.stage;

import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;

/**
 * A join wants the rows of some operator only where a column has one of its partners' keys.
 *
 * @param share of the column's values that are among them, at a guess
 * @param rows how many partners there are, at a guess until they have been counted
 * @param isWorthWaiting whether they are likely to rule out many rows
 * @param isFromLaterStage whether a shuffle or broadcast lies between the operator and the join
 */
record Demand(
        Attribute column,
        Partners partners,
        double rows,
        double share,
        boolean isWorthWaiting,
        boolean isFromLaterStage,
        Care care) {
    /** The same of one of the operator's inputs. */
    Stream<Demand> into(SparkPlan operator, int position) {
        return KeyPaths.into(operator, position, column, care)
                .map(below -> new Demand(
                        below,
                        partners,
                        rows,
                        share,
                        isWorthWaiting,
                        isFromLaterStage || operator instanceof Exchange,
                        care.below(operator)));
    }
}

package io.carbide.ingest.row;

import io.carbide.engine.catalyst.Expressions;
import java.io.Serializable;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Predicate$;

/** A condition on whole rows, once their values have been read. */
public interface RowCheck extends Serializable {
    RowCheck NONE = () -> row -> Optional.empty();

    /**
     * What is wrong with a row.
     *
     * @param failsLoad whatever number of bad rows the load allows
     */
    record Refusal(String reason, boolean failsLoad) {}

    /** A checker for one thread. */
    Function<InternalRow, Optional<Refusal>> open();

    /** Outside Spark's tasks the rows are few, and generating code would cost more than it saves. */
    static BasePredicate evaluator(Expression bound) {
        return TaskContext.get() == null
                ? Predicate$.MODULE$.createInterpreted(Expressions.deepCopy(bound))
                : Predicate$.MODULE$.create(bound);
    }

    /** Checks the rows that pass this with another too. */
    default RowCheck and(RowCheck next) {
        return () -> {
            Function<InternalRow, Optional<Refusal>> first = open();
            Function<InternalRow, Optional<Refusal>> second = next.open();
            return row -> {
                Optional<Refusal> refusal = first.apply(row);
                return refusal.isPresent() ? refusal : second.apply(row);
            };
        };
    }
}

package io.carbide.engine.internals;

import io.carbide.engine.interop.Scala;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.QualifiedColType;
import scala.Product;

/** Reads what Spark's nodes offer to Java only by position. */
public final class SparkNodes {
    private SparkNodes() {}

    /** The table, view or database that a parsed statement is about, which Spark's statements all have first. */
    public static Optional<LogicalPlan> subjectOf(LogicalPlan statement) {
        if (statement.productArity() > 0 && statement.productElement(0) instanceof LogicalPlan subject) {
            return Optional.of(subject);
        }
        return Optional.empty();
    }

    /** All that a node holds, and not only its children. */
    public static scala.collection.Iterator<?> fieldsOf(Product node) {
        return node.productIterator();
    }

    /** The text of a new column's default. Java cannot call the accessor, whose name is a keyword. */
    public static Optional<String> defaultOf(QualifiedColType column) {
        return Scala.optional(column.copy$default$7());
    }
}

package io.carbide.table.merge;

import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;

/**
 * One WHEN of a merge, resolved. Of those for one kind of row, the first whose condition holds applies.
 *
 * @param values the new row's named columns; absent if the clause deletes
 */
record Clause(Rows rows, Expression condition, Optional<List<NamedExpression>> values) {
    /** The rows that a clause is for. */
    enum Rows {
        MATCHED,
        ONLY_IN_SOURCE,
        ONLY_IN_TARGET
    }
}

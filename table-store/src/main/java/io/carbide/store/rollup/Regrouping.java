package io.carbide.store.rollup;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * How the groups of one rollup follow from the finer groups of another. Its expressions know the finer keys by position.
 *
 * @param conditions what a finer group must pass
 * @param measures for each measure, the position of the finer one that gives it
 */
public record Regrouping(List<Expression> conditions, List<Expression> keys, List<Integer> measures)
        implements Serializable {}

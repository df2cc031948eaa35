package io.carbide.store.values;

import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * Another dialect's function that may keep the order of one argument, except where clocks change. A time with its zone
 * is a struct whose first field counts microseconds, and is ordered by that.
 */
public interface OrderedCall {
    /**
     * @param zones whose clocks it reads
     * @param shifts whether it moves a time, by a day or so at most
     */
    record Step(Expression argument, List<ZoneId> zones, boolean shifts) {}

    /** Present if this call keeps the order, and its other arguments are constant. */
    Optional<Step> orderedStep();
}

package io.carbide.optimizer.summary;

import io.carbide.store.rollup.Measure;
import io.carbide.store.rollup.PlainExpressions;
import io.carbide.store.rollup.Rollup;
import io.carbide.store.summary.SummaryKeys;
import io.carbide.store.values.TimeGrain;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** What a scan can group by and measure. Its expressions know columns by id. */
sealed interface Offer {
    boolean hasKey(Expression key);

    boolean has(Measure measure);

    /** Whether an expression is a function of one column that cannot fail, and so may be evaluated on any row. */
    static boolean isHarmless(Expression key) {
        return TimeGrain.of(key).isPresent() || (Rollup.columnsIn(key).size() == 1 && PlainExpressions.isPlain(key));
    }

    /** What a summary keeps. */
    record OfSummary(SummaryKeys summary) implements Offer {
        @Override
        public boolean hasKey(Expression key) {
            return summary.isKey(key) || (Offer.isHarmless(key) && summary.canExpress(key));
        }

        @Override
        public boolean has(Measure measure) {
            return summary.rollup().indexOf(measure) >= 0;
        }
    }

    /** What loops over whole pages do well. */
    record OfColumns() implements Offer {
        @Override
        public boolean hasKey(Expression key) {
            return Offer.isHarmless(key);
        }

        @Override
        public boolean has(Measure measure) {
            return measure.argument() instanceof BoundReference;
        }
    }
}

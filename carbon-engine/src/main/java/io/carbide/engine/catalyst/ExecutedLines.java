package io.carbide.engine.catalyst;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;

/** The operators of a plan that has run, for a reader: in order, each exchange in full once, and with no wrappers. */
public final class ExecutedLines {
    /** @param depth 0 for the root */
    public record Line(SparkPlan operator, int depth) {}

    private final Predicate<SparkPlan> isHidden;
    private final Set<SparkPlan> shownInFull = Sets.newIdentityHashSet();
    private final List<Line> lines = new ArrayList<>();

    private ExecutedLines(Predicate<SparkPlan> isHidden) {
        this.isHidden = isHidden;
    }

    /** @param isHidden says which other operators to leave out */
    public static List<Line> of(SparkPlan plan, Predicate<SparkPlan> isHidden) {
        ExecutedLines walk = new ExecutedLines(isHidden);
        walk.noteExchanges(plan);
        walk.add(plan, 0);
        return List.copyOf(walk.lines);
    }

    private void noteExchanges(SparkPlan operator) {
        if (operator instanceof Exchange) {
            shownInFull.add(operator);
        }
        Plans.executedInputs(operator).forEach(this::noteExchanges);
    }

    private void add(SparkPlan operator, int depth) {
        // The place that first asked for an exchange may be gone from the plan.
        if (operator instanceof ReusedExchangeExec reused && !shownInFull.contains(reused.child())) {
            noteExchanges(reused.child());
            add(reused.child(), depth);
            return;
        }
        boolean isShown = !Plans.isWrapper(operator) && !isHidden.test(operator);
        if (isShown) {
            lines.add(new Line(operator, depth));
        }
        Plans.executedInputs(operator).forEach(input -> add(input, isShown ? depth + 1 : depth));
    }
}

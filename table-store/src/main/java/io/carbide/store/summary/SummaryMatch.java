package io.carbide.store.summary;

import static java.util.Objects.requireNonNull;

import io.carbide.store.file.FileBounds;
import io.carbide.store.rollup.Measure;
import io.carbide.store.rollup.Regrouping;
import io.carbide.store.rollup.Rollup;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.Domain;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * How a summary gives a rollup of the rows that pass some conditions, and for which files.
 *
 * <p>A condition that the keys cannot decide is left out where all rows of a file pass it. So is one of the summary's own that
 * the query does not imply.
 */
public final class SummaryMatch {
    /** Says why a summary cannot serve. */
    public static final class Mismatch extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Mismatch(String reason) {
            super(reason, null, false, false);
        }

        public static Mismatch noKeyFor(Expression expression, TableDefinition table) {
            return new Mismatch("its keys do not give what the query needs of " + namesIn(expression, table));
        }

        public static Mismatch noMeasure(Measure measure, TableDefinition table) {
            return new Mismatch("it does not keep the query's " + measure.function() + " of "
                    + (measure.argument() instanceof BoundReference ? "" : "an expression of ")
                    + namesIn(measure.argument(), table));
        }

        public String reason() {
            return requireNonNull(getMessage());
        }
    }

    private final SummaryKeys keys;
    private final TableDefinition table;
    private final List<SummaryKeys.Coarsening> coarsenings = new ArrayList<>();
    private final List<Constraint> ofQuery = new ArrayList<>();
    private final List<Constraint> ofSummary = new ArrayList<>();
    private final Regrouping regrouping;

    /** @throws Mismatch if it cannot for any file */
    public SummaryMatch(SummaryKeys keys, Rollup wanted, Conditions conditions, TableDefinition table) {
        this.keys = keys;
        this.table = table;
        Conditions own = new Conditions(keys.conditions(), table);
        for (Conditions.Part part : own.parts()) {
            if (!conditions.imply(part)) {
                ofSummary.add(part.exactly()
                        .orElseThrow(() -> new Mismatch("its filter may leave out rows that the query needs")));
            }
        }
        List<Expression> tests = new ArrayList<>();
        for (Conditions.Part part : conditions.parts()) {
            if (!own.imply(part)) {
                testOnKeys(part)
                        .ifPresentOrElse(
                                tests::add,
                                () -> ofQuery.add(
                                        part.exactly().orElseThrow(() -> Mismatch.noKeyFor(part.condition(), table))));
            }
        }
        regrouping = new Regrouping(
                tests,
                wanted.keys().stream()
                        .map(key -> keys.express(key, coarsenings).orElseThrow(() -> Mismatch.noKeyFor(key, table)))
                        .toList(),
                wanted.measures().stream().map(this::positionOf).toList());
    }

    private static String namesIn(Expression expression, TableDefinition table) {
        return Rollup.columnsIn(expression).stream()
                .map(id -> table.column(id).name())
                .collect(Collectors.joining(" and "));
    }

    private int positionOf(Measure measure) {
        int position = keys.rollup().indexOf(measure);
        if (position < 0) {
            throw Mismatch.noMeasure(measure, table);
        }
        return position;
    }

    private Optional<Expression> testOnKeys(Conditions.Part part) {
        return keys.express(part.condition(), coarsenings).or(() -> part.exactly()
                .flatMap(exact -> exact instanceof Constraint.Within leaf ? keys.aligned(leaf) : Optional.empty()));
    }

    public SummaryKeys keys() {
        return keys;
    }

    public Regrouping regrouping() {
        return regrouping;
    }

    /** Whether the summary's expressions are known not to fail on any row of the file that the query reads. */
    public boolean vouchesFor(FileBounds file) {
        return keys.kind().summary().bytesFor(file.file()).isPresent()
                && ofSummary.stream().allMatch(file::allSatisfy);
    }

    /** Why it cannot serve a file; empty if it can. */
    public Optional<String> obstacleIn(FileBounds file) {
        if (keys.kind().summary().bytesFor(file.file()).isEmpty()) {
            return Optional.of(
                    file.file().side(keys.kind().name()).isEmpty()
                            ? "it has yet to be built"
                            : "it would not shrink the rows, or an expression fails on one");
        }
        if (!file.file().marks().isEmpty()) {
            return Optional.of("it counts rows that have been deleted since, until a compaction");
        }
        if (!ofSummary.stream().allMatch(file::allSatisfy)) {
            return Optional.of("its filter may leave out rows that the query needs");
        }
        for (Constraint condition : ofQuery) {
            if (!file.allSatisfy(condition)) {
                return Optional.of("its keys cannot decide the filter"
                        + (condition instanceof Constraint.Within leaf
                                ? " on " + table.column(leaf.column()).name()
                                : ""));
            }
        }
        return coarsenings.stream().allMatch(each -> holdsIn(file, each))
                ? Optional.empty()
                : Optional.of("its periods do not fit those of the query's time zone");
    }

    private boolean holdsIn(FileBounds file, SummaryKeys.Coarsening coarsening) {
        int column = coarsening.key().column().ordinal();
        Domain domain = table.domainOf(column);
        return file.of(column)
                .filter(bounds -> coarsening
                        .key()
                        .keepsStepWith(
                                coarsening.wanted(), domain.millisOf(bounds.min()), domain.millisOf(bounds.max())))
                .isPresent();
    }
}

package io.carbide.store.summary;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.store.rollup.PlainExpressions;
import io.carbide.store.rollup.Rollup;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.Constraints;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** The parts of a filter on columns that are known by id. A row passes if it passes all. */
public final class Conditions {
    /** @param exactly present if a constraint says just the same */
    public record Part(Expression condition, Optional<Constraint> exactly) {}

    private final List<Part> parts;
    private final Constraint exact;

    public Conditions(List<Expression> conditions, TableDefinition table) {
        conditions.forEach(Expressions::checkPatterns);
        Constraints reader = Rollup.constraints(table::domainOf);
        // Those that cannot fail come first, as in a scan.
        this.parts = conditions.stream()
                .map(condition -> new Part(condition, reader.equivalentTo(PlainExpressions.forOneThread(condition))))
                .sorted(Comparator.comparing(part -> part.exactly().isEmpty()))
                .toList();
        this.exact = Constraint.allOf(
                parts.stream().flatMap(part -> part.exactly().stream()).toList());
    }

    List<Part> parts() {
        return parts;
    }

    /** All the parts that a constraint can say. */
    public Constraint exact() {
        return exact;
    }

    /** The others. */
    public List<Expression> rest() {
        return parts.stream()
                .filter(part -> part.exactly().isEmpty())
                .map(Part::condition)
                .toList();
    }

    /** Whether every row that passes these is known to pass another. */
    boolean imply(Part other) {
        return parts.stream().anyMatch(part -> part.condition().semanticEquals(other.condition()))
                || other.exactly()
                        .filter(constraint -> constraint.mayHold(leaf -> exact.valuesOf(leaf.column())
                                .subtract(leaf.values())
                                .isEmpty()))
                        .isPresent();
    }
}

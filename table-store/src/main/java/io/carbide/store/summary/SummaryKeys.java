package io.carbide.store.summary;

import com.google.common.collect.Multimap;
import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.store.rollup.PlainExpressions;
import io.carbide.store.rollup.Rollup;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.Domain;
import io.carbide.store.values.MonotonicFunction;
import io.carbide.store.values.TimeGrain;
import io.carbide.store.values.ValueSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.types.DataTypes;

/** Writes expressions of a table's columns as expressions of a summary's keys, which are known by position. */
public final class SummaryKeys {
    /** An expression of columns that always equals one of the keys. */
    private record Form(Expression expression, BoundReference key, Optional<TimeGrain> grain) {}

    /** A longer period was taken from a key's shorter one, which is exact only while their clocks keep step. */
    record Coarsening(TimeGrain key, TimeGrain wanted) {}

    /** Tests a key for being in a set. */
    private record IsAmong(ValueSet values, Domain domain) implements Apply.Body {
        @Override
        public Object apply(Object value) {
            return values.contains(domain.keyOf(value));
        }
    }

    private final SummaryKind kind;
    private final TableDefinition table;
    private final Rollup rollup;
    private final List<Expression> conditions;
    private final List<Form> forms = new ArrayList<>();

    /** @param computed for some columns' ids, the expression that the column always equals */
    public SummaryKeys(SummaryKind kind, Multimap<Integer, Expression> computed, TableDefinition table) {
        this.table = table;
        this.kind = kind;
        this.rollup = kind.rollup();
        this.conditions = kind.conditions();
        for (int position = 0; position < rollup.keys().size(); position++) {
            Expression key = rollup.keys().get(position);
            BoundReference reference = new BoundReference(position, key.dataType(), true);
            Stream.concat(
                            Stream.of(key),
                            key instanceof BoundReference column
                                    ? computed.get(column.ordinal()).stream()
                                    : Stream.empty())
                    .filter(form -> form.dataType().equals(key.dataType()))
                    .forEach(form -> forms.add(new Form(form, reference, TimeGrain.of(form))));
        }
    }

    public SummaryKind kind() {
        return kind;
    }

    public String name() {
        return kind.summary().fullName().toString();
    }

    public Rollup rollup() {
        return rollup;
    }

    public List<Expression> conditions() {
        return conditions;
    }

    public boolean isKey(Expression expression) {
        return forms.stream().anyMatch(form -> form.expression().semanticEquals(expression));
    }

    /** Whether some key depends on the column. */
    public boolean reads(int column) {
        return forms.stream()
                .anyMatch(form -> Rollup.columnsIn(form.expression()).contains(column));
    }

    public boolean canExpress(Expression expression) {
        return express(expression, new ArrayList<>()).isPresent();
    }

    /** @param coarsenings takes those that the result rests on, and that may not hold in every file */
    Optional<Expression> express(Expression expression, List<Coarsening> coarsenings) {
        for (Form form : forms) {
            if (form.expression().semanticEquals(expression)) {
                return Optional.of(form.key());
            }
        }
        List<Expression> children = new ArrayList<>();
        List<Coarsening> below = new ArrayList<>();
        for (Expression child : Scala.list(expression.children())) {
            Optional<Expression> expressed = express(child, below);
            if (expressed.isEmpty()) {
                return TimeGrain.of(expression)
                        .flatMap(wanted -> coarsen(expression, wanted, coarsenings))
                        .or(() -> alignedComparison(expression));
            }
            children.add(expressed.get());
        }
        coarsenings.addAll(below);
        return expression instanceof BoundReference
                ? Optional.empty()
                : Optional.of(expression.withNewChildren(Scala.seq(children)));
    }

    /** Both are NULL just where the column is. */
    private Optional<Expression> alignedComparison(Expression test) {
        return test instanceof BinaryComparison && !(test instanceof EqualNullSafe) && PlainExpressions.isPlain(test)
                ? Rollup.constraints(table::domainOf)
                        .equivalentTo(test)
                        .flatMap(exact -> exact instanceof Constraint.Within leaf ? aligned(leaf) : Optional.empty())
                : Optional.empty();
    }

    /** The start of the key's period stands in for the column. */
    private Optional<Expression> coarsen(Expression function, TimeGrain wanted, List<Coarsening> coarsenings) {
        for (Form form : forms) {
            TimeGrain key = form.grain().filter(grain -> grain.refines(wanted)).orElse(null);
            if (key == null) {
                continue;
            }
            long anyTime = 0;
            if (!key.isSteadyBeside(wanted)) {
                coarsenings.add(new Coarsening(key, wanted));
            } else if (!key.keepsStepWith(wanted, anyTime, anyTime)) {
                continue;
            }
            Expression start = Expressions.cast(form.key(), wanted.column().dataType(), key.zone());
            return Optional.of(Plans.transformUp(function, node -> node instanceof BoundReference ? start : node));
        }
        return Optional.empty();
    }

    /** A range of a column that begins and ends where a key's values do, as whole days do for a key of days. */
    Optional<Expression> aligned(Constraint.Within leaf) {
        Domain column = table.domainOf(leaf.column());
        for (Form form : forms) {
            MonotonicFunction function = Rollup.columnsIn(form.expression()).equals(List.of(leaf.column()))
                    ? MonotonicFunction.between(
                                    PlainExpressions.forOneThread(form.expression()),
                                    column,
                                    new Domain(form.key().dataType()))
                            .orElse(null)
                    : null;
            if (function == null) {
                continue;
            }
            ValueSet all = column.all();
            ValueSet image = function.image(leaf.values());
            if (image.hasNull() == leaf.values().hasNull()
                    && function.preimage(image)
                            .intersect(all)
                            .equals(leaf.values().intersect(all))) {
                Expression test = new Apply(
                        "among",
                        form.key(),
                        DataTypes.BooleanType,
                        new IsAmong(image, new Domain(form.key().dataType())));
                return Optional.of(image.hasNull() ? new Or(new IsNull(form.key()), test) : test);
            }
        }
        return Optional.empty();
    }
}

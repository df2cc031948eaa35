package io.carbide.ingest.row;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.failure.Failures;
import io.carbide.ingest.file.Header;
import io.carbide.ingest.file.Line;
import io.carbide.ingest.value.BadValue;
import io.carbide.ingest.value.Field;
import io.carbide.ingest.value.Remarks;
import io.carbide.ingest.value.TargetColumn;
import io.carbide.ingest.value.ValueReader;
import io.carbide.state.error.ErrorCode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Turns one line at a time into a row in Catalyst's form, or says why it cannot. A row has the {@link Target}'s
 * columns. In a load that merges, whether it deletes and its line's number follow. Not for sharing between threads.
 */
public final class RowConverter {
    private final ColumnMatch match;
    private final Function<InternalRow, Optional<RowCheck.Refusal>> check;
    private final @Nullable BasePredicate deletes;
    private final Remarks remarks = new Remarks();
    private final TargetColumn[] columns;
    private final ValueReader[] readers;
    private final @Nullable Object[] defaults;
    private final @Nullable Expression[] formulas;
    private final int[] identity;
    private final int[] consulted;
    private final int[] others;
    private final int[] notNull;
    private @Nullable Object[] values;
    private InternalRow row;

    /**
     * Where the lines under one header have their values.
     *
     * @param fields the field of each column, or -1
     * @param unnamed the fields that must be empty because the header does not name them
     * @param gap what is wrong with each row that does not delete
     */
    private record Layout(Header header, int[] fields, int[] unnamed, @Nullable String gap) {}

    private @Nullable Layout current;

    public RowConverter(RowRecipe recipe) {
        this.match = recipe.match();
        this.check = recipe.check().open();
        Target target = match.target();
        ChangeRule changes = target.changes();
        this.deletes = changes.deletes() == null ? null : RowCheck.evaluator(changes.deletes());
        this.columns = target.columns().toArray(TargetColumn[]::new);
        this.readers = Arrays.stream(columns)
                .map(column -> ValueReader.of(column, recipe.spelling(), remarks))
                .toArray(ValueReader[]::new);
        this.defaults = new Object[columns.length];
        this.formulas = new Expression[columns.length];
        for (int i = 0; i < columns.length; i++) {
            Literal value = target.defaults().get(columns[i].name());
            defaults[i] = value == null ? null : value.value();
            Expression formula = target.computed().get(columns[i].name());
            formulas[i] = formula == null ? null : Expressions.deepCopy(formula);
        }
        this.identity = positions(changes.identity()::contains);
        this.consulted = positions(changes.consulted()::contains);
        this.others = positions(i -> !changes.consulted().contains(i));
        this.notNull = positions(i -> !columns[i].nullable());
        this.values = new Object[columns.length + (identity.length > 0 ? 2 : 0)];
        this.row = new GenericInternalRow(values);
    }

    /** In the order of reading, in which a computed column follows those that it is computed from. */
    private int[] positions(IntPredicate wanted) {
        return IntStream.concat(
                        IntStream.range(0, columns.length).filter(i -> formulas[i] == null),
                        IntStream.range(0, columns.length).filter(i -> formulas[i] != null))
                .filter(wanted)
                .toArray();
    }

    /** The lines that follow stand under this header. */
    public void begin(Header header) {
        int[] unnamed = IntStream.range(0, header.names().size())
                .filter(i -> !match.ignoresExtra() && header.names().get(i).isEmpty())
                .toArray();
        current = new Layout(
                header,
                Ints.toArray(requireNonNull(match.fields().get(header))),
                unnamed,
                match.gaps().get(header));
    }

    /** The fields that are looked at under the current header, with the types that they are read as. */
    Map<Integer, DataType> wanted() {
        Layout layout = requireNonNull(current);
        Map<Integer, DataType> wanted = new HashMap<>();
        for (int i = 0; i < columns.length; i++) {
            if (layout.fields()[i] >= 0) {
                wanted.put(layout.fields()[i], columns[i].type());
            }
        }
        Arrays.stream(layout.unnamed()).forEach(field -> wanted.put(field, DataTypes.StringType));
        return wanted;
    }

    /** Fills the row and returns null, or else returns what is wrong with the line. */
    public @Nullable String convert(Line line) {
        Layout layout = requireNonNull(current);
        remarks.clear();
        if (line.flaw() != null) {
            return line.flaw();
        }
        // A new array costs less than the collector's barrier on each value put into an old one.
        values = new Object[values.length];
        row = new GenericInternalRow(values);
        RowCheck.Refusal refusal;
        try {
            String problem = fill(layout, line);
            if (problem != null || isDeletion()) {
                return problem;
            }
            refusal = check.apply(row).orElse(null);
        } catch (RuntimeException e) {
            // A mapping or a predicate is the user's own expression, and can fail on some values.
            return Failures.classify(e).getMessage();
        }
        if (refusal != null && refusal.failsLoad()) {
            throw ErrorCode.BAD_ROW.error(
                    "%s: %s. Nothing was loaded", layout.header().place(line.number()), refusal.reason());
        }
        return refusal == null ? null : refusal.reason();
    }

    private @Nullable String fill(Layout layout, Line line) {
        for (int field : layout.unnamed()) {
            if (!line.field(field).isBlank()) {
                return "field %d has no name but holds %s; leave it out with --ignore-extra"
                        .formatted(field + 1, Field.show(line.field(field)));
            }
        }
        String problem = read(consulted, layout, line);
        if (problem == null) {
            problem = findNull(identity, "the load merges by this column");
        }
        if (problem != null) {
            return problem;
        }
        if (identity.length > 0) {
            values[columns.length] = deletes != null && deletes.eval(row);
            values[columns.length + 1] = line.number();
        }
        if (isDeletion()) {
            for (int i : others) {
                values[i] = null;
            }
            return null;
        }
        problem = layout.gap() == null ? read(others, layout, line) : layout.gap();
        return problem == null ? findNull(notNull, "the column is NOT NULL") : problem;
    }

    private @Nullable String read(int[] positions, Layout layout, Line line) {
        for (int i : positions) {
            int field = layout.fields()[i];
            if (field < 0 || line.leavesOut(field)) {
                Expression formula = formulas[i];
                values[i] = formula == null ? defaults[i] : InternalRow.copyValue(formula.eval(row));
                continue;
            }
            if (line.repeats(field)) {
                return "the row names the column " + columns[i].name() + " twice";
            }
            try {
                values[i] = readers[i].read(line.field(field));
            } catch (BadValue e) {
                return "column " + columns[i].name() + ": " + Field.show(line.field(field)) + " " + e.getMessage()
                        + (line.field(field).is(Remarks.ESCAPED_NULL) ? ". " + Remarks.NAME_ESCAPED_NULL : "");
            }
        }
        return null;
    }

    private @Nullable String findNull(int[] positions, String objection) {
        for (int i : positions) {
            if (values[i] == null) {
                return "column " + columns[i].name() + ": the value is missing, but " + objection;
            }
        }
        return null;
    }

    public boolean isDeletion() {
        return deletes != null && row.getBoolean(columns.length);
    }

    /** The last row, which no later line changes. */
    public InternalRow row() {
        return row;
    }

    /** What was noticed in the last row. */
    Remarks remarks() {
        return remarks;
    }
}

package io.carbide.ingest.row;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import com.google.common.primitives.Ints;
import io.carbide.ingest.file.BadRow;
import io.carbide.ingest.file.Header;
import io.carbide.ingest.file.Line;
import io.carbide.ingest.file.Lines;
import io.carbide.ingest.file.Part;
import io.carbide.ingest.value.BadValue;
import io.carbide.ingest.value.Field;
import io.carbide.ingest.value.Remarks;
import io.carbide.ingest.value.Spelling;
import io.carbide.ingest.value.TargetColumn;
import io.carbide.ingest.value.ValueReader;
import io.carbide.state.error.ErrorCode;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.jspecify.annotations.Nullable;

/** The good rows of some parts, in Catalyst's form. A row is valid until the iterator is next used. Bad ones go to the tally. */
public final class RowReader extends AbstractIterator<InternalRow> implements AutoCloseable {
    private final Iterator<Part> parts;
    private final ColumnMatch match;
    private final Tally tally;
    private final Function<InternalRow, Optional<RowCheck.Refusal>> check;
    private final Remarks remarks = new Remarks();
    private final TargetColumn[] columns;
    private final ValueReader[] readers;
    private final @Nullable Object[] defaults;
    private final @Nullable Object[] values;
    private final InternalRow row;

    private @Nullable Reading current;

    /**
     * An open part.
     *
     * @param fields the field of each column, or -1
     * @param unnamed the fields that must be empty because the header does not name them
     */
    private record Reading(Header header, Lines lines, int[] fields, int[] unnamed) {}

    public RowReader(List<Part> parts, ColumnMatch match, Spelling spelling, RowCheck check, Tally tally) {
        this.parts = parts.iterator();
        this.match = match;
        this.tally = tally;
        this.check = check.open();
        this.columns = match.columns().toArray(TargetColumn[]::new);
        this.readers = Arrays.stream(columns)
                .map(column -> ValueReader.of(column, spelling, remarks))
                .toArray(ValueReader[]::new);
        this.defaults = new Object[columns.length];
        for (int i = 0; i < columns.length; i++) {
            Literal value = match.defaults().get(columns[i].name());
            defaults[i] = value == null ? null : value.value();
        }
        this.values = new Object[columns.length];
        this.row = new GenericInternalRow(values);
    }

    @Override
    protected @Nullable InternalRow computeNext() {
        while (current != null || parts.hasNext()) {
            Reading reading = current == null ? open(parts.next()) : current;
            Line line = reading.lines().next();
            if (line == null) {
                close();
            } else if (accept(reading, line)) {
                return row;
            }
        }
        return endOfData();
    }

    private Reading open(Part part) {
        Header header = part.header();
        int[] unnamed = IntStream.range(0, header.names().size())
                .filter(i -> !match.ignoresExtra() && header.names().get(i).isEmpty())
                .toArray();
        current = new Reading(
                header, part.open(), Ints.toArray(requireNonNull(match.fields().get(header))), unnamed);
        return current;
    }

    private boolean accept(Reading reading, Line line) {
        remarks.clear();
        String problem = line.flaw() == null ? convert(reading, line) : line.flaw();
        if (problem == null) {
            problem = checkWhole(reading, line);
        }
        if (problem != null) {
            tally.addBad(BadRow.of(reading.header(), line, problem));
            tally.check();
            return false;
        }
        tally.addGood(remarks);
        return true;
    }

    private @Nullable String checkWhole(Reading reading, Line line) {
        RowCheck.Refusal refusal = check.apply(row).orElse(null);
        if (refusal != null && refusal.failsLoad()) {
            throw ErrorCode.BAD_ROW.error(
                    "%s: %s. Nothing was loaded", reading.header().place(line.number()), refusal.reason());
        }
        return refusal == null ? null : refusal.reason();
    }

    /** Fills the row, or says why it cannot. */
    private @Nullable String convert(Reading reading, Line line) {
        for (int field : reading.unnamed()) {
            if (!line.field(field).isBlank()) {
                return "field %d has no name but holds %s; leave it out with --ignore-extra"
                        .formatted(field + 1, Field.show(line.field(field)));
            }
        }
        int[] fields = reading.fields();
        for (int i = 0; i < fields.length; i++) {
            try {
                values[i] = fields[i] < 0 || line.leavesOut(fields[i])
                        ? defaults[i]
                        : readers[i].read(line.field(fields[i]));
            } catch (BadValue e) {
                return "column " + columns[i].name() + ": " + Field.show(line.field(fields[i])) + " " + e.getMessage();
            }
            if (values[i] == null && !columns[i].nullable()) {
                return "column " + columns[i].name() + ": the value is missing, but the column is NOT NULL";
            }
        }
        return null;
    }

    @Override
    public void close() {
        if (current != null) {
            current.lines().close();
            current = null;
        }
    }
}

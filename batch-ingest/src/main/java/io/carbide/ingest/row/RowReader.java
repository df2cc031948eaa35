package io.carbide.ingest.row;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import io.carbide.ingest.file.BadRow;
import io.carbide.ingest.file.Header;
import io.carbide.ingest.file.Line;
import io.carbide.ingest.file.Lines;
import io.carbide.ingest.file.Part;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** The good rows of some parts, as a {@link RowConverter} gives them. Bad ones go to the tally. */
public final class RowReader extends AbstractIterator<InternalRow> implements AutoCloseable {
    private final Iterator<Part> parts;
    private final RowConverter converter;
    private final Tally tally;
    private @Nullable Reading current;
    private long chars;

    /** An open part. */
    private record Reading(Header header, Lines lines) {}

    public RowReader(List<Part> parts, RowRecipe recipe, Tally tally) {
        this.parts = parts.iterator();
        this.converter = new RowConverter(recipe);
        this.tally = tally;
    }

    @Override
    protected @Nullable InternalRow computeNext() {
        while (current != null || parts.hasNext()) {
            Reading reading = current == null ? open(parts.next()) : current;
            Line line = reading.lines().next();
            if (line == null) {
                close();
            } else if (accept(reading.header(), line)) {
                return converter.row();
            }
        }
        return endOfData();
    }

    private Reading open(Part part) {
        converter.begin(part.header());
        current = new Reading(part.header(), part.open(converter.wanted()));
        return current;
    }

    private boolean accept(Header header, Line line) {
        String problem = converter.convert(line);
        if (problem != null) {
            tally.addBad(BadRow.of(header, line, problem));
            tally.check();
            return false;
        }
        tally.addGood(converter.remarks());
        for (int i = 0; i < line.size(); i++) {
            chars += line.field(i).length();
        }
        return true;
    }

    /**
     * All rows, to keep, unless they exceed either limit.
     *
     * @param mostBytes of memory, roughly
     */
    public Optional<List<InternalRow>> readAll(int mostRows, long mostBytes) {
        List<InternalRow> rows = new ArrayList<>();
        while (hasNext()) {
            long slots = (long) Long.BYTES * requireNonNull(next()).numFields();
            rows.add(converter.row());
            if (rows.size() > mostRows || chars + slots * rows.size() > mostBytes) {
                return Optional.empty();
            }
        }
        return Optional.of(rows);
    }

    @Override
    public void close() {
        if (current != null) {
            current.lines().close();
            current = null;
        }
    }
}

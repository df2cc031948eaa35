package io.carbide.ingest.row;

import io.carbide.ingest.file.BadRow;
import io.carbide.ingest.file.Limits;
import io.carbide.ingest.value.Remarks;
import io.carbide.state.error.ErrorCode;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** What reading found besides the rows themselves. Tallies of parts add up to that of the load. */
public final class Tally implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int EXAMPLES = 5;

    private final BadRowPolicy policy;
    private final Remarks remarks = new Remarks();
    private final ArrayList<BadRow> kept = new ArrayList<>();
    private long goodRows;
    private long badRows;
    private long keptChars;

    public Tally(BadRowPolicy policy) {
        this.policy = policy;
    }

    void addGood(Remarks made) {
        goodRows++;
        remarks.add(made);
    }

    void addBad(BadRow row) {
        badRows++;
        keep(row);
    }

    private void keep(BadRow row) {
        if (kept.size() < EXAMPLES || (policy.keepsAll() && keptChars <= Limits.REJECTED_CHARS)) {
            kept.add(row);
            keptChars += row.chars();
        }
    }

    public void add(Tally other) {
        goodRows += other.goodRows;
        badRows += other.badRows;
        remarks.add(other.remarks);
        other.kept.forEach(this::keep);
    }

    /** Fails the load if it has more bad rows than it may. */
    public void check() {
        if (badRows > policy.allowed()) {
            String first = keptRows().get(0).message();
            throw policy.allowed() == 0
                    ? ErrorCode.BAD_ROW.error("%s. Nothing was loaded; --max-bad-rows lets the other rows in", first)
                    : ErrorCode.BAD_ROW.error(
                            "There are more bad rows than the %d that --max-bad-rows allows, so nothing was loaded. One is at %s",
                            policy.allowed(), first);
        }
        if (policy.keepsAll() && keptChars > Limits.REJECTED_CHARS) {
            throw ErrorCode.LOAD_TOO_LARGE.error(
                    "The bad rows hold more than the %,d characters that --rejects returns, so nothing was loaded. One is at %s",
                    Limits.REJECTED_CHARS, kept.get(0).message());
        }
    }

    public long goodRows() {
        return goodRows;
    }

    public long badRows() {
        return badRows;
    }

    /** The bad rows that were kept, by file and line. */
    public List<BadRow> keptRows() {
        return kept.stream()
                .sorted(Comparator.comparing((BadRow row) -> row.header().file())
                        .thenComparingLong(BadRow::line))
                .toList();
    }

    public List<String> examples() {
        return keptRows().stream().limit(EXAMPLES).map(BadRow::message).toList();
    }

    public Remarks remarks() {
        return remarks;
    }
}

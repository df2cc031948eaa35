package io.carbide.store.scan;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one scan made of its table's summaries.
 *
 * @param demand present if some summary could serve the scan
 */
public record SummaryUse(List<Verdict> verdicts, Optional<Demand> demand) {
    public static final SummaryUse NONE = new SummaryUse(List.of(), Optional.empty());

    /**
     * @param summary as {@code database.name}
     * @param detail how much it serves, or why it does not; it has no value of the statement or the table
     */
    public record Verdict(String summary, boolean serves, String detail) {
        public static Verdict unused(String summary, String reason) {
            return new Verdict(summary, false, reason);
        }

        @Override
        public String toString() {
            return summary + (serves ? " serves " : " is not used: ") + detail;
        }
    }

    public List<String> served() {
        return verdicts.stream().filter(Verdict::serves).map(Verdict::summary).toList();
    }

    public SummaryUse after(List<Verdict> first) {
        return new SummaryUse(Stream.concat(first.stream(), verdicts.stream()).toList(), demand);
    }
}

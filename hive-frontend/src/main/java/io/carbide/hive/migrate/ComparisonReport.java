package io.carbide.hive.migrate;

import io.carbide.engine.sql.Script;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How Carbide's answers and times compare with another engine's. The names of the components are those of the JSON report. */
public record ComparisonReport(Map<Verdict, Long> summary, List<Compared> statements) implements Report {
    /** What came of one statement. */
    public enum Verdict {
        SAME,
        SAME_COUNT,
        DIFFERENT,
        CARBIDE_FAILED,
        OTHER_FAILED,
        BOTH_FAILED,
        /** A script that cannot be read, a variable with no value, or a USE or SET that failed. */
        NOT_RUN,
        /** It is not known to be read-only. */
        SKIPPED
    }

    /** One engine's answer, timed from sending the query to reading its last row. */
    public record Figures(long rows, long milliseconds) {}

    /** An engine that gave no answer has no figures. */
    public record Compared(
            String file,
            int line,
            String statement,
            Verdict verdict,
            String detail,
            @Nullable Figures other,
            @Nullable Figures carbide) {
        static Compared notRun(String file, Script.Statement statement, RuntimeException cause) {
            return new Compared(
                    file,
                    statement.line(),
                    Finding.shorten(statement.sql()),
                    Verdict.NOT_RUN,
                    String.valueOf(cause.getMessage()),
                    null,
                    null);
        }

        static Compared skipped(String file, Script.Statement statement) {
            return new Compared(
                    file, statement.line(), Finding.shorten(statement.sql()), Verdict.SKIPPED, "", null, null);
        }
    }

    static ComparisonReport of(List<Compared> statements) {
        return new ComparisonReport(
                statements.stream()
                        .collect(Collectors.groupingBy(Compared::verdict, TreeMap::new, Collectors.counting())),
                statements);
    }

    /** A query that only Carbide answers is nothing that got worse. */
    @Override
    public boolean isClean() {
        return Collections.disjoint(
                summary.keySet(),
                Set.of(Verdict.DIFFERENT, Verdict.CARBIDE_FAILED, Verdict.BOTH_FAILED, Verdict.NOT_RUN));
    }

    @Override
    public Page page() {
        long other = 0;
        long carbide = 0;
        for (Compared each : statements) {
            if (each.other() != null && each.carbide() != null) {
                other += each.other().milliseconds();
                carbide += each.carbide().milliseconds();
            }
        }
        String counts = summary.entrySet().stream()
                .map(entry -> entry.getValue() + " " + wordsFor(entry.getKey()))
                .collect(Collectors.joining(", "));
        return new Page(
                "Carbide and the other engine",
                String.format(
                        Locale.ROOT,
                        "Statements: %s. Those that both answered took %,d ms on the other engine and %,d ms on Carbide",
                        counts.isEmpty() ? "none" : counts,
                        other,
                        carbide),
                List.of(Page.Table.of(
                        "Queries",
                        List.of(
                                "Place",
                                "Answers",
                                "Rows there",
                                "Rows here",
                                "ms there",
                                "ms here",
                                "Speed-up",
                                "Detail"),
                        statements.stream()
                                .filter(each -> each.verdict() != Verdict.SKIPPED)
                                .map(ComparisonReport::rowOf))));
    }

    private static List<?> rowOf(Compared each) {
        Figures other = each.other();
        Figures carbide = each.carbide();
        return List.of(
                each.file() + ":" + each.line(),
                wordsFor(each.verdict()),
                other == null ? "" : other.rows(),
                carbide == null ? "" : carbide.rows(),
                other == null ? "" : other.milliseconds(),
                carbide == null ? "" : carbide.milliseconds(),
                other == null || carbide == null
                        ? ""
                        : String.format(
                                Locale.ROOT,
                                "%.2fx",
                                (double) other.milliseconds() / Math.max(1, carbide.milliseconds())),
                each.detail());
    }

    private static String wordsFor(Verdict verdict) {
        return verdict.name().toLowerCase(Locale.ROOT).replace('_', ' ').replace("carbide", "Carbide");
    }
}

package io.carbide.hive.migrate;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs run on Carbide. The names of the components are those of the JSON report.
 *
 * @param seconds how long the scripts took, after the DDL had been applied
 */
public record MigrationReport(
        Rate summary, List<Rate> owners, List<Job> jobs, List<Finding> ddlFailures, double seconds) implements Report {
    /** Something that is no reason to fail. */
    public record Warning(int line, String message) {}

    /** One script. Its owner is empty and its time null unless the list of jobs has them. */
    public record Job(
            String file,
            String owner,
            @Nullable Double runMinutes,
            int statements,
            boolean passed,
            List<Finding> failures,
            List<Warning> warnings) {
        static Job of(
                String file, JobList.Entry listed, int statements, List<Finding> failures, List<Warning> warnings) {
            return new Job(
                    file,
                    listed.owner(),
                    listed.minutes(),
                    statements,
                    failures.isEmpty(),
                    List.copyOf(failures),
                    List.copyOf(warnings));
        }
    }

    /**
     * How many of some jobs pass.
     *
     * @param runTimePassRate their share of the run time, if that is known
     */
    public record Rate(
            String owner, int jobs, int passed, double passRate, @Nullable Double runTimePassRate, int statements) {
        static Rate of(String owner, List<Job> jobs) {
            List<Job> passed = jobs.stream().filter(Job::passed).toList();
            return new Rate(
                    owner,
                    jobs.size(),
                    passed.size(),
                    (double) passed.size() / Math.max(1, jobs.size()),
                    minutesOf(jobs) > 0 ? minutesOf(passed) / minutesOf(jobs) : null,
                    jobs.stream().mapToInt(Job::statements).sum());
        }

        private static double minutesOf(List<Job> jobs) {
            return jobs.stream()
                    .mapToDouble(job -> Objects.requireNonNullElse(job.runMinutes(), 0.0))
                    .sum();
        }
    }

    static MigrationReport of(List<Job> jobs, List<Finding> ddlFailures, Duration time) {
        List<Rate> owners = new ArrayList<>();
        jobs.stream()
                .collect(Collectors.groupingBy(
                        Job::owner, () -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER), Collectors.toList()))
                .forEach((owner, own) -> owners.add(Rate.of(owner, own)));
        return new MigrationReport(Rate.of("", jobs), owners, jobs, ddlFailures, time.toMillis() / 1000.0);
    }

    @Override
    public boolean isClean() {
        return summary.passed() == summary.jobs();
    }

    @Override
    public Page page() {
        String headline = String.format(
                Locale.ROOT,
                "%,d of %,d jobs pass (%s)%s. Statements analyzed: %,d",
                summary.passed(),
                summary.jobs(),
                percent(summary.passRate()),
                summary.runTimePassRate() == null
                        ? ""
                        : ", with " + percent(summary.runTimePassRate()) + " of the run time",
                summary.statements());
        return new Page(
                "Hive jobs on Carbide",
                headline,
                List.of(
                        Page.Table.of(
                                "Owners",
                                List.of("Owner", "Jobs", "Pass", "Pass rate", "By run time"),
                                owners.stream()
                                        .map(rate -> List.of(
                                                rate.owner().isEmpty() ? "(none)" : rate.owner(),
                                                rate.jobs(),
                                                rate.passed(),
                                                percent(rate.passRate()),
                                                percent(rate.runTimePassRate())))),
                        Page.Table.of(
                                "Jobs",
                                List.of("Job", "Result", "Statements", "Failures", "Minutes", "Owner"),
                                jobs.stream().map(MigrationReport::rowOf)),
                        tableOf("Failures", jobs.stream().flatMap(job -> job.failures().stream())),
                        tableOf("Not rebuilt from the DDL", ddlFailures.stream()),
                        warningsOnce()));
    }

    private static List<?> rowOf(Job job) {
        return List.of(
                job.file(),
                job.passed() ? "pass" : "FAIL",
                job.statements(),
                job.failures().size(),
                job.runMinutes() == null ? "" : String.format(Locale.ROOT, "%,.1f", job.runMinutes()),
                job.owner());
    }

    private static Page.Table tableOf(String title, Stream<Finding> findings) {
        return Page.Table.of(
                title,
                List.of("Place", "Code", "Falls back", "Cause"),
                findings.map(
                        each -> List.of(each.place(), each.code(), each.fallsBack() ? "yes" : "no", each.cause())));
    }

    /** Hundreds of scripts begin with the same settings. */
    private Page.Table warningsOnce() {
        Map<String, List<String>> places = new LinkedHashMap<>();
        jobs.forEach(job -> job.warnings()
                .forEach(warning -> places.computeIfAbsent(warning.message(), any -> new ArrayList<>())
                        .add(job.file() + ":" + warning.line())));
        return Page.Table.of(
                "Warnings",
                List.of("First place", "Times", "Warning"),
                places.entrySet().stream()
                        .map(each ->
                                List.of(each.getValue().get(0), each.getValue().size(), each.getKey())));
    }

    private static String percent(@Nullable Double share) {
        // Rounded down, so that 100% means all.
        return share == null ? "" : (int) (share * 100 + 1e-9) + "%";
    }
}

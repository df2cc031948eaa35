package io.carbide.hive.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import io.carbide.ingest.file.FileOpener;
import io.carbide.ingest.file.FileOptions;
import io.carbide.ingest.file.Format;
import io.carbide.ingest.file.Header;
import io.carbide.ingest.file.InputFile;
import io.carbide.ingest.file.Line;
import io.carbide.ingest.file.Lines;
import io.carbide.ingest.file.Part;
import io.carbide.ingest.file.Workers;
import io.carbide.state.error.ErrorCode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Who owns each job and how long it runs, from a CSV file. That is read as a load reads one. */
public final class JobList {
    public static final JobList NONE = new JobList(Map.of());

    private static final List<String> JOB = List.of("job", "script", "file", "path", "job_name", "name");
    private static final List<String> OWNER = List.of("owner", "team");
    private static final List<String> TIMES = List.of("run_time", "runtime", "duration");
    private static final Map<String, Double> MINUTES_IN = Map.of(
            "s", 1 / 60.0, "sec", 1 / 60.0, "seconds", 1 / 60.0, "m", 1.0, "min", 1.0, "minutes", 1.0, "h", 60.0,
            "hours", 60.0);

    /** Three digits after a comma could be a fraction or thousands. */
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,9}(?:\\.\\d+|,\\d{1,2})?) ?([a-z]*) ?");

    private static final Pattern CLOCK = Pattern.compile("(\\d{1,4}):([0-5]\\d)(?::([0-5]\\d))?");

    /** @param minutes null if unknown */
    public record Entry(String owner, @Nullable Double minutes) {}

    private final Map<String, Entry> byScript;

    private JobList(Map<String, Entry> byScript) {
        this.byScript = byScript;
    }

    /** @param scripts their paths below their folder */
    public static JobList read(Path file, List<String> scripts, Consumer<String> warnings) {
        if (!Files.isRegularFile(file)) {
            throw ErrorCode.INVALID_FILE.error("Cannot read %s: there is no such file", file);
        }
        FileOptions csv = new FileOptions(
                Format.CSV, UTF_8, null, Optional.of('"'), Optional.empty(), List.of(), null, null, false, false);
        List<String> known = Stream.of(JOB, OWNER, TIMES).flatMap(List::stream).toList();
        Map<String, Entry> entries = new HashMap<>();
        for (Part part : new FileOpener(csv, Workers.THIS_THREAD)
                .open(List.of(InputFile.local(file.toString(), file)), known, warnings)) {
            Columns columns = Columns.of(part.header());
            try (Lines lines = part.open()) {
                for (Line line = lines.next(); line != null; line = lines.next()) {
                    String place = part.header().place(line.number());
                    if (line.flaw() != null) {
                        throw ErrorCode.INVALID_FILE.error("%s: %s", place, line.flaw());
                    }
                    String job = cell(line, columns.job());
                    Optional<String> script = scriptOf(job, scripts, place);
                    if (script.isEmpty()) {
                        warnings.accept(place + ": no script is called '" + job + "'");
                    } else if (entries.put(script.get(), columns.entryOf(line, place)) != null) {
                        throw ErrorCode.INVALID_FILE.error("%s: %s is listed for the second time", place, script.get());
                    }
                }
            }
        }
        return new JobList(entries);
    }

    Entry find(String script) {
        return byScript.getOrDefault(script, new Entry("", null));
    }

    /** A job is named by its script's path, or the end of that, with or without the extension. */
    private static Optional<String> scriptOf(String job, List<String> scripts, String place) {
        String name = StringUtils.removeStart(job.replace('\\', '/'), "./");
        if (scripts.contains(name)) {
            return Optional.of(name);
        }
        List<String> matches = scripts.stream()
                .filter(script -> name.endsWith("/" + script)
                        || Stream.of(script, FilenameUtils.removeExtension(script))
                                .anyMatch(path -> StringUtils.endsWithIgnoreCase("/" + path, "/" + name)))
                .toList();
        if (matches.size() > 1) {
            throw ErrorCode.INVALID_FILE.error(
                    "%s: '%s' could be any of %s; give its path", place, job, String.join(", ", matches));
        }
        return matches.stream().findFirst();
    }

    private static String cell(Line line, int column) {
        return column < 0 || column >= line.size()
                ? ""
                : CharMatcher.whitespace().trimFrom(line.field(column).toString());
    }

    /** Positions in a line, or -1. */
    private record Columns(int job, int owner, int time, String unit) {
        static Columns of(Header header) {
            List<String> names = header.names().stream()
                    .map(name -> StringUtils.strip(name.toLowerCase(Locale.ROOT).replaceAll("[^a-z]+", "_"), "_"))
                    .toList();
            int time = Iterables.indexOf(
                    names,
                    name -> MINUTES_IN.containsKey(name) || TIMES.stream().anyMatch(name::startsWith));
            String unit =
                    time < 0 ? "" : names.get(time).substring(names.get(time).lastIndexOf('_') + 1);
            Columns columns = new Columns(
                    firstOf(JOB, names), firstOf(OWNER, names), time, MINUTES_IN.containsKey(unit) ? unit : "minutes");
            if (columns.job() < 0 || (columns.owner() < 0 && time < 0)) {
                throw ErrorCode.INVALID_FILE.error(
                        "%s needs a column job, and owner or run_time, but has %s",
                        header.file(), String.join(", ", header.names()));
            }
            return columns;
        }

        private static int firstOf(List<String> wanted, List<String> names) {
            return wanted.stream()
                    .mapToInt(names::indexOf)
                    .filter(at -> at >= 0)
                    .findFirst()
                    .orElse(-1);
        }

        Entry entryOf(Line line, String place) {
            String text = cell(line, time);
            return new Entry(
                    cell(line, owner),
                    text.isEmpty()
                            ? null
                            : minutesOf(text.toLowerCase(Locale.ROOT))
                                    .orElseThrow(() -> ErrorCode.INVALID_FILE.error(
                                            "%s: cannot read the run time '%s'. Write it as 90, 90 min, 1h 30m or 1:30:00, or leave it empty",
                                            place, text)));
        }

        private Optional<Double> minutesOf(String text) {
            Matcher clock = CLOCK.matcher(text);
            if (clock.matches()) {
                return Optional.of(Integer.parseInt(clock.group(1)) * 60
                        + Integer.parseInt(clock.group(2))
                        + Integer.parseInt(Objects.requireNonNullElse(clock.group(3), "0")) / 60.0);
            }
            double minutes = 0;
            Matcher amount = AMOUNT.matcher(text);
            for (int at = 0; at < text.length(); at = amount.end()) {
                if (!amount.region(at, text.length()).lookingAt()) {
                    return Optional.empty();
                }
                boolean isBare = amount.group(2).isEmpty() && amount.group().length() == text.length();
                Double each = MINUTES_IN.get(isBare ? unit : amount.group(2));
                if (each == null) {
                    return Optional.empty();
                }
                minutes += Double.parseDouble(amount.group(1).replace(',', '.')) * each;
            }
            return Optional.of(minutes);
        }
    }
}

package io.carbide.benchmark;

import io.carbide.sample.SampleData;
import io.carbide.sample.SampleFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;

/** The call records as CSV. A file is written once and kept. */
record CsvFiles(Path folder) {
    Path calls(SampleData data) {
        return cached("cdr-" + data.calls() + ".csv", file -> new SampleFiles(data).writeCalls(file));
    }

    /** The same with a last column {@code call_month}: {@code LOAD DATA} cannot compute a partition column. */
    Path callsWithMonth(SampleData data) {
        Path plain = calls(data);
        return cached("cdr-" + data.calls() + "-month.csv", file -> {
            try (BufferedReader in = Files.newBufferedReader(plain);
                    Writer out = Files.newBufferedWriter(file)) {
                out.write(in.readLine() + ",call_month\n");
                for (String line = in.readLine(); line != null; line = in.readLine()) {
                    LocalDate day = LocalDate.parse(line.substring(line.lastIndexOf(',') + 1));
                    out.write(line + "," + day.getMonthValue() + "\n");
                }
            }
        });
    }

    Path logs(LogMessages logs) {
        return cached("logs.csv", logs::writeTo);
    }

    private interface Content {
        void writeTo(Path file) throws IOException;
    }

    private Path cached(String name, Content content) {
        Path file = folder.resolve(name);
        if (!Files.exists(file)) {
            Progress.say("Writing " + name);
            try {
                Path partial = folder.resolve(name + ".partial");
                content.writeTo(partial);
                Files.move(partial, file);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return file;
    }
}

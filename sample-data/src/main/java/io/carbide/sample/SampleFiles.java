package io.carbide.sample;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the sample records as CSV files with a header, one row at a time. No generated value needs quotes. */
public record SampleFiles(SampleData data) {
    public static final List<String> NAMES = List.of("tables.sql", "cdr.csv", "subscribers.csv", "cells.csv");

    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    /**
     * Writes the files of {@link #NAMES} into the folder.
     *
     * @throws FileAlreadyExistsException before anything is written, if one of them is there already
     */
    public void writeTo(Path folder) throws IOException {
        for (String name : NAMES) {
            if (Files.exists(folder.resolve(name))) {
                throw new FileAlreadyExistsException(folder.resolve(name).toString());
            }
        }
        Files.createDirectories(folder);
        Files.writeString(folder.resolve("tables.sql"), definitions());
        writeCalls(folder.resolve("cdr.csv"));
        write(folder.resolve("subscribers.csv"), "msisdn,plan,joined", data.subscribers(), row -> {
            Subscriber subscriber = data.subscriber(row);
            return List.of(subscriber.msisdn(), subscriber.plan(), subscriber.joined());
        });
        write(folder.resolve("cells.csv"), "cell_id,site,region", data.cells(), row -> {
            Cell cell = data.cell(row);
            return List.of(cell.cellId(), cell.site(), cell.region());
        });
    }

    public void writeCalls(Path file) throws IOException {
        String header = "call_id,msisdn,peer,cell_id,region,call_type,start_time,duration,charge,call_day";
        write(file, header, data.calls(), row -> {
            Call call = data.call(row);
            return List.of(
                    call.callId(),
                    call.msisdn(),
                    call.peer(),
                    call.cellId(),
                    call.region(),
                    call.callType(),
                    TIMESTAMP.format(call.startTime()),
                    call.duration(),
                    call.charge(),
                    call.callDay());
        });
    }

    private String definitions() {
        return new DemoScript(data)
                .tables().stream()
                        .flatMap(table -> Stream.concat(Stream.of(table.create()), table.mapping().stream()))
                        .collect(Collectors.joining(";\n\n", "", ";\n"));
    }

    private static void write(Path file, String header, long rows, LongFunction<List<?>> values) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(header + "\n");
            for (long row = 0; row < rows; row++) {
                out.write(values.apply(row).stream().map(String::valueOf).collect(Collectors.joining(",", "", "\n")));
            }
        }
    }
}

package io.carbide.service.cli;

import io.carbide.sample.SampleData;
import io.carbide.sample.SampleFiles;
import io.carbide.service.TextFiles;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sample",
        description = "Write sample call records, subscribers and cells as CSV files, with their DDL.")
final class SampleCommand implements Runnable {
    private final Terminal terminal;

    @Option(
            names = "--rows",
            paramLabel = "N",
            converter = SampleSize.class,
            description = "How many calls (default: 100000).")
    private SampleData data = SampleData.of(100_000);

    @Parameters(paramLabel = "FOLDER", description = "Where to write. No file is overwritten.")
    private Path folder = Path.of("");

    SampleCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        try {
            new SampleFiles(data).writeTo(folder);
        } catch (IOException e) {
            throw ErrorCode.INVALID_REQUEST.error("Cannot write to %s: %s", folder, TextFiles.reason(e));
        }
        terminal.err().println("Wrote " + String.join(", ", SampleFiles.NAMES) + " to " + folder);
    }
}

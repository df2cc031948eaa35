package io.carbide.service.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbide.service.client.RemoteResult;
import io.carbide.state.storage.Location;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        sortOptions = false,
        description = "Have a running server copy its tables, metastore and state, as they are at one moment.")
final class BackupCommand implements Runnable {
    private final Terminal terminal;

    @Parameters(
            paramLabel = "FOLDER",
            description = "A new folder on the server's machine, hdfs://HOST:PORT/FOLDER or s3a://BUCKET/FOLDER.")
    private String folder = "";

    @Mixin
    private ClientOptions options;

    BackupCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** A path is taken from the working folder. */
    static Location locate(String folder) {
        return folder.contains("://") ? Location.of(folder) : Location.of(Path.of(folder));
    }

    @Override
    public void run() {
        Location target = locate(folder);
        String literal = target.toString().replace("\\", "\\\\").replace("'", "\\'");
        try (RemoteResult result = options.client(terminal).query("BACKUP TO '" + literal + "'", Map.of())) {
            JsonNode totals = result.next();
            result.trailer("warnings").forEach(warning -> terminal.warn(warning.asText()));
            terminal.err()
                    .printf(
                            Locale.ROOT,
                            "Backed up %,d rows of %,d CarbonData tables to %s%n",
                            totals.get(1).asLong(),
                            totals.get(0).asLong(),
                            target);
        }
    }
}

package io.carbide.service.cli;

import io.carbide.state.storage.Location;
import io.carbide.store.Backups;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        sortOptions = false,
        description = {
            "Fill a new data folder, or a new warehouse and state database, from a backup.",
            "Then start a server with the same options."
        })
final class RestoreCommand implements Runnable {
    private final Terminal terminal;

    @Parameters(paramLabel = "FOLDER", description = "What 'carbide backup' wrote.")
    private String folder = "";

    @Mixin
    private ServerOptions options;

    RestoreCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        Location backup = BackupCommand.locate(folder);
        Backups.restore(backup, options.config().engine());
        terminal.err().println("Restored " + backup);
    }
}

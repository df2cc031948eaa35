package io.carbide.service.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
        name = "serve",
        sortOptions = false,
        description = "Run the server. It stores everything in ./carbide-data unless told otherwise.")
final class ServeCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private ServerOptions options;

    ServeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        ServerProcess.serveUntilStopped(ServerProcess.start(options.config(), terminal), terminal);
        return ExitCode.OK;
    }
}

package io.carbide.service.cli;

import io.carbide.service.ServerConfig;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        sortOptions = false,
        description = "Run the server. It stores everything in ./carbide-data unless told otherwise.")
final class ServeCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private ServerOptions options;

    @Option(
            names = "--read-only",
            description = "Answer queries beside the server that writes, on the same state database and storage.")
    private boolean isReadOnly;

    ServeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        ServerConfig config = isReadOnly ? options.config().readOnly() : options.config();
        ServerProcess.serveUntilStopped(ServerProcess.start(config, terminal), terminal);
        return ExitCode.OK;
    }
}

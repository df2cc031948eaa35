package io.carbide.service.cli;

import io.carbide.sample.DemoScript;
import io.carbide.sample.SampleData;
import io.carbide.service.CarbideServer;
import io.carbide.service.ServerConfig;
import io.carbide.service.client.ApiClient;
import io.carbide.service.client.Endpoint;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        sortOptions = false,
        description = {
            "Start a server, load sample records, show some queries, and keep serving.",
            "Without --data, the tables lie in a temporary folder that goes when the demo stops."
        })
final class DemoCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--exit", description = "Stop after the tour.")
    private boolean exit;

    @Option(
            names = "--rows",
            paramLabel = "N",
            converter = SampleSize.class,
            description = "How many calls to load (default: 200000).")
    private SampleData data = SampleData.of(200_000);

    @Mixin
    private ServerOptions options;

    DemoCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        CarbideServer server = ServerProcess.start(config(), terminal);
        URI url = server.url();
        new Tour(new ApiClient(Endpoint.of(url, "carbide-demo")), terminal).give(new DemoScript(data));
        if (!exit) {
            terminal.err().println("Try your own queries: carbide sql --url " + url);
            ServerProcess.serveUntilStopped(server, terminal);
        }
        return ExitCode.OK;
    }

    private ServerConfig config() throws IOException {
        ServerConfig config = options.config();
        if (!options.namesDataFolder()) {
            Path folder = Files.createTempDirectory("carbide-demo-");
            ServerProcess.deleteAtExit(folder);
            config = config.withDataFolder(folder);
        }
        return exit && !options.namesPort() ? config.withPort(0) : config;
    }
}

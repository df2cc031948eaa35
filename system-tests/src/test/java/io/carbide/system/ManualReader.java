package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.broker.Broker;
import io.carbide.system.ManualPage.Kind;
import io.carbide.system.ManualPage.Mark;
import io.carbide.system.ManualPage.Step;
import io.carbide.testing.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;

/** Follows one page from top to bottom. Where the page names a broker or an old warehouse, it starts a real one. */
final class ManualReader implements AutoCloseable {
    private static final String BROKER = "localhost:9092";
    private static final String OLD_WAREHOUSE = "/data/warehouse";

    private final ManualPage page;
    private final Path folder;
    private final Demo demo;
    private final ManualTerminal terminal;
    private Daemon server;
    private Broker broker;
    private StockReader stock;

    /** The first page that asks for the demo starts it. It then keeps running, as a reader's does. */
    static final class Demo implements AutoCloseable {
        private final int port;
        private Daemon process;

        Demo() throws IOException {
            port = Ports.reserve();
        }

        @Override
        public void close() {
            if (process != null) {
                // Unlike SIGKILL, this lets it delete its temporary folder.
                process.stop();
            }
        }
    }

    ManualReader(ManualPage page, Demo demo) throws IOException {
        this.page = page;
        this.demo = demo;
        folder = Distribution.folder("manual/" + page.name());
        boolean usesTheDemo = page.steps().stream().anyMatch(ManualReader::startsTheDemo);
        terminal = new ManualTerminal(folder, usesTheDemo ? demo.port : Ports.reserve());
    }

    private static boolean startsTheDemo(Step step) {
        return step.text().strip().equals("bin/carbide demo");
    }

    /** Goes on after wrong output, so that one run reports all of it, but not after a command that fails. */
    void follow(SoftAssertions softly) {
        for (Step step : page.steps()) {
            try {
                String output = perform(step);
                step.shown()
                        .filter(shown -> !shown.matches(output))
                        .ifPresent(shown -> softly.fail(
                                "%s: the page shows%n%s%nbut the output is%n%s",
                                page.placeOf(step), shown.text(), output));
            } catch (IOException | RuntimeException | AssertionError e) {
                softly.fail(page.placeOf(step) + ": " + e.getMessage(), e);
                return;
            }
        }
    }

    private String perform(Step step) throws IOException {
        return switch (step.mark()) {
            case NOT_RUN -> "";
            case ON_STOCK -> runOnStock(step);
            case REPEATED -> repeat(step);
            case NONE, FAILS -> step.kind() == Kind.SERVER ? serve(step) : run(step);
        };
    }

    private String serve(Step step) throws IOException {
        if (server != null) {
            server.stop();
        }
        if (!startsTheDemo(step)) {
            server = terminal.type(step.line(), "exec " + step.text());
        } else if (demo.process == null) {
            demo.process = terminal.type(step.line(), "exec " + step.text());
        }
        return terminal.outputOf((startsTheDemo(step) ? demo.process : server).awaitOutput("(Ctrl-C stops it)"));
    }

    private String run(Step step) throws IOException {
        String text = step.text()
                .replace(OLD_WAREHOUSE, stockFolder().resolve("warehouse").toString());
        if (text.contains(BROKER)) {
            text = text.replace(BROKER, broker().address());
        }
        try (Daemon process = step.kind() == Kind.STATEMENTS
                ? terminal.typeStatements(step.line(), text)
                : terminal.type(step.line(), text)) {
            assertThat(process.exitStatus())
                    .as(() -> "exit status after " + process.output())
                    .isEqualTo(step.mark() == Mark.FAILS ? 1 : 0);
            return terminal.outputOf(process);
        }
    }

    private String repeat(Step step) throws IOException {
        Instant deadline = Instant.now().plus(Daemon.PATIENCE);
        String output;
        do {
            output = run(step);
        } while (!step.shown().orElseThrow().matches(output) && Instant.now().isBefore(deadline));
        return output;
    }

    private String runOnStock(Step step) throws IOException {
        if (stock == null) {
            stock = new StockReader(stockFolder());
        }
        return String.join(
                "\n",
                Stream.of(step.text().split(";\n"))
                        .flatMap(statement -> stock.rows(statement).stream())
                        .toList());
    }

    private Path stockFolder() {
        return folder.resolve("stock");
    }

    private Broker broker() throws IOException {
        if (broker == null) {
            broker = new Broker(folder.resolve("broker"), Ports.reserve(), Ports.reserve());
        }
        return broker;
    }

    @Override
    public void close() {
        if (server != null) {
            server.close();
        }
        if (broker != null) {
            broker.close();
        }
        if (stock != null) {
            stock.close();
        }
    }
}

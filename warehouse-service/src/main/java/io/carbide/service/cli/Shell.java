package io.carbide.service.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbide.service.client.ClientException;
import io.carbide.service.client.RemoteResult;
import io.carbide.service.client.RemoteSession;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Locale;
import java.util.Set;

/** Reads statements from a person, runs each when its semicolon arrives, and carries on after a failure. */
final class Shell {
    private static final Set<String> FAREWELLS = Set.of("exit", "quit");

    private final Terminal terminal;
    private final RemoteSession session;
    private final ResultPrinter printer;

    Shell(Terminal terminal, RemoteSession session, ResultPrinter printer) {
        this.terminal = terminal;
        this.session = session;
        this.printer = printer;
    }

    void run() throws IOException {
        BufferedReader keyboard = new BufferedReader(new InputStreamReader(terminal.in(), UTF_8));
        terminal.err().println("End each statement with a semicolon. Leave with 'exit' or Ctrl-D.");
        String pending = "";
        while (!isFarewell(pending)) {
            terminal.err().append(pending.isEmpty() ? "carbide> " : "      -> ").flush();
            String line = keyboard.readLine();
            if (line == null) {
                terminal.err().println(pending.isEmpty() ? "" : "\nThe unfinished statement was not run.");
                return;
            }
            Script script = Script.parse(pending + line + "\n");
            for (Script.Statement statement : script.ended()) {
                if (isFarewell(statement.sql())) {
                    return;
                }
                execute(statement.sql());
            }
            pending = script.rest().map(Script.Statement::sql).orElse("");
        }
    }

    private void execute(String sql) throws IOException {
        try (RemoteResult result = session.query(sql)) {
            printer.print(result);
        } catch (ClientException e) {
            terminal.error(String.valueOf(e.getMessage()));
        }
    }

    private static boolean isFarewell(String text) {
        return FAREWELLS.contains(text.strip().toLowerCase(Locale.ROOT));
    }
}

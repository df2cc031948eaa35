package io.carbide.service.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbide.engine.sql.Script;
import io.carbide.service.TextFiles;
import io.carbide.service.client.ClientException;
import io.carbide.service.client.RemoteResult;
import io.carbide.service.client.RemoteSession;
import io.carbide.service.client.RequestAborter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.output.WriterOutputStream;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal.Signal;
import org.jline.terminal.Terminal.SignalHandler;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.impl.DumbTerminal;

/** Reads statements from a person, runs each when its semicolon arrives, and carries on after a failure. */
final class Shell {
    private static final Set<String> FAREWELLS = Set.of("exit", "quit");

    private final Terminal terminal;
    private final RemoteSession session;
    private final RowFormat format;
    private final ShellCompleter completer;
    private final SessionDialect firstDialect;
    private SessionDialect dialect;

    Shell(Terminal terminal, RemoteSession session, RowFormat format, SessionDialect dialect) {
        this.firstDialect = dialect;
        this.dialect = dialect;
        this.terminal = terminal;
        this.session = session;
        this.format = format;
        this.completer = new ShellCompleter(session);
    }

    void run() throws IOException {
        try (org.jline.terminal.Terminal screen = terminal.in() == System.in
                ? TerminalBuilder.builder().system(true).dumb(true).build()
                : new DumbTerminal(
                        terminal.in(),
                        WriterOutputStream.builder()
                                .setWriter(terminal.err())
                                .setCharset(UTF_8)
                                .get())) {
            run(screen);
        }
    }

    void run(org.jline.terminal.Terminal screen) throws IOException {
        LineReader keyboard = keyboardOf(screen);
        terminal.err()
                .println(
                        "End each statement with a semicolon. Tab completes and Ctrl-C cancels. Leave with 'exit' or Ctrl-D.");
        boolean stays = true;
        while (stays) {
            try {
                stays = execute(new SourceText("<input>", keyboard.readLine("carbide> ")), screen);
            } catch (UserInterruptException dropsTheLine) {
                // Ctrl-C at the prompt only starts afresh.
            } catch (EndOfFileException e) {
                stays = false;
            }
        }
    }

    private LineReader keyboardOf(org.jline.terminal.Terminal screen) {
        LineReaderBuilder keyboard = LineReaderBuilder.builder()
                .terminal(screen)
                .parser(new StatementParser())
                .completer(completer)
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "      -> ")
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                // In SQL an exclamation mark is no reference to history, and a backslash must reach the server.
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true);
        historyFile().ifPresent(file -> keyboard.variable(LineReader.HISTORY_FILE, file));
        return keyboard.build();
    }

    /** Statements hold personal data, so the file is its owner's alone. */
    private Optional<Path> historyFile() {
        Optional<Path> file = Optional.ofNullable(terminal.environment().get("CARBIDE_HISTORY"))
                .or(() ->
                        Optional.ofNullable(terminal.environment().get("HOME")).map(home -> home + "/.carbide_history"))
                .filter(name -> !name.isEmpty())
                .map(Path::of);
        try {
            if (file.isPresent() && !Files.exists(file.get())) {
                Files.createFile(
                        file.get(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            }
            return file;
        } catch (IOException e) {
            terminal.warn("This session's statements are not saved. Cannot create " + file.orElseThrow() + ": "
                    + TextFiles.reason(e));
            return Optional.empty();
        }
    }

    /** False if the person takes leave. A failure drops the rest of what was entered with it. */
    private boolean execute(SourceText entered, org.jline.terminal.Terminal screen) throws IOException {
        List<Script.Statement> all =
                dialect.cutEntered(entered.text(), firstDialect).all();
        List<Script.Statement> statements = all.stream()
                .takeWhile(statement -> !isFarewell(statement.sql()))
                .toList();
        for (int i = 0; i < statements.size(); i++) {
            if (!execute(statements.get(i), entered, screen)) {
                terminal.reportNotRun(statements.size() - i - 1);
                return true;
            }
        }
        return statements.size() == all.size();
    }

    private boolean execute(Script.Statement statement, SourceText entered, org.jline.terminal.Terminal screen)
            throws IOException {
        String sql = statement.sql();
        Terminal sized = screen.getColumns() > 0 ? terminal.withWidth(screen.getColumns()) : terminal;
        RequestAborter aborter = new RequestAborter();
        SignalHandler before = screen.handle(Signal.INT, signal -> aborter.abort());
        try (RemoteResult result = session.query(sql, aborter)) {
            new ResultPrinter(sized, format).print(result);
            firstDialect.chooseAgainAfter(sql, session);
            dialect = dialect.after(sql, firstDialect);
            return true;
        } catch (RuntimeException e) {
            if (aborter.isDone()) {
                terminal.err()
                        .println("Cancelled. A write is whole or absent: one that had begun to commit still does.");
            } else if (e instanceof ClientException failure) {
                terminal.error(failure.position()
                        .map(position -> statement.start() + position.offsetIn(sql))
                        .map(place -> entered.pointingAt(place, failure.reason(), sized))
                        .orElse(failure.reason()));
            } else {
                throw e;
            }
            return false;
        } finally {
            screen.handle(Signal.INT, before);
            completer.forgetNames();
        }
    }

    private static boolean isFarewell(String text) {
        return FAREWELLS.contains(text.strip().toLowerCase(Locale.ROOT));
    }

    /** Asks for another line until a semicolon has ended every statement. */
    private final class StatementParser extends DefaultParser {
        StatementParser() {
            setEscapeChars((char[]) null);
            setQuoteChars(new char[0]);
        }

        @Override
        public ParsedLine parse(String line, int cursor, ParseContext context) {
            if (context == ParseContext.ACCEPT_LINE
                    && dialect.cutEntered(line, firstDialect)
                            .rest()
                            .filter(rest -> !isFarewell(rest.sql()))
                            .isPresent()) {
                throw new EOFError(-1, -1, "The statement has no end");
            }
            return super.parse(line, cursor, context);
        }

        @Override
        public boolean isDelimiterChar(CharSequence buffer, int position) {
            return !Character.isLetterOrDigit(buffer.charAt(position)) && buffer.charAt(position) != '_';
        }
    }
}

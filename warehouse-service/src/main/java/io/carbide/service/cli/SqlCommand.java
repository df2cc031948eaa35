package io.carbide.service.cli;

import io.carbide.engine.sql.Script;
import io.carbide.hive.script.ScriptSession;
import io.carbide.hive.script.Step;
import io.carbide.service.TextFiles;
import io.carbide.service.client.ApiClient;
import io.carbide.service.client.ClientException;
import io.carbide.service.client.RemoteResult;
import io.carbide.service.client.RemoteSession;
import io.carbide.service.format.CsvRows;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.StringUtils;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "sql",
        sortOptions = false,
        description = {
            "Run statements in one session, and stop at the first failure.",
            "With neither -e nor -f, read standard input; on a terminal that is a shell."
        })
final class SqlCommand implements Callable<Integer> {
    enum Format {
        AUTO,
        TABLE,
        VERTICAL,
        CSV,
        JSON,
        PARQUET,
        ARROW;

        boolean isBinary() {
            return this == PARQUET || this == ARROW;
        }
    }

    static final class Source {
        @Option(
                names = {"-e", "--execute"},
                paramLabel = "SQL",
                description = "Statements, separated by semicolons.")
        private @Nullable String text;

        @Option(
                names = {"-f", "--file"},
                paramLabel = "FILE",
                description = "A UTF-8 file of statements.")
        private @Nullable Path file;
    }

    private final Terminal terminal;

    @ArgGroup
    private Source source = new Source();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = {
                "How to print rows: auto, table, vertical, csv, json, parquet or arrow.",
                "The default, auto, is a table, or vertical where that is too wide for the terminal.",
                "Parquet and Arrow hold the rows of the last statement."
            })
    private Format format = Format.AUTO;

    @Option(
            names = "--dialect",
            paramLabel = "spark|presto|trino",
            description = "The statements' dialect (default: spark).")
    private SessionDialect dialect = SessionDialect.SPARK;

    @Option(
            names = "--verbatim",
            description = "In CSV, leave text that a spreadsheet would run as a formula unmarked.")
    private boolean verbatim;

    @Mixin
    private HiveVariables variables;

    @Mixin
    private ClientOptions server;

    SqlCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (format.isBinary() && terminal.bytes().isEmpty()) {
            throw ErrorCode.INVALID_REQUEST.error(
                    "%s is not for a terminal. Send it to a file or a program, as with > result.%<s", formatName());
        }
        ApiClient client = server.client(terminal);
        Optional<SourceText> script = script();
        try (RemoteSession session = client.openSession()) {
            dialect.choose(session);
            if (script.isPresent()) {
                run(script.get(), session, new ResultPrinter(terminal, rowFormat()));
            } else {
                new Shell(terminal, session, rowFormat(), dialect).run();
            }
        } catch (IOException e) {
            if (BrokenPipe.is(e)) {
                return BrokenPipe.EXIT_STATUS;
            }
            throw e;
        }
        return ExitCode.OK;
    }

    private Optional<SourceText> script() {
        if (source.text != null) {
            return Optional.of(new SourceText("<input>", source.text));
        }
        if (source.file != null) {
            return Optional.of(new SourceText(source.file.toString(), TextFiles.read(source.file)));
        }
        try {
            return terminal.interactive()
                    ? Optional.empty()
                    : Optional.of(new SourceText("<stdin>", TextFiles.read(terminal.in())));
        } catch (IOException e) {
            throw ErrorCode.INVALID_REQUEST.error("Cannot read standard input: %s", TextFiles.reason(e));
        }
    }

    private RowFormat rowFormat() {
        return switch (format) {
            case AUTO -> ReadableFormat.AUTO;
            case TABLE -> ReadableFormat.TABLE;
            case VERTICAL -> ReadableFormat.VERTICAL;
            case CSV -> new CsvFormat(verbatim ? CsvRows.Formulas.VERBATIM : CsvRows.Formulas.MARKED);
            case JSON -> new JsonFormat();
            case PARQUET, ARROW -> (result, unused) -> result.forEachRemaining(row -> {});
        };
    }

    private String formatName() {
        return format.name().toLowerCase(Locale.ROOT);
    }

    private void run(SourceText script, RemoteSession session, ResultPrinter printer) throws IOException {
        // CarbonData's jar points the log at the terminal, and Hive's classes write to it.
        LogManager.getRootLogger().setLevel(Level.OFF);
        List<Script.Statement> statements = dialect.statementsOf(script.text());
        ScriptSession hive = new ScriptSession(variables.values());
        boolean hasSent = false;
        for (int i = 0; i < statements.size(); i++) {
            Script.Statement statement = statements.get(i);
            Optional<String> which = statements.size() == 1 ? Optional.empty() : Optional.of("Statement " + (i + 1));
            Optional<Step> prepared = Optional.empty();
            try {
                Step step = hive.prepare(statement.sql());
                prepared = Optional.of(step);
                hasSent |= format.isBinary() && i == statements.size() - 1
                        ? download(step, session)
                        : run(step, session, printer);
            } catch (CarbideException e) {
                throw ClientException.failed(describe(script, statement, which, Optional.empty(), e.reason()), e);
            } catch (ClientException e) {
                // Once a statement has run, running the script again is not known to be safe.
                if (!hasSent && e.isSafeToRetry()) {
                    throw e;
                }
                Optional<Integer> position = prepared.flatMap(
                        step -> e.position().flatMap(sent -> hive.originOf(sent, step, statement.sql())));
                throw ClientException.failed(describe(script, statement, which, position, e.reason()), e);
            } catch (IOException cannotPrint) {
                terminal.reportNotRun(statements.size() - i - 1);
                throw cannotPrint;
            }
        }
    }

    /**
     * @param which empty if the script has no other statement
     * @param position within the statement. Without one, the statement's start is named
     */
    private String describe(
            SourceText script,
            Script.Statement statement,
            Optional<String> which,
            Optional<Integer> position,
            String reason) {
        if (which.isEmpty() && position.isEmpty()) {
            return reason;
        }
        String message = which.map(name -> name + " failed: ").orElse("") + reason;
        return position.map(within -> script.pointingAt(statement.start() + within, message, terminal))
                .orElseGet(() -> script.at(statement.start(), message));
    }

    /** Tells whether the statement was one for the server. */
    private boolean run(Step step, RemoteSession session, ResultPrinter printer) throws IOException {
        step.warnings().forEach(terminal::warn);
        for (String row : step.rows()) {
            (format.isBinary() ? terminal.err() : terminal.out())
                    .append(Terminal.printable(row))
                    .append('\n')
                    .flush();
        }
        if (step.kind() != Step.Kind.FOR_THE_SERVER) {
            return false;
        }
        try (RemoteResult result = session.query(step.sql())) {
            printer.print(result);
            if (format.isBinary()
                    && result.rowsRead() > 0
                    && !result.trailer("rowsWritten").isNumber()
                    && !StringUtils.startsWithIgnoreCase(step.sql(), "SET")) {
                terminal.warn("Left out the rows of a statement that is not the last: a file holds one result");
            }
        }
        dialect.chooseAgainAfter(step.sql(), session);
        return true;
    }

    private boolean download(Step step, RemoteSession session) throws IOException {
        step.warnings().forEach(terminal::warn);
        if (step.kind() != Step.Kind.FOR_THE_SERVER) {
            throw ErrorCode.INVALID_REQUEST.error(
                    "With --format %s the last statement must give the rows", formatName());
        }
        session.download(step.sql(), formatName(), terminal.bytes().orElseThrow())
                .forEach(terminal::warn);
        return true;
    }
}

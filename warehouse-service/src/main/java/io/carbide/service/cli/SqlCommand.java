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
        TABLE,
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
            paramLabel = "table|csv|json|parquet|arrow",
            description = "How to print rows (default: table). Parquet and Arrow hold those of the last statement.")
    private Format format = Format.TABLE;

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
        Optional<String> script = script();
        ResultPrinter printer = new ResultPrinter(terminal, rowFormat());
        try (RemoteSession session = client.openSession()) {
            dialect.choose(session);
            if (script.isPresent()) {
                run(dialect.statementsOf(script.get()), session, printer);
            } else {
                new Shell(terminal, session, printer, dialect).run();
            }
        }
        return ExitCode.OK;
    }

    private Optional<String> script() {
        if (source.text != null) {
            return Optional.of(source.text);
        }
        if (source.file != null) {
            return Optional.of(TextFiles.read(source.file));
        }
        try {
            return terminal.interactive() ? Optional.empty() : Optional.of(TextFiles.read(terminal.in()));
        } catch (IOException e) {
            throw ErrorCode.INVALID_REQUEST.error("Cannot read standard input: %s", TextFiles.reason(e));
        }
    }

    private RowFormat rowFormat() {
        return switch (format) {
            case TABLE -> new TableFormat();
            case CSV -> new CsvFormat(verbatim ? CsvRows.Formulas.VERBATIM : CsvRows.Formulas.MARKED);
            case JSON -> new JsonFormat();
            case PARQUET, ARROW -> (result, unused) -> result.forEachRemaining(row -> {});
        };
    }

    private String formatName() {
        return format.name().toLowerCase(Locale.ROOT);
    }

    private void run(List<Script.Statement> statements, RemoteSession session, ResultPrinter printer)
            throws IOException {
        // CarbonData's jar points the log at the terminal, and Hive's classes write to it.
        LogManager.getRootLogger().setLevel(Level.OFF);
        ScriptSession hive = new ScriptSession(variables.values());
        boolean hasSent = false;
        for (int i = 0; i < statements.size(); i++) {
            try {
                Step step = hive.prepare(statements.get(i).sql());
                hasSent |= format.isBinary() && i == statements.size() - 1
                        ? download(step, session)
                        : run(step, session, printer);
            } catch (ClientException | CarbideException e) {
                if (statements.size() == 1
                        || (!hasSent && e instanceof ClientException client && client.isSafeToRetry())) {
                    throw e;
                }
                // Once a statement has run, running the script again is not known to be safe.
                throw ClientException.failed(
                        "Statement " + (i + 1) + ", which starts on line "
                                + statements.get(i).line() + ", failed: " + e.getMessage(),
                        e);
            }
        }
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

package io.carbide.service.cli;

import io.carbide.hive.migrate.Comparison;
import io.carbide.hive.migrate.JdbcSide;
import io.carbide.hive.migrate.JobList;
import io.carbide.hive.migrate.Migration;
import io.carbide.hive.migrate.Report;
import io.carbide.hive.migrate.ScriptFile;
import io.carbide.router.Warehouse;
import io.carbide.service.ServerConfig;
import io.carbide.service.TextFiles;
import io.carbide.service.client.ApiClient;
import io.carbide.service.wiring.ScratchWarehouse;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "migrate",
        sortOptions = false,
        description = {
            "Tell which Hive scripts run on Carbide. With --ddl, analyze them with no server and no data.",
            "With --compare, run their queries on another engine and on a server. Exits with 1 if a job is not ready."
        })
final class MigrateCommand implements Callable<Integer> {
    private static final String[] EXTENSIONS = {"hql", "sql", "q", "hive", "hiveql"};
    private static final String PASSWORD_VARIABLE = "CARBIDE_COMPARE_PASSWORD";

    enum Format {
        TEXT,
        JSON,
        HTML
    }

    private final Terminal terminal;

    @Spec
    private CommandSpec command;

    @Parameters(
            paramLabel = "FOLDER",
            description = "Holds the scripts, at any depth: *.hql, *.sql, *.q, *.hive, *.hiveql.")
    private Path folder = Path.of("");

    @Option(
            names = "--ddl",
            paramLabel = "FILE",
            description = "The CREATE statements of the tables and views in Hive.")
    private @Nullable Path ddl;

    @Option(names = "--jobs", paramLabel = "FILE", description = "A CSV file with the columns job, owner and run_time.")
    private @Nullable Path jobs;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The server's configuration, for its allow-list and settings guard.")
    private @Nullable Path config;

    @Mixin
    private HiveVariables variables;

    @Option(names = "--format", paramLabel = "text|json|html", description = "The report's form (default: text).")
    private Format format = Format.TEXT;

    @Option(names = "--compare", paramLabel = "JDBC_URL", description = "The engine that the jobs run on today.")
    private @Nullable String otherEngine;

    @Option(
            names = "--compare-user",
            paramLabel = "NAME",
            description = "The user there, whose password is in " + PASSWORD_VARIABLE + ".")
    private @Nullable String otherUser;

    @Option(
            names = "--driver",
            paramLabel = "PATH",
            description = "A jar or a folder of jars, in place of Hive's driver 2.3.")
    private @Nullable Path driver;

    @Mixin
    private ClientOptions server;

    MigrateCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        // CarbonData's jar points the log at the terminal, where it would mix with the report.
        LogManager.getRootLogger().setLevel(Level.OFF);
        Report report;
        if (otherEngine != null) {
            report = compare(otherEngine, scripts());
        } else if (ddl != null) {
            report = analyze(ddl, scripts());
        } else {
            throw new ParameterException(
                    command.commandLine(),
                    "Give --ddl FILE to analyze the scripts, or --compare JDBC_URL to run their queries");
        }
        terminal.out()
                .append(
                        switch (format) {
                            case TEXT -> Terminal.printable(report.page().text());
                            case JSON -> report.json();
                            case HTML -> report.page().html();
                        })
                .flush();
        return report.isClean() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private List<ScriptFile> scripts() {
        if (!Files.isDirectory(folder)) {
            throw ErrorCode.INVALID_REQUEST.error("%s is not a folder", folder);
        }
        try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            List<ScriptFile> scripts = all.filter(file -> !Files.isDirectory(file) && isScript(file))
                    .sorted()
                    .map(file -> new ScriptFile(folder.relativize(file).toString(), () -> TextFiles.read(file)))
                    .toList();
            if (scripts.isEmpty()) {
                throw ErrorCode.INVALID_REQUEST.error(
                        "%s holds no script: no file's name ends in .%s", folder, String.join(", .", EXTENSIONS));
            }
            return scripts;
        } catch (IOException | UncheckedIOException e) {
            throw ErrorCode.INVALID_REQUEST.error("Cannot list %s: %s", folder, e.getMessage());
        }
    }

    /** Editors and macOS leave hidden files beside a script. */
    private boolean isScript(Path file) {
        String name = file.getFileName().toString().toLowerCase(Locale.ROOT);
        return FilenameUtils.isExtension(name, EXTENSIONS)
                && !name.startsWith(".")
                && !(ddl != null
                        && ddl.toAbsolutePath()
                                .normalize()
                                .equals(file.toAbsolutePath().normalize()));
    }

    private Report analyze(Path ddlFile, List<ScriptFile> scripts) throws IOException {
        String definitions = TextFiles.read(ddlFile);
        JobList owners = jobs == null
                ? JobList.NONE
                : JobList.read(jobs, scripts.stream().map(ScriptFile::name).toList(), terminal::warn);
        ServerConfig settings = config == null ? ServerConfig.defaults() : ServerConfig.read(config);
        Path scratchFolder = Files.createTempDirectory("carbide-migrate");
        ServerProcess.deleteAtExit(scratchFolder);
        terminal.err()
                .printf(
                        Locale.ROOT,
                        "Rebuilding the schemas in a scratch catalog; scripts to analyze: %,d%n",
                        scripts.size());
        try (Warehouse scratch =
                ScratchWarehouse.open(scratchFolder, settings.engine().sparkSettings(), settings.governance())) {
            return new Migration(scratch, variables.values())
                    .analyze(new ScriptFile(ddlFile.toString(), () -> definitions), scripts, owners);
        }
    }

    private Report compare(String url, List<ScriptFile> scripts) {
        if (jobs != null || config != null || ddl != null) {
            terminal.warn(
                    "--compare uses the tables that the two engines have, and makes no use of --ddl, --jobs and --config");
        }
        Map<String, String> properties = new HashMap<>();
        Optional.ofNullable(otherUser).ifPresent(user -> properties.put("user", user));
        Optional.ofNullable(terminal.environment().get(PASSWORD_VARIABLE))
                .ifPresent(password -> properties.put("password", password));
        // Drivers read a timestamp in the JVM's zone, where some do not exist.
        TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
        ApiClient client = server.client(terminal);
        return new Comparison(
                        JdbcSide.at(url, properties, Optional.ofNullable(driver)),
                        () -> CarbideSide.open(client),
                        variables.values())
                .compare(scripts);
    }
}

package io.carbide.service.cli;

import io.carbide.service.client.ClientException;
import io.carbide.state.Release;
import io.carbide.state.error.CarbideException;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code carbide} command. A subcommand reports a failure by throwing; the exit status is decided here. */
@Command(
        name = "carbide",
        description = "An analytics warehouse on Apache CarbonData and Spark SQL.",
        versionProvider = Carbide.Version.class,
        synopsisSubcommandLabel = "COMMAND",
        footer =
                "%nExit status: 0 done, 1 failed, 2 wrong call, 75 unavailable and safe to retry,%n141 the output of sql was closed.")
public final class Carbide {
    static final int UNAVAILABLE = 75;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    private boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the release of Carbide.")
    private boolean version;

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Carbide " + Release.version()};
        }
    }

    private Carbide() {}

    public static void main(String[] arguments) {
        System.exit(run(Terminal.system(), arguments));
    }

    static int run(Terminal terminal, String... arguments) {
        return new CommandLine(new Carbide())
                .addSubcommand(new DemoCommand(terminal))
                .addSubcommand(new ServeCommand(terminal))
                .addSubcommand(new SqlCommand(terminal))
                .addSubcommand(LoadCommand.withLoadOptions(terminal))
                .addSubcommand(new MigrateCommand(terminal))
                .addSubcommand(new UserCommand(terminal))
                .addSubcommand(new TokenCommand(terminal))
                .addSubcommand(new SampleCommand(terminal))
                .addSubcommand(new BackupCommand(terminal))
                .addSubcommand(new RestoreCommand(terminal))
                .setOut(new PrintWriter(terminal.out(), true))
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((failure, given) -> wrongCall(terminal, failure))
                .setExecutionExceptionHandler((failure, command, parsed) -> failed(terminal, failure))
                .execute(arguments);
    }

    private static int wrongCall(Terminal terminal, ParameterException failure) {
        CommandLine command = failure.getCommandLine();
        terminal.error(String.valueOf(failure.getMessage()).replaceFirst("^Error: ", ""));
        UnmatchedArgumentException.printSuggestions(failure, terminal.err());
        if (command.getParent() == null) {
            command.usage(terminal.err());
        } else {
            terminal.err().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        }
        return ExitCode.USAGE;
    }

    private static int failed(Terminal terminal, Exception failure) {
        boolean worded = failure instanceof ClientException || failure instanceof CarbideException;
        terminal.error(worded ? String.valueOf(failure.getMessage()) : failure.toString());
        return failure instanceof ClientException client && client.isSafeToRetry() ? UNAVAILABLE : ExitCode.SOFTWARE;
    }
}

package io.carbide.service.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.carbide.ingest.LoadOption;
import io.carbide.ingest.LoadOptions;
import io.carbide.ingest.LoadReport;
import io.carbide.service.TextFiles;
import io.carbide.service.client.ApiClient;
import io.carbide.service.client.ClientException;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Callable;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code carbide load}: sends files and the {@link LoadOption}s to the server, and prints its report. */
@Command(
        name = "load",
        description = "Load files into a table as one commit, matching columns by header.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class LoadCommand implements Callable<Integer> {
    private static final String ROUTE = "/api/v1/load";
    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private final Terminal terminal;

    @Spec
    private CommandSpec command;

    @Mixin
    private ClientOptions server;

    @Option(
            names = "--rejects",
            paramLabel = "FILE",
            description = "With --max-bad-rows: write the bad rows here, to be fixed and loaded.")
    private @Nullable Path rejects;

    @Parameters(
            paramLabel = "FILE",
            description =
                    "CSV, TSV or JSON, plain, gzip or zstd; Parquet, ORC or Arrow; a folder of them; a CarbonData table's folder; or - for standard input.")
    private List<Path> paths = new ArrayList<>();

    private LoadCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** The flags are the HTTP call's parameters, so one list declares both. */
    static CommandSpec withLoadOptions(Terminal terminal) {
        CommandSpec command = CommandSpec.forAnnotatedObject(new LoadCommand(terminal));
        for (LoadOption option : LoadOption.values()) {
            OptionSpec.Builder flag = OptionSpec.builder(option.flag())
                    .description(option.description())
                    .order(option.ordinal())
                    .required(option == LoadOption.TABLE);
            if (option.takesValue()) {
                flag.paramLabel(option.valueLabel()).type(option.isRepeatable() ? String[].class : String.class);
            }
            if (!option.isOfReply()) {
                command.addOption(flag.build());
            }
        }
        return command;
    }

    @Override
    public Integer call() throws IOException {
        Map<String, List<String>> parameters = parameters();
        LoadFiles files = files(check(parameters));
        checkRejects(files);
        LoadReport report = JSON.treeToValue(send(parameters, files), LoadReport.class);

        report.warnings().forEach(terminal::warn);
        report.badRowExamples().forEach(example -> terminal.warn("Bad row at " + example));
        terminal.out().write(Terminal.printable(LoadSummary.of(report)));
        terminal.out().flush();
        if (rejects != null) {
            writeRejects(rejects, report);
        }
        return 0;
    }

    private Map<String, List<String>> parameters() {
        Map<String, List<String>> parameters = new LinkedHashMap<>();
        for (LoadOption option : LoadOption.values()) {
            OptionSpec given = command.commandLine().getParseResult().matchedOption(option.flag());
            if (given != null) {
                parameters.put(
                        option.parameter(),
                        option.takesValue()
                                ? given.originalStringValues()
                                : List.of(String.valueOf(given.<Object>getValue())));
            }
        }
        if (rejects != null) {
            parameters.put(LoadOption.RETURN_REJECTS.parameter(), List.of("true"));
        }
        return parameters;
    }

    private LoadOptions check(Map<String, List<String>> parameters) {
        try {
            return LoadOptions.parse(parameters);
        } catch (CarbideException e) {
            throw wrongCall(String.valueOf(e.getMessage()));
        }
    }

    private LoadFiles files(LoadOptions options) {
        if (paths.isEmpty() == options.serverPaths().isEmpty()) {
            throw wrongCall(
                    paths.isEmpty()
                            ? "Name the files to load, or - for standard input"
                            : "Give either files or --server-path, not both");
        }
        return new LoadFiles(paths, terminal.in());
    }

    /** After the commit it would be too late to find that the bad rows have nowhere to go. */
    private void checkRejects(LoadFiles files) throws IOException {
        if (rejects == null) {
            return;
        }
        if (files.contains(rejects)) {
            throw wrongCall("--rejects would overwrite " + rejects + ", which is being loaded");
        }
        Path existing =
                Files.exists(rejects) ? rejects : rejects.toAbsolutePath().getParent();
        if (existing == null
                || !Files.isWritable(existing)
                || Files.isDirectory(existing) == existing.equals(rejects)) {
            throw wrongCall("Cannot write the file " + rejects + " that --rejects names");
        }
    }

    private JsonNode send(Map<String, List<String>> parameters, LoadFiles files) {
        ApiClient client = server.client(terminal);
        String ticket = UUID.randomUUID().toString();
        StringBuilder target = new StringBuilder(ROUTE + "?ticket=" + ticket);
        parameters.forEach((name, values) -> values.forEach(
                value -> target.append('&').append(name).append('=').append(URLEncoder.encode(value, UTF_8))));
        try (LoadProgress progress = new LoadProgress(terminal, files.bytes(), () -> progressOf(client, ticket))) {
            return client.upload(target.toString(), files.contentType(), out -> {
                files.writeTo(out, progress::sent);
                progress.uploaded();
            });
        } catch (ClientException e) {
            boolean lostConnection = e.getCause() instanceof IOException cause
                    && !(cause instanceof JsonProcessingException || cause instanceof SSLHandshakeException);
            if (lostConnection && !e.isSafeToRetry() && parameters.containsKey(LoadOption.LABEL.parameter())) {
                throw ClientException.unavailable(e.getMessage() + ". With its label, the load is safe to repeat", e);
            }
            throw e;
        }
    }

    private static double progressOf(ApiClient client, String ticket) {
        try {
            return client.get(ROUTE + "/" + ticket).path("progress").asDouble();
        } catch (ClientException notRunning) {
            return 0;
        }
    }

    private void writeRejects(Path file, LoadReport report) {
        try {
            Files.writeString(file, Objects.requireNonNullElse(report.rejects(), ""));
        } catch (IOException e) {
            throw ErrorCode.INVALID_FILE.error(
                    "The load is done, but its bad rows cannot be written to %s: %s", file, TextFiles.reason(e));
        }
        if (report.badRows() > 0) {
            terminal.err()
                    .println("The bad rows are in " + Terminal.printable(file.toString())
                            + ". Fix them there and load that file.");
        }
    }

    private ParameterException wrongCall(String message) {
        return new ParameterException(command.commandLine(), message);
    }
}

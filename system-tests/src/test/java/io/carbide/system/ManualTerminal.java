package io.carbide.system;

import io.carbide.broker.Broker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;

/**
 * A reader's terminal, in a folder that looks like Carbide's own. Its {@code bin/carbide} runs the package, with a free port
 * as the default in place of 8080. Kafka's tools are on its {@code PATH}.
 */
final class ManualTerminal {
    private static final String LAUNCHER =
            """
            case "$1 $* " in
              demo* | serve*) set -- "$@" --port "$PORT" ;;
              *" --url "* | *" --ddl "*) ;;
              sql* | load* | backup* | migrate*) set -- "$@" --url "http://127.0.0.1:$PORT" ;;
            esac
            exec "$PACKAGE/bin/carbide" "$@"
            """;
    private static final String KAFKA_TOOL =
            "exec java -XX:TieredStopAtLevel=1 -cp \"$KAFKA_CLASS_PATH\" -Dlog4j.configuration=file:/dev/null %s \"$@\"";
    private static final Map<String, String> KAFKA_TOOLS = Map.of(
            "kafka-topics.sh", "org.apache.kafka.tools.TopicCommand",
            "kafka-console-producer.sh", "kafka.tools.ConsoleProducer");

    /** Each block has a shell of its own, and hands on its exported variables and those named in small letters. */
    private static final String PRELUDE =
            """
            set -euo pipefail
            exec </dev/null
            [[ ! -f variables ]] || source ./variables
            trap 'declare -p | grep -E "^declare (-x |[^ ]+ [a-z])" >variables' EXIT
            """;

    private final Path folder;
    private final int port;
    private final Map<String, String> environment;

    ManualTerminal(Path folder, int port) throws IOException {
        this.folder = folder;
        this.port = port;
        Files.createSymbolicLink(
                folder.resolve("sample-data"), Distribution.home().resolve("sample-data"));
        install("bin/carbide", LAUNCHER);
        for (Map.Entry<String, String> tool : KAFKA_TOOLS.entrySet()) {
            install("kafka/" + tool.getKey(), KAFKA_TOOL.formatted(tool.getValue()));
        }
        String jdk = Path.of(System.getProperty("java.home"), "bin").toString();
        environment = Map.of(
                "PATH", String.join(":", folder.resolve("kafka").toString(), jdk, System.getenv("PATH")),
                "PORT", String.valueOf(port),
                "PACKAGE", Distribution.home().toString(),
                "KAFKA_CLASS_PATH", Broker.classPath(),
                "CARBIDE_JAVA_OPTS", "-Xmx2g -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m");
    }

    private void install(String name, String script) throws IOException {
        Path program = folder.resolve(name);
        Files.createDirectories(program.getParent());
        Files.writeString(program, "#!/usr/bin/env bash\n" + script);
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    /** @param line that of the block, which names the file of its output */
    Daemon type(int line, String commands) throws IOException {
        String script = PRELUDE + commands.replaceAll("\\b8080\\b", String.valueOf(port));
        return new Daemon(folder.resolve("line-" + line + ".out"), List.of("bash", "-c", script), environment);
    }

    Daemon typeStatements(int line, String statements) throws IOException {
        Path file = Files.writeString(folder.resolve("line-" + line + ".sql"), statements);
        return type(line, "bin/carbide sql -f " + file.getFileName());
    }

    /** What a reader would have seen. */
    String outputOf(Daemon process) {
        return process.output().replace(":" + port, ":8080");
    }
}

package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.testing.Ports;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Runs {@code test_clients.py} on the interpreter that CARBIDE_PYTHON names, which must have the clients that it imports. */
class PythonClientsTest {
    @Test
    void trinosClientSqlAlchemyPandasAndPyHiveWork() throws IOException {
        Path folder = Distribution.folder("python");
        Path tests = Path.of("src/test/python/test_clients.py").toAbsolutePath();
        int hivePort = Ports.reserve();

        try (Server server =
                        new Server(folder, "hive.port = " + hivePort).quick().start();
                Daemon python = new Daemon(
                        folder.resolve("python.out"),
                        List.of(System.getenv().getOrDefault("CARBIDE_PYTHON", "python3"), tests.toString()),
                        Map.of(
                                "CARBIDE_PORT",
                                        String.valueOf(URI.create(server.url()).getPort()),
                                "CARBIDE_HIVE_PORT", String.valueOf(hivePort)))) {
            assertThat(python.exitStatus()).as(python::output).isZero();
            assertThat(python.output()).containsPattern("Ran [1-9]\\d* tests");
        }
    }
}

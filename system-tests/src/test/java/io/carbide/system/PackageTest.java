package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PackageTest {
    @Test
    void theDemoRunsWithNoMaven() throws IOException {
        Path folder = Distribution.folder("the demo");
        Path programs = Files.createDirectories(folder.resolve("bin"));
        for (String program : List.of("bash", "dirname", "readlink", "chmod", "ls", "rm")) {
            Files.createSymbolicLink(programs.resolve(program), Path.of("/usr/bin", program));
        }
        Daemon demo = new Daemon(
                folder.resolve("demo.out"),
                Distribution.command("demo", "--exit", "--rows", "5000", "--data", "data"),
                Map.of("PATH", programs.toString()));

        assertThat(demo.succeed()).contains("-- A lookup", "1 of 13 partitions read", "-- A join");
        assertThat(folder.resolveSibling("the%20demo")).doesNotExist();
    }

    @Test
    void namesItsReleaseAndHoldsNoJarOfAnother() throws IOException {
        String version = System.getProperty("carbide.version");

        assertThat(Distribution.run(Distribution.folder("version"), "--version").succeed())
                .isEqualToIgnoringNewLines("Carbide " + version);
        try (Stream<Path> jars = Files.list(Distribution.home().resolve("lib/carbide"))) {
            assertThat(jars).isNotEmpty().allMatch(jar -> jar.toString().endsWith("-" + version + ".jar"));
        }
    }

    @Test
    void hasItsLibrariesTheirLicencesAndAConfigurationWhoseKeysAreAllKnown() throws IOException {
        Path home = Distribution.home();
        // A test's dependency can change the version on the class path, but not the one that is packed.
        assertThat(Distribution.libraries().split(":"))
                .allSatisfy(jar -> assertThat(Path.of(jar)).exists());
        assertThat(home.resolve("licenses/THIRD-PARTY.txt")).content().contains("carbondata-core", "spark-sql_2.12");
        String spark = Distribution.library("spark-core_2.12").getFileName().toString();
        assertThat(home.resolve("licenses/" + spark.replace(".jar", "-jar/META-INF/NOTICE")))
                .exists();
        // Those of the stock reader would bring a second Spark.
        try (Stream<Path> files = Files.walk(home.resolve("lib"))) {
            assertThat(files.map(file -> file.getFileName().toString()))
                    .noneMatch(name -> name.startsWith("carbondata-spark") || name.startsWith("stock-carbon"))
                    .filteredOn(name -> name.startsWith("spark-core"))
                    .containsExactly(spark);
        }

        Path folder = Distribution.folder("configuration");
        String everyKey =
                Files.readString(home.resolve("conf/carbide.properties")).replaceAll("(?m)^#(?=[a-z])", "");
        // The one wrong key keeps the server from starting.
        Path file = Files.writeString(folder.resolve("carbide.properties"), everyKey + "state.passwrod = x\n");
        Daemon serve = Distribution.run(folder, "serve", "--config", file.toString());
        assertThat(serve.exitStatus()).isEqualTo(1);
        assertThat(serve.output()).contains("unknown key state.passwrod. ");
    }

    @Test
    void opensTheDataOfTheFirstReleaseAndDrainsOnSigterm() throws IOException {
        Path folder = Distribution.folder("released");
        try (Server server = new Server(folder, "")
                .restoredFrom(ReleasedData.unpack(61, folder))
                .start()) {
            ReleasedData.assertWhole(server);

            String slow =
                    "CREATE TABLE drained AS SELECT count(*) AS n FROM range(6000000) WHERE length(sha2(string(id), 256)) = 64";
            CompletableFuture<HttpResponse<String>> write = server.submit(slow);
            await().atMost(Daemon.PATIENCE)
                    .until(() -> Files.exists(server.data().resolve("warehouse/default.tables")));
            server.process().signal("TERM");
            server.awaitHealth(503);
            assertThat(server.submit("SELECT 1").join().statusCode()).isEqualTo(503);
            Server.json(write.join());
            server.process().exitStatus();

            assertThat(server.start().rows("SELECT n FROM drained")).containsExactly("6000000");
        }
    }
}

package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;

class ClassArchiveTest {
    private static final String SPARK_FROM_ARCHIVE = "org.apache.spark.SparkContext source: shared objects file";

    @Test
    void theNextServerStartsFromTheArchiveWithHadoopsSettingsAndClearsUp() throws IOException {
        Path folder = QuickPackage.archive().getParent();
        Path hadoop = Distribution.folder("hadoop settings");
        Files.writeString(hadoop.resolve("core-site.xml"), "<configuration/>");
        Path leftOver = Files.createDirectories(folder.resolve("work-" + Integer.MAX_VALUE));
        Files.writeString(leftOver.resolve("loaded.txt"), "java/lang/Object\n");
        Path notes = Files.writeString(folder.resolve("work-notes"), "Not the server's");
        Path plans = Files.createDirectories(folder.resolve("work-20250301")).resolve("plans.txt");
        Files.writeString(plans, "Not the server's");

        try (Server server =
                logging().with("HADOOP_CONF_DIR", hadoop.toString()).start()) {
            assertThat(server.rows("SELECT v FROM t WHERE id = 1")).containsExactly("2");
            assertThat(loadedClasses(server)).contains(SPARK_FROM_ARCHIVE);
            assertThat(leftOver).doesNotExist();
            assertThat(notes).exists();
            assertThat(plans).exists();
            Path work = folder.resolve("work-" + server.process().pid());
            assertThat(work).exists();

            server.process().signal("TERM");
            server.process().exitStatus();
            assertThat(work).doesNotExist();
        }
    }

    @Test
    void aDamagedArchiveIsPassedOverInSilence() throws IOException {
        Path folder = Distribution.folder("damaged archive");
        Path archive = Files.copy(QuickPackage.archive(), folder.resolve("classes.jsa"));
        Files.setPosixFilePermissions(archive, PosixFilePermissions.fromString("rw-------"));
        try (RandomAccessFile file = new RandomAccessFile(archive.toFile(), "rw")) {
            file.seek(file.length() / 2);
            file.write(new byte[1 << 20]);
        }

        try (Server server =
                logging().with("CARBIDE_CLASS_ARCHIVE", folder.toString()).start()) {
            assertThat(server.rows("SELECT v FROM t WHERE id = 1")).containsExactly("2");
            assertThat(loadedClasses(server)).contains("org.apache.spark.SparkContext source: file:");
            assertThat(server.process().output().lines()).allMatch(line -> line.contains("Carbide"));
        }
    }

    private static Server logging() throws IOException {
        return QuickPackage.server()
                .with("CARBIDE_JAVA_OPTS", "-Xmx2g -XX:TieredStopAtLevel=1 -Xlog:class+load:file=classes.log");
    }

    private static String loadedClasses(Server server) throws IOException {
        return Files.readString(server.config().resolveSibling("classes.log"));
    }
}

package io.carbide.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class LogsTest {
    @Test
    void masksLibrariesAndExceptionsUntilTheLogIsOpenedAgain(@TempDir Path folder) throws IOException {
        Logs.writeTo(folder);
        Logs.maskWith(text -> text.replace("Ann", "?"));
        LoggerFactory.getLogger("io.carbide.Own").info("own Ann ${java:version}", new IOException("thrown Ann"));
        LoggerFactory.getLogger("example.Library").info("not worth a line");
        org.apache.log4j.Logger.getLogger("example.Older").warn("older Ann");
        java.util.logging.Logger.getLogger("example.Jdk").warning("jdk Ann");
        Logs.writeTo(folder);
        LoggerFactory.getLogger("example.Library").warn("later Ann");

        assertThat(Files.readString(folder.resolve("carbide.log")))
                .contains(
                        "Own: own Ann ${java:version}",
                        "IOException: thrown ?",
                        "Older: older ?",
                        "Jdk: jdk ?",
                        "later Ann")
                .doesNotContain("not worth a line");
    }

    @Test
    void aFullLogMakesWayForANewOne(@TempDir Path parent) throws IOException {
        Path folder = parent.resolve("100%d logs");
        Logs.writeTo(folder);
        for (int i = 0; i < 22; i++) {
            LoggerFactory.getLogger("io.carbide.Own").info("x".repeat(1 << 20));
        }

        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("carbide.log", "carbide.log.1");
    }
}

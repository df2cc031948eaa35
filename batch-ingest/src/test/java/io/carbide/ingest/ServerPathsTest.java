package io.carbide.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.ingest.file.InputFile;
import io.carbide.state.storage.AllowedFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ServerPathsTest extends FileTestBase {
    private Path landing;
    private ServerPaths paths;

    @BeforeEach
    void makeFolders() throws IOException {
        landing = Files.createDirectories(folder.resolve("landing zone/day")).getParent();
        Files.createDirectory(folder.resolve("landing zone2"));
        Stream.of(
                        "landing zone/b.csv",
                        "landing zone/day/a#1.csv",
                        "landing zone/_SUCCESS",
                        "landing zone/.hidden",
                        "landing zone2/other.csv")
                .forEach(name -> write(name, "n\n1\n"));
        paths = new ServerPaths(new AllowedFolders(List.of(landing.toString())));
    }

    @Test
    void listsAFolderWithoutItsMarkers() {
        List<InputFile> files = paths.list(List.of(landing + "/"));
        assertThat(files).extracting(InputFile::name).containsExactly(landing + "/b.csv", landing + "/day/a#1.csv");
        assertThat(files)
                .extracting(InputFile::digest)
                .containsOnly(InputFile.local("", landing.resolve("b.csv")).digest());
    }

    @Test
    void staysInsideTheAllowedFolders() throws IOException {
        Files.createSymbolicLink(landing.resolve("link.csv"), folder.resolve("landing zone2/other.csv"));
        for (String path : List.of(
                landing + "2/other.csv",
                landing + "/../landing zone2",
                landing + "/link.csv",
                landing.toString(),
                "b.csv")) {
            assertThatThrownBy(() -> paths.list(List.of(path))).as(path).hasMessageContaining("Loads may not read");
        }
        assertThatThrownBy(() -> new ServerPaths(new AllowedFolders(List.of())).list(List.of(landing + "/b.csv")))
                .hasMessageContaining("load.server-paths");
    }

    @Test
    void refusesMissingAndRepeatedFiles() {
        assertThatThrownBy(() -> paths.list(List.of(landing + "/c.csv"))).hasMessageContaining("There is no");
        assertThatThrownBy(() -> paths.list(List.of(landing + "/b.csv", landing.toString())))
                .hasMessageContaining("named twice");
    }

    @Test
    void findsAFileWhoseNameIsNotAscii() {
        write("landing zone/day/é 100%.csv", "n\n1\n");

        assertThat(paths.list(List.of(landing + "/day")))
                .extracting(InputFile::name)
                .contains(landing + "/day/é 100%.csv");
    }
}

package io.carbide.system;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.commons.io.FileUtils;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/**
 * A stopped data folder and a backup, written by release 93b80a3 on Spark 3.1 from {@code tables.sql}, give the answers
 * that the release gave. It was asked those of {@code answers.jsonl} in order after a restart, and the last ones write.
 * None of these files is ever made again.
 */
class OlderSparkTest {
    private static final Path RELEASED =
            Path.of("src/test/resources/released/spark-3.1").toAbsolutePath();

    /** Where the release had its data folder. A metastore holds absolute paths, so the folder opens only there. */
    private static final Path ORIGIN = Path.of("/tmp/carbide-released");

    private static final String KEEP_HISTORY = "history.retention-days = 36500\n";
    private static final ObjectMapper JSON = new ObjectMapper();

    @Test
    void theDataFolderOpensWhole() throws IOException {
        try (FileChannel turn = FileChannel.open(Path.of(ORIGIN + ".lock"), CREATE, WRITE)) {
            // Another build on this machine needs the same place.
            turn.lock();
            FileUtils.deleteDirectory(ORIGIN.toFile());
            unpack("data", ORIGIN);
            Path folder = Distribution.folder("older-folder");
            Files.createSymbolicLink(folder.resolve("data"), ORIGIN.resolve("data"));
            try (Server server = new Server(folder, KEEP_HISTORY)) {
                assertAnswersAsReleased(server.start());
            } finally {
                FileUtils.deleteDirectory(ORIGIN.toFile());
            }
        }
    }

    @Test
    void theBackupOpensWholeInAnotherPlace() throws IOException {
        Path folder = Distribution.folder("older-backup");
        unpack("backup", folder);
        try (Server server = new Server(folder, KEEP_HISTORY)) {
            assertAnswersAsReleased(
                    server.restoredFrom(folder.resolve("backup")).start());
        }
    }

    private static void unpack(String part, Path folder) throws IOException {
        List<String> command =
                List.of("tar", "xzf", RELEASED.resolve("data.tar.gz").toString(), part);
        new Daemon(folder.resolve("tar.out"), command, Map.of()).succeed();
    }

    private static void assertAnswersAsReleased(Server server) throws IOException {
        List<String> answers = Files.readAllLines(RELEASED.resolve("answers.jsonl"));
        assertThat(answers).isNotEmpty();
        SoftAssertions softly = new SoftAssertions();
        for (String line : answers) {
            JsonNode released = JSON.readTree(line);
            String user = released.path("user").asText();
            String sql = released.path("sql").asText();
            compare(
                    softly,
                    user + ": " + sql,
                    released,
                    JSON.readTree(server.submitAs(user, user + "-password", sql).body()));
        }
        softly.assertAll();
    }

    private static void compare(SoftAssertions softly, String question, JsonNode released, JsonNode reply) {
        if (released.has("error") || reply.has("error")) {
            softly.assertThat(reply.at("/error/code").asText())
                    .as("%s: %s", question, reply.at("/error/message").asText())
                    .isEqualTo(released.path("error").asText());
            return;
        }
        softly.assertThat(elements(reply.path("columns")).stream()
                        .map(column -> column.path("name").asText() + " "
                                + column.path("type").asText()))
                .as(question)
                .isEqualTo(elements(released.path("columns")).stream()
                        .map(JsonNode::asText)
                        .toList());
        softly.assertThat(elements(reply.path("rows")))
                .as(question)
                .containsExactlyInAnyOrderElementsOf(elements(released.path("rows")));
        if (released.has("partitionsRead")) {
            softly.assertThat(reply.at("/stats/partitionsRead").asText())
                    .as("The partitions read for %s", question)
                    .isEqualTo(released.path("partitionsRead").asText());
        }
    }

    private static List<JsonNode> elements(JsonNode array) {
        return StreamSupport.stream(array.spliterator(), false).toList();
    }
}

package io.carbide.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.LINUX;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;

@Tag("slow")
class ServerProcessTest {
    private final TestServer server = TestServer.shared();

    @Test
    void theDemoShowsALookupAPrunedReportAndAJoinWithTheirTimings() throws IOException {
        long calls = LongStream.range(0, TestServer.DATA.calls())
                .filter(row -> TestServer.DATA.call(row).msisdn().equals("8613000000001"))
                .count();

        assertThat(server.printed("demo.out"))
                .containsSubsequence(
                        "-- A lookup",
                        calls + " rows in ",
                        "-- A pruned report",
                        "1 of 13 partitions read",
                        "Derived: ",
                        "-- A join",
                        "3 of 13 partitions read");
        assertThat(server.printed("demo.err").lines()).hasSizeLessThan(8);
    }

    @Test
    void theDemosTablesHoldTheGeneratorsRows() {
        String expected = LongStream.range(0, TestServer.DATA.calls())
                .mapToObj(TestServer.DATA::call)
                .map(call -> "[%d,\"%s\",\"%s\",%d,\"%s\",\"%s\",\"%tF %<tT\",%d,\"%s\",\"%s\"]"
                        .formatted(
                                call.callId(),
                                call.msisdn(),
                                call.peer(),
                                call.cellId(),
                                call.region(),
                                call.callType(),
                                call.startTime(),
                                call.duration(),
                                call.charge(),
                                call.callDay()))
                .collect(Collectors.joining(",", "[", "]"));

        assertThat(server.rows("SELECT * FROM cdr ORDER BY call_id")).isEqualTo(expected);
    }

    @Test
    void tablesSurviveARestartAndTheTerminalStaysQuiet() throws IOException {
        String totals = server.rows("SELECT count(*), sum(charge) FROM cdr");

        server.restart();

        assertThat(server.rows("SELECT count(*), sum(charge) FROM cdr")).isEqualTo(totals);
        assertThat(server.printed("serve.out")).isEmpty();
        assertThat(server.printed("serve.err").lines()).hasSize(2);
        assertThat(server.workingFolder()).isEmptyDirectory();
        assertThat(server.dataFolder().resolve("logs/carbide.log")).exists();
    }

    @Test
    @EnabledOnOs(LINUX)
    void listensOnLoopbackOnly() throws IOException {
        Path process = Path.of("/proc", Long.toString(server.pid()));
        Set<String> sockets = new HashSet<>();
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(process.resolve("fd"))) {
            for (Path descriptor : descriptors) {
                try {
                    sockets.add(Files.readSymbolicLink(descriptor).toString());
                } catch (NoSuchFileException closedMeanwhile) {
                    // Not a listening socket, then.
                }
            }
        }
        List<String> addresses = new ArrayList<>();
        for (Path table : List.of(process.resolve("net/tcp"), process.resolve("net/tcp6"))) {
            for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
                String[] fields = line.strip().split("\\s+");
                boolean listening = fields[3].equals("0A");
                if (listening && sockets.contains("socket:[" + fields[9] + "]")) {
                    addresses.add(fields[1]);
                }
            }
        }

        assertThat(addresses).isNotEmpty().allMatch(address -> address.contains("0100007F:"));
    }
}

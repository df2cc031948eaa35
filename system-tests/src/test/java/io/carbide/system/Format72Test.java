package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The backup of release 0.2.0, which every later release must open whole. {@code released/format-72} says how it was made. */
class Format72Test {
    private static Path folder;
    private static Path backup;
    private static Server server;

    @BeforeAll
    static void restore() throws IOException {
        folder = Distribution.folder("format-72");
        backup = ReleasedData.unpack(72, folder);
        server = new Server(folder, "").restoredFrom(backup).start();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static HttpResponse<String> submit(String user, String sql) {
        return server.submitAs(user, user + "-password", sql);
    }

    private static JsonNode sql(String sql) {
        return Server.json(submit("admin", sql));
    }

    private static List<String> rows(String sql) {
        return Server.rowsOf(sql(sql));
    }

    /** One column of a listing. */
    private static List<String> column(String name, String sql) {
        JsonNode reply = sql(sql);
        int index = reply.path("columns").findValuesAsText("name").indexOf(name);
        return reply.path("rows")
                .valueStream()
                .map(row -> row.get(index).asText())
                .toList();
    }

    private static Daemon client(String user, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(Distribution.command(arguments));
        command.add("--url=" + server.url());
        return new Daemon(
                Files.createTempFile(folder, user, ".out"),
                command,
                Map.of("CARBIDE_USER", user, "CARBIDE_PASSWORD", user + "-password"));
    }

    @Test
    void isOfItsFormatAndHasNoDamagedFile() {
        assertThat(backup.resolve("backup.json")).content().contains("\"format\":72");
        // Not calls, whose recorded check this would replace.
        for (String table : List.of("logs", "trips", "cells", "events", "regions")) {
            assertThat(rows("CHECK TABLE kept." + table)).as(table).isEmpty();
        }
    }

    @Test
    void hasTheLastCheck() {
        assertThat(rows("SELECT user, version, problems, rows_lost, checked_at < now() FROM system.table_checks"
                        + " WHERE database_name = 'kept' AND table_name = 'calls'"))
                .containsExactly("admin|5|0|0|true");
    }

    @Test
    void hasEachVersionWithItsOwnMarks() {
        String totals = "SELECT count(*), sum(id), count_if(tariff = 'gold') FROM kept.calls";

        assertThat(column("operation", "SHOW VERSIONS FOR TABLE kept.calls"))
                .endsWith("UPDATE", "DELETE", "INSERT", "ALTER", "CREATE");
        assertThat(rows(totals + " VERSION AS OF 3")).containsExactly("300|44850|0");
        assertThat(rows(totals + " VERSION AS OF 4")).containsExactly("299|44847|0");
        assertThat(rows(totals)).containsExactly("299|44847|1");
        assertThat(rows("SELECT * FROM kept.calls WHERE msisdn = '491006'"))
                .containsExactly("6|491006|0.06|gold|2025-01-01|north");
    }

    @Test
    void prunesBothLevelsOfPartitions() {
        JsonNode reply = sql("SELECT min(id), max(id) FROM kept.calls WHERE day = '2025-01-02' AND region = 'east'");

        assertThat(Server.rowsOf(reply)).containsExactly("151|298");
        assertThat(reply.at("/stats/partitionsRead").asInt()).isEqualTo(1);
    }

    @Test
    void answersFromTheSummary() {
        JsonNode reply = sql(
                "SELECT region, count(*), sum(charge) FROM kept.calls WHERE day = '2025-01-02' GROUP BY 1 ORDER BY 1");

        assertThat(Server.rowsOf(reply)).containsExactly("east|50|112.25", "north|50|111.75", "west|50|112.75");
        assertThat(reply.at("/stats/summaries/0").asText()).isEqualTo("kept.daily");
        assertThat(reply.at("/stats/rowsScanned").asInt()).isZero();
    }

    @Test
    void fillsInTheDefault() {
        sql("CREATE TABLE kept.copied LIKE kept.calls");
        sql("INSERT INTO kept.copied (id, day, region) VALUES (1, DATE '2025-01-01', 'north')");

        assertThat(rows("SELECT tariff FROM kept.copied")).containsExactly("basic");
    }

    @Test
    void findsWordsByTheTextIndexAndKeepsMicroseconds() {
        JsonNode reply = sql("SELECT * FROM kept.logs WHERE message LIKE '%deadlock%'");

        assertThat(Server.rowsOf(reply)).containsExactly("2025-01-01 00:00:00.0015|deadlock in 请求");
        assertThat(reply.at("/stats/rowsScanned").asInt()).isEqualTo(1024);
    }

    @Test
    void opensOnePageForABoxInZOrder() {
        JsonNode reply = sql("SELECT sum(x * y) FROM kept.trips WHERE x BETWEEN 40 AND 41 AND y BETWEEN 2 AND 3");

        assertThat(Server.rowsOf(reply)).containsExactly("405");
        assertThat(reply.at("/stats/rowsScanned").asInt()).isEqualTo(1024);
        assertThat(rows("SHOW TBLPROPERTIES kept.trips")).contains("SORT_ORDER|ZORDER");
    }

    @Test
    void bringsBackTheDroppedTableWithItsGrant() {
        sql("UNDROP TABLE kept.totals");

        assertThat(Server.rowsOf(Server.json(submit("ann", "SELECT * FROM kept.totals ORDER BY 1"))))
                .containsExactly("east|149.50", "north|148.47", "west|150.50");
    }

    @Test
    void knowsTheLabelOfTheLoad() throws IOException {
        Path file = Path.of("src/test/resources/released/format-72/cells.csv").toAbsolutePath();

        client("admin", "load", "--table=kept.cells", "--label=first-cells", file.toString())
                .succeed();

        assertThat(rows("SELECT * FROM kept.cells ORDER BY 1")).containsExactly("1|Harbour", "2|Airport");
    }

    @Test
    void hasThePausedStreamWithItsOffsetsAndBadRecord() {
        assertThat(rows("SELECT id FROM kept.events ORDER BY 1")).containsExactly("1", "3");
        Map.of("name", "feed", "state", "PAUSED", "offsets", "0:3", "rows", "2", "bad_records", "1", "user", "admin")
                .forEach((name, value) ->
                        assertThat(column(name, "SHOW STREAMS")).containsExactly(value));
        assertThat(rows("SELECT stream, partition, offset, reason LIKE '%two%' FROM system.stream_bad_records"))
                .containsExactly("feed|0|1|true");
    }

    @Test
    void appliesGrantsTheRowFilterAndTheMask() {
        String visible = "SELECT count(*), min(region), max(region), max(msisdn) FROM kept.calls";

        assertThat(Server.rowsOf(Server.json(submit("ann", visible)))).containsExactly("99|north|north|491***");
        assertThat(submit("ann", "SELECT charge FROM kept.calls").body()).contains("PERMISSION_DENIED");
        assertThat(submit("tool", visible).body()).contains("PERMISSION_DENIED");
        assertThat(server.submitAs("ann", "another-password", "SELECT 1").statusCode())
                .isEqualTo(401);
    }

    @Test
    void letsOneUserActForAnother() throws IOException {
        String count = "SELECT count(*) AS n FROM kept.calls";

        assertThat(client("tool", "sql", "--as=ann", "--format=csv", "-e", count)
                        .succeed())
                .isEqualTo("n\n99\n");
        assertThat(client("tool", "sql", "--as=admin", "-e", count).exitStatus())
                .isEqualTo(1);
    }

    @Test
    void hasTheLineage() {
        assertThat(rows("SELECT source_table, source_column, target_column FROM system.column_lineage"
                        + " WHERE target_table = 'regions' AND target_column IS NOT NULL"))
                .containsExactly("calls|region|name");
        assertThat(rows("SELECT source_table FROM system.table_lineage WHERE target_table = 'cells'"))
                .containsExactly("cells.csv");
    }
}

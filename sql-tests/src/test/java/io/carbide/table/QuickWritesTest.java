package io.carbide.table;

import static io.carbide.testing.TestWarehouse.sql;
import static io.carbide.testing.TestWarehouse.value;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.router.Request;
import io.carbide.router.result.Reply;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.file.BatchReader;
import io.carbide.store.file.FilePart;
import io.carbide.store.file.ReadRequest;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableName;
import io.carbide.store.values.Constraint;
import io.carbide.store.write.FewRows;
import io.carbide.testing.Running;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QuickWritesTest {
    private static String routeOf(String sql, String route) {
        try (Reply reply =
                TestWarehouse.shared().execute(Request.of(sql).withSettings(Map.of("carbide.route", route)))) {
            return reply.stats().route();
        }
    }

    private static Snapshot table(String name) {
        return TestWarehouse.shared()
                .store()
                .peek(new TableName("default", name))
                .orElseThrow();
    }

    /** Starts some inserts while the commit of another is held up, so that they all wait for the next. */
    private static List<Running> behindOneCommit(String table, List<String> rows, Consumer<List<Running>> meanwhile) {
        long before = table(table).version();
        CompletableFuture<Void> isCommitting = new CompletableFuture<>();
        CompletableFuture<Void> mayGoOn = new CompletableFuture<>();
        TestWarehouse.shared().store().onChange(() -> {
            if (!isCommitting.isDone() && table(table).version() > before && isCommitting.complete(null)) {
                mayGoOn.join();
            }
        });
        Running first = Running.start("INSERT INTO " + table + " VALUES (0, 0)");
        try {
            Running.until(isCommitting::isDone);
            List<Running> others = new ArrayList<>();
            for (String row : rows) {
                Running next = Running.start("INSERT INTO " + table + " VALUES " + row);
                Running.until(() -> next.query().isWaiting() || next.rows().isDone());
                others.add(next);
            }
            meanwhile.accept(others);
            return others;
        } finally {
            mayGoOn.complete(null);
            first.result();
        }
    }

    @Test
    void waitingInsertsShareOneCommitAndItsFilesWithoutThoseThatFailOrAreCancelled() {
        sql(
                "CREATE TABLE together (n INT) PARTITIONED BY (day INT) TBLPROPERTIES ('PARTITION_INTERVAL'='10', 'SORT_COLUMNS'='n')");
        List<Running> inserts = behindOneCommit(
                "together", List.of("(4, 11)", "(3, 12), (9, 25)", "('bad', 13)", "(8, 14)", "(1, 15)"), waiting -> {
                    waiting.get(3).query().cancel();
                    assertThat(waiting.get(3).failure()).isEqualTo(ErrorCode.CANCELLED);
                    assertThat(waiting.get(0).rows())
                            .as("acknowledged before its commit")
                            .isNotDone();
                });
        assertThat(inserts.get(2).failure()).isEqualTo(ErrorCode.INVALID_VALUE);
        assertThat(Stream.of(0, 1, 4).map(at -> inserts.get(at).result().get(0).get(0)))
                .containsExactly(1L, 2L, 1L);
        assertThat(table("together").version()).isEqualTo(3);
        assertThat(table("together").files()).map(DataFile::rows).containsExactlyInAnyOrder(1L, 3L, 1L);
        assertThat(sql("SELECT n FROM together WHERE day BETWEEN 10 AND 19"))
                .as("in sort order")
                .containsExactly(List.of(1), List.of(3), List.of(4));
    }

    @Test
    void anInsertWhoseFileCannotBeWrittenFailsAlone() throws IOException {
        sql(
                "CREATE TABLE apart (n INT) PARTITIONED BY (c INT) TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='10, 20')");
        sql("INSERT INTO apart VALUES (1, 1)");
        Files.createFile(
                Path.of(table("apart").files().get(0).folder().partition(2).toString()));
        List<Running> inserts = behindOneCommit("apart", List.of("(2, 1)", "(3, 15)", "(4, 25)"), waiting -> {});
        assertThat(inserts.get(1).failure()).isNotEqualTo(ErrorCode.OUTCOME_UNKNOWN);
        inserts.get(0).result();
        inserts.get(2).result();
        assertThat(sql("SELECT n FROM apart ORDER BY n"))
                .containsExactly(List.of(0), List.of(1), List.of(2), List.of(4));
    }

    @Test
    void aWriteWithNoJobStoresWhatSparkWould() {
        for (String route : List.of("auto", "spark")) {
            String table = "written_" + route;
            sql("CREATE TABLE " + table
                    + " (s STRING, x DOUBLE, m DECIMAL(30,2), a ARRAY<STRING>, ts TIMESTAMP) PARTITIONED BY (day DATE)"
                    + " TBLPROPERTIES ('SORT_COLUMNS'='s', 'BUCKET_COLUMNS'='s', 'BUCKET_NUMBER'='3')");
            for (String statement : List.of(
                    "INSERT INTO %s VALUES ('é', double('NaN'), 1.005, array('x', NULL), '2025-01-01 10:00:00.1239', '2025-01-01'),"
                            + " (NULL, -0.0D, NULL, NULL, NULL, '2025-01-01'), ('1', 1, 1, array(), NULL, '2025-01-01'), ('Z', 2, 2, NULL, NULL, '2025-01-01'), ('', 3, 3, NULL, NULL, NULL)",
                    "INSERT INTO %s SELECT concat(s, '!'), x, m * 2, a, ts, day FROM %<s WHERE s > '0' UNION ALL SELECT 'one', 1, 1, NULL, NULL, NULL",
                    "UPDATE %s SET a = concat(a, array(s)), day = day + 1 WHERE s = 'é'",
                    "DELETE FROM %s WHERE x = 2",
                    "ALTER TABLE %s COMPACT")) {
                assertThat(routeOf(statement.formatted(table), route))
                        .as(statement)
                        .isEqualTo(route.equals("auto") ? "direct" : "spark");
            }
        }
        assertThat(contentsOf("written_auto")).hasSizeGreaterThan(3).isEqualTo(contentsOf("written_spark"));
    }

    /** Each bucket's rows of each day, in the order of their file. */
    private static Set<String> contentsOf(String table) {
        return table(table).files().stream()
                .map(file -> file.bucket() + ": " + rowsIn(table(table), file))
                .collect(Collectors.toSet());
    }

    private static List<String> rowsIn(Snapshot table, DataFile file) {
        List<Column> columns = table.definition().columns();
        List<String> rows = new ArrayList<>();
        try (BatchReader pages = BatchReader.forScan(
                ReadRequest.of(table.definition(), columns, Constraint.TRUE, table.cache()),
                FilePart.matching(List.of(file), Constraint.TRUE, table.cache()))) {
            pages.forEachRemaining(page -> page.rowIterator()
                    .forEachRemaining(row -> rows.add(IntStream.range(0, columns.size())
                            .mapToObj(at -> row.isNullAt(at)
                                    ? "NULL"
                                    : row.get(at, columns.get(at).storedType()).toString())
                            .collect(Collectors.joining("|")))));
        }
        return rows;
    }

    @Test
    void upkeepAppliesTheMarksThatHideAnAddedColumnFromStockReaders() {
        sql("CREATE TABLE widened AS SELECT id FROM range(0, 100, 1, 1)");
        sql("DELETE FROM widened WHERE id = 7");
        assertThat(table("widened").files()).map(file -> file.marks().count()).containsExactly(1L);
        sql("ALTER TABLE widened ADD COLUMNS (later INT)");
        Running.until(() -> table("widened").files().get(0).rows() == 99);
    }

    @Test
    void moreRowsThanAThreadHoldsGoToSpark() {
        sql("CREATE TABLE many TBLPROPERTIES ('SORT_COLUMNS'='id') AS SELECT id, 0 AS n FROM range(0, 410000, 1, 1)");
        assertThat(routeOf("UPDATE many SET n = 1 WHERE id BETWEEN 0 AND " + FewRows.MAX_ROWS, "auto"))
                .isEqualTo("spark");
        assertThat(table("many").files()).map(file -> file.marks().count()).contains(FewRows.MAX_ROWS + 1L);
        assertThat(sql("SELECT count(*), sum(n) FROM many")).containsExactly(List.of(410_000L, FewRows.MAX_ROWS + 1L));
        // More than a tenth of the file is marked, so upkeep writes it again.
        Running.until(() ->
                table("many").files().stream().allMatch(file -> file.marks().isEmpty()));
        assertThat(value("SELECT count(DISTINCT id) FROM many")).isEqualTo(410_000L);
        sql("DROP TABLE many PURGE");
    }
}

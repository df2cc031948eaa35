package io.carbide.benchmark;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.carbide.scripts.SqlScript;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.file.FileIndex;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.testing.MetastoreService;
import io.carbide.testing.Ports;
import io.carbide.testing.Running;
import io.carbide.testing.TableFiles;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogWithListener;
import org.apache.spark.sql.hive.HiveExternalCatalog;
import org.apache.spark.sql.hive.client.HiveClientImpl;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Carbide's tables as stock CarbonData sees them, from a process with its own Spark that shares only the metastore. */
@Tag("slow")
class StockCarbonTest {
    private static MetastoreService metastore;
    private static ServerPeer stock;

    @BeforeAll
    static void start() throws Exception {
        // The engine's own settings, since an embedded metastore can have only one set in a JVM.
        ExternalCatalogWithListener catalog =
                (ExternalCatalogWithListener) TestWarehouse.shared().engine().metastore();
        HiveClientImpl client = (HiveClientImpl) ((HiveExternalCatalog) catalog.unwrapped()).client();
        metastore = new MetastoreService(client.conf(), Ports.reserve());
        Program program = Program.stock("spark.master=local[2]", "spark.hadoop.hive.metastore.uris=" + metastore.uri());
        stock = new ServerPeer(new ServerJvm(program, TestWarehouse.newFolder(), "1g"), Map.of());
    }

    @AfterAll
    static void stop() {
        stock.close();
        metastore.close();
    }

    private static List<String> read(Peer peer, String query) {
        return peer.query(query).stream()
                .map(row -> String.join("|", row))
                .sorted()
                .toList();
    }

    @Test
    void runsOnItsOwnSpark() {
        assertThat(read(stock, "SELECT version()")).singleElement().asString().startsWith("3.1.");
    }

    @Test
    void readsWhatCarbideHasWrittenReshapedAndAltered() {
        sql(
                "CREATE TABLE draft (s STRING, gone INT, ts TIMESTAMP, m DECIMAL(10,2), x DOUBLE, day DATE, b BOOLEAN) PARTITIONED BY (c INT)"
                        + " TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='5000', 'SORT_COLUMNS'='s, ts', 'INDEX.by_c'='c')");
        sql(
                "INSERT INTO draft SELECT IF(id % 50 = 0, NULL, concat(IF(id % 2 = 0, '1', 'z'), id % 700)), 1, timestamp_seconds(id * 3600), id / 100, id / 8,"
                        + " date_add('2025-01-01', int(id % 40)), id % 3 = 0, id FROM range(12000)");
        sql("ALTER TABLE draft ADD PARTITION ('11000')");
        sql("ALTER TABLE draft SPLIT PARTITION (1) INTO ('2000', '5000')");
        sql("DELETE FROM draft WHERE c BETWEEN 10 AND 20");
        sql("ALTER TABLE draft DROP COLUMNS (gone)");
        sql("ALTER TABLE draft ADD COLUMNS (later STRING)");
        sql("ALTER TABLE draft ADD COLUMNS (added INT DEFAULT 7)");
        sql("ALTER TABLE draft RENAME COLUMN m TO money");
        sql("ALTER TABLE draft SET TBLPROPERTIES ('SORT_COLUMNS'='s, c, ts')");
        sql("ALTER TABLE draft RENAME TO shared");
        sql("INSERT INTO shared (s, c, later) VALUES ('new', 1, 'here')");
        assertThat(TestWarehouse.shared()
                        .engine()
                        .metastore()
                        .getTable("default", "shared")
                        .schema()
                        .fieldNames())
                .contains("money", "later")
                .doesNotContain("gone");
        // On Java 17 the unpatched jars find no row for the third.
        for (String condition : List.of(
                "true",
                "s = 'z3'",
                "ts < '1970-01-03'",
                "s IS NULL",
                "s > '1' AND s < '2'",
                "day = '2025-01-05' AND b",
                "money > 119",
                "later = 'here'")) {
            String query =
                    "SELECT concat_ws(',', s, ts, money, x, day, b, c, later, added) FROM shared WHERE " + condition;
            assertThat(read(stock, query))
                    .as(condition)
                    .isNotEmpty()
                    .isEqualTo(
                            sql(query).stream().map(SqlScript::format).sorted().toList());
        }
        assertThat(read(stock, "SELECT count(*) FROM shared")).containsExactly("11990");
        assertThat(read(stock, "SELECT count(*) FROM shared WHERE added = 7")).containsExactly("11990");

        // A binary search in these pages would miss rows.
        sql("ALTER TABLE shared REPARTITION BY (c, day) TBLPROPERTIES ('SORT_ORDER'='ZORDER',"
                + " 'PARTITION_INTERVAL'='8000', 'SUBPARTITION_INTERVAL'='1 month')");
        sql("ALTER TABLE shared RENAME TO shared_cells");
        for (String condition : List.of("s = 'z3'", "c BETWEEN 2500 AND 2600 AND s > '1' AND ts > '1970-04-16'")) {
            String query = "SELECT concat_ws(',', s, ts, c) FROM shared_cells WHERE " + condition;
            assertThat(read(stock, query))
                    .as(condition)
                    .isNotEmpty()
                    .isEqualTo(
                            sql(query).stream().map(SqlScript::format).sorted().toList());
        }
    }

    /** Spark keeps a schema in the entry's properties, in one piece or in several, and 3.5 spells them unlike 3.1. */
    @Test
    void understandsTheEntriesOfTablesThatTheNewerSparkWrites() {
        String columns =
                IntStream.range(0, 100).mapToObj(n -> n + " AS column_" + n).collect(Collectors.joining(", "));
        sql("CREATE TABLE stock_wide AS SELECT " + columns);
        sql("CREATE TABLE stock_parquet USING parquet PARTITIONED BY (part) AS SELECT 99 AS n, 'a' AS part");

        assertThat(read(stock, "SELECT column_1, part FROM stock_wide JOIN stock_parquet ON column_99 = n"))
                .containsExactly("1|a");
    }

    @Test
    void followsAppendsSideBySideRestoresReplacementsAndUndrops() {
        String sum = "SELECT count(*), sum(n) FROM stock_undone";
        sql("CREATE TABLE stock_undone (n INT) PARTITIONED BY (day INT)");
        assertThat(read(stock, sum)).containsExactly("0|null");
        IntStream.rangeClosed(1, 4)
                .mapToObj(n -> Running.start("INSERT INTO stock_undone VALUES (%d, %d)".formatted(n, n % 2)))
                .toList()
                .forEach(insert -> insert.rows().join());
        assertThat(read(stock, sum)).containsExactly("4|10");
        assertThat(read(stock, "SELECT count(*) FROM stock_undone")).containsExactly("4");
        long filled = TableFiles.snapshot("stock_undone").version();
        sql("TRUNCATE TABLE stock_undone");
        assertThat(read(stock, sum)).containsExactly("0|null");
        sql("RESTORE TABLE stock_undone TO VERSION AS OF " + filled);
        assertThat(read(stock, sum)).containsExactly("4|10");
        sql("DROP TABLE stock_undone");
        sql("UNDROP TABLE stock_undone");
        assertThat(read(stock, sum)).containsExactly("4|10");

        // A stock session keeps the columns that it first saw under a name.
        sql("ALTER TABLE stock_undone RENAME TO stock_replaced");
        sql("CREATE OR REPLACE TABLE stock_replaced AS SELECT 'new' AS s, 7L AS n");
        assertThat(read(stock, "SELECT s, n FROM stock_replaced")).containsExactly("new|7");
    }

    @Test
    void neverSeesAMarkedRow() {
        // The long texts make two blocklets.
        sql(
                """
                CREATE TABLE stock_marks TBLPROPERTIES ('SORT_COLUMNS'='id') AS SELECT id, id % 3 = 0 AS b,
                  IF(id % 7 = 0, NULL, concat('s', id % 20)) AS s, IF(id % 5 = 0, NULL, timestamp_seconds(id)) AS ts,
                  IF(id % 11 = 0, NULL, concat(sha2(string(id), 512), sha2(string(-id), 512), sha2(concat(id, '.'), 512))) AS text,
                  IF(id % 13 = 0, NULL, CAST(id / 100 AS DECIMAL(10,2))) AS m, IF(id % 9 = 0, NULL, sqrt(id)) AS x,
                  IF(id % 4 = 0, NULL, date_add('2025-01-01', int(id % 40))) AS day, IF(id % 6 = 0, NULL, int(id)) AS n
                FROM range(0, 30000, 1, 1)""");
        Snapshot whole = TableFiles.snapshot("stock_marks");
        assertThat(FileIndex.of(whole.files().get(0), whole.cache()).rowsOfPages())
                .hasSizeGreaterThan(1);
        String digest =
                "SELECT count(*), sum(crc32(concat_ws(',', id, b, s, ts, text, m, x, day, n))) FROM stock_marks";
        assertSame(stock, digest);

        // Whole pages, the edges of the file, and then single rows, so that there are several deltas.
        sql("DELETE FROM stock_marks WHERE id BETWEEN 10240 AND 13000 OR id % 1500 = 0 OR id = 29999");
        long fewerMarks = TableFiles.snapshot("stock_marks").version();
        sql("UPDATE stock_marks SET s = 'new' WHERE id BETWEEN 28001 AND 28008");
        sql("UPDATE stock_marks SET s = 'newer' WHERE id IN (1023, 1024, 28002)");
        assertThat(TableFiles.markedRows("stock_marks")).isEqualTo(2780 + 8 + 3);
        assertSame(stock, digest);
        assertSame(stock, digest + " WHERE id > 27000");
        assertSame(stock.with("spark.sql.codegen.wholeStage", "false"), digest + " WHERE s > 'n'");
        assertSame(stock, "SELECT count(*) FROM stock_marks");
        // No file has the hidden column, so stock takes a third way through the pages, as it does for a star.
        assertThat(read(stock, digest.replace("count(*)", "count(*) + 0 * count(carbide_partition)")))
                .isEqualTo(read(stock, digest));

        // The second restore brings files of several writes, with marks, into one segment.
        long moreMarks = TableFiles.snapshot("stock_marks").version();
        sql("RESTORE TABLE stock_marks TO VERSION AS OF " + fewerMarks);
        assertSame(stock, digest);
        sql("RESTORE TABLE stock_marks TO VERSION AS OF " + moreMarks);
        assertSame(stock, digest + " WHERE id > 0");
        sql("RESTORE TABLE stock_marks TO VERSION AS OF " + whole.version());
        assertThat(read(stock, "SELECT count(*) FROM stock_marks")).containsExactly("30000");
    }

    /** With deltas, stock would read some NULLs of both columns as false or 0. */
    @Test
    void losesNoNullOfABooleanOrOfAnAddedColumn() {
        sql("CREATE TABLE stock_flags AS SELECT id, IF(id % 2 = 0, NULL, true) AS b FROM range(0, 3000, 1, 1)");
        sql("DELETE FROM stock_flags WHERE id = 1501");
        assertSame(stock, "SELECT count(id), count(b) FROM stock_flags");

        sql("CREATE TABLE stock_grown AS SELECT id FROM range(0, 3000, 1, 1)");
        sql("DELETE FROM stock_grown WHERE id = 1501");
        sql("ALTER TABLE stock_grown ADD COLUMNS (later INT)");
        sql("INSERT INTO stock_grown VALUES (-1, 1)");
        // The second value is the hidden column's.
        assertThat(read(stock, "SELECT * FROM stock_grown WHERE id IN (-1, 1501)"))
                .containsExactly("-1|null");

        // Now the old file is written again. A stock session keeps the columns that it first saw under a name.
        sql("DELETE FROM stock_grown WHERE id = 2501");
        sql("ALTER TABLE stock_grown RENAME TO stock_regrown");
        assertSame(stock, "SELECT count(id), count(later) FROM stock_regrown");
    }

    @Test
    void readsAStringThatWasMadeLongInOldAndNewFiles() {
        sql(
                """
                CREATE TABLE stock_long TBLPROPERTIES ('SORT_COLUMNS'='id') AS SELECT id, IF(id % 7 = 0, NULL, concat('w', id % 20)) AS few,
                  IF(id % 5 = 0, NULL, concat('v', id)) AS many, concat('z', id) AS other, timestamp_seconds(id) AS ts
                FROM range(0, 3000, 1, 1)""");
        sql("DELETE FROM stock_long WHERE id = 1501");
        sql("ALTER TABLE stock_long SET TBLPROPERTIES ('LONG_STRING_COLUMNS'='few, many')");
        sql(
                "INSERT INTO stock_long VALUES (-1, repeat('w', 70000), repeat('v', 40000), 'z', NULL), (-2, 'w3', 'v9', 'z9', NULL)");

        String digest = "SELECT count(*), sum(crc32(concat_ws(',', id, few, many, other, ts))) FROM stock_long WHERE ";
        for (String condition :
                List.of("true", "few = 'w3'", "many = 'v9'", "many > 'v8'", "few IS NULL", "other = 'z9'")) {
            assertSame(stock, digest + condition);
            assertSame(stock.with("spark.sql.codegen.wholeStage", "false"), digest + condition);
        }
        assertThat(read(stock, "SELECT * FROM stock_long WHERE id = 9"))
                .singleElement()
                .asString()
                .startsWith("9|w9|v9|z9|");
    }

    @Test
    void seesMicrosecondsAsABigint() {
        sql(
                "CREATE TABLE stock_micros (id INT, at TIMESTAMP(6), widened TIMESTAMP) TBLPROPERTIES ('SORT_COLUMNS'='at')");
        sql("INSERT INTO stock_micros VALUES (1, timestamp_micros(-1), timestamp_millis(-1)), (2, NULL, NULL),"
                + " (3, timestamp_micros(1700000000123456), timestamp_millis(1700000000123))");
        assertThat(read(stock, "SELECT id, at_micros, unix_millis(widened) FROM stock_micros"))
                .containsExactly("1|-1|-1", "2|null|null", "3|1700000000123456|1700000000123");
        assertThat(read(stock, "SELECT id FROM stock_micros WHERE at_micros = 1700000000123456"))
                .containsExactly("3");

        // A stock session keeps the columns that it first saw under a name.
        sql("ALTER TABLE stock_micros ALTER COLUMN widened TYPE TIMESTAMP(6)");
        sql("ALTER TABLE stock_micros RENAME TO stock_widened");
        assertThat(read(stock, "SELECT id, widened_micros FROM stock_widened"))
                .containsExactly("1|-1000", "2|null", "3|1700000000123000");
        assertThatThrownBy(() -> read(stock, "SELECT id FROM stock_widened WHERE widened > '2020-01-01'"))
                .hasMessageContaining("cannot resolve");
    }

    private static void assertSame(Peer peer, String query) {
        assertThat(read(peer, query))
                .as(query)
                .containsExactly(SqlScript.format(sql(query).get(0)));
    }

    @Test
    void joinsBucketedTablesRightly() {
        sql(
                "CREATE TABLE stock_buckets CLUSTERED BY (day) INTO 4 BUCKETS AS SELECT date_add('2025-01-01', int(id)) AS day FROM range(200)");
        Peer shuffling =
                stock.with("spark.sql.autoBroadcastJoinThreshold", "-1").with("spark.sql.shuffle.partitions", "4");
        assertThat(
                        read(
                                shuffling,
                                "SELECT count(*) FROM stock_buckets JOIN (SELECT date_add('2025-01-01', int(id)) AS day FROM range(200)) USING (day)"))
                .containsExactly("200");
    }

    @Test
    void aWriteFromOutsideIsReportedAndNeverAnsweredFromStaleMetadata() throws IOException {
        sql("CREATE TABLE tampered TBLPROPERTIES ('SORT_COLUMNS'='n') AS SELECT 1 AS n");
        assertThat(sql("SELECT n FROM tampered WHERE n = 1")).hasSize(1);
        assertThat(sql("SELECT n FROM tampered")).hasSize(1);
        Path status = TableFiles.folder("tampered").resolve("Metadata/tablestatus");
        byte[] original = Files.readAllBytes(status);

        read(stock, "DELETE FROM TABLE tampered WHERE SEGMENT.ID IN (1)");
        for (String statement : List.of(
                "SELECT n FROM tampered WHERE n = 1", "SELECT n FROM tampered", "INSERT INTO tampered VALUES (2)")) {
            assertThat(catchThrowableOfType(CarbideException.class, () -> sql(statement))
                            .code())
                    .isEqualTo(ErrorCode.TABLE_CHANGED_OUTSIDE);
        }
        Files.write(status, original);
        assertThat(sql("SELECT n FROM tampered")).hasSize(1);
    }

    @Test
    void aTableThatStockCreatedIsRefusedByName() {
        read(stock, "CREATE TABLE foreign_table (n INT) STORED AS carbondata");
        for (String statement : List.of("SELECT * FROM foreign_table", "INSERT INTO foreign_table VALUES (1)")) {
            assertThatThrownBy(() -> sql(statement)).hasMessageContaining("Carbide did not create");
        }
    }
}

package io.carbide.router;

import static io.carbide.router.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.carbide.engine.CarbideException;
import io.carbide.engine.ErrorCode;
import io.carbide.store.file.DataFileWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.CarbonExtensions;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Carbide's tables as stock Spark with CarbonData sees them, through the metastore. */
class StockCarbonTest {
    private static SparkSession stock() {
        return TestWarehouse.shared().engine().newSession(List.of(rules -> new CarbonExtensions().apply(rules)));
    }

    private static List<String> read(SparkSession session, String query) {
        SparkSession.setActiveSession(session);
        try {
            return session.sql(query).collectAsList().stream()
                    .map(row -> row.mkString("|"))
                    .sorted()
                    .toList();
        } finally {
            SparkSession.clearActiveSession();
        }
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
        SparkSession stock = stock();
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
            String query = "SELECT concat_ws(',', s, ts, money, x, day, b, c, later) FROM shared WHERE " + condition;
            assertThat(read(stock, query))
                    .as(condition)
                    .isNotEmpty()
                    .isEqualTo(
                            sql(query).stream().map(SqlScript::format).sorted().toList());
        }
        assertThat(read(stock, "SELECT count(*) FROM shared")).containsExactly("11990");
    }

    @Test
    void joinsBucketedTablesRightly() {
        sql(
                "CREATE TABLE stock_buckets CLUSTERED BY (day) INTO 4 BUCKETS AS SELECT date_add('2025-01-01', int(id)) AS day FROM range(200)");
        SparkSession stock = stock();
        stock.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
        stock.conf().set("spark.sql.shuffle.partitions", 4);
        assertThat(
                        read(
                                stock,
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

        read(stock(), "DELETE FROM TABLE tampered WHERE SEGMENT.ID IN (1)");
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
        read(stock(), "CREATE TABLE foreign_table (n INT) STORED AS carbondata");
        for (String statement : List.of("SELECT * FROM foreign_table", "INSERT INTO foreign_table VALUES (1)")) {
            assertThatThrownBy(() -> sql(statement)).hasMessageContaining("Carbide did not create");
        }
    }

    /** CarbonData's load pipeline hands rows to another thread through a queue, where they can stall for minutes. */
    @Test
    void rowsReachTheFileWriterOnTheTasksOwnThread() {
        sql("CREATE TABLE direct (s STRING) PARTITIONED BY (c INT)");
        CarbideException refusal =
                catchThrowableOfType(CarbideException.class, () -> sql("INSERT INTO direct VALUES ('@NU#LL$!', 1)"));
        assertThat(Arrays.stream(refusal.getStackTrace()).map(StackTraceElement::getClassName))
                .containsSubsequence(DataFileWriter.class.getName(), "org.apache.spark.executor.Executor$TaskRunner")
                .noneMatch(name -> name.startsWith("org.apache.carbondata.processing.loading"));
    }
}

package io.carbide.router;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Streams;
import io.carbide.engine.EngineConfig;
import io.carbide.engine.catalyst.Plans;
import io.carbide.router.result.Reply;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.scan.ScanExec;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import io.carbide.testing.ExecutedPlans;
import io.carbide.testing.TableFiles;
import io.carbide.testing.TestWarehouse;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.Test;

class StatementsTest {
    @Test
    void showCreateTableRecreatesTheTable() {
        List<String> definitions = List.of(
                "(`a b` STRING COMMENT 'it\\'s', n INT NOT NULL, deep ARRAY<STRUCT<x: INT>>, body STRING) COMMENT 'about\\\\' PARTITIONED BY (ts TIMESTAMP)"
                        + " CLUSTERED BY (n) SORTED BY (`a b`) INTO 2 BUCKETS TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='2025-01-01', 'PARTITION_ZONE'='Asia/Tokyo',"
                        + " 'PARTITION_INTERVAL'='1 month', 'RETENTION'='900 years', 'LONG_STRING_COLUMNS'='body', 'LEARNED_MAPPINGS'='n', 'INDEX.i'='n', 'team'='x')",
                "(s STRING) PARTITIONED BY (c STRING) TBLPROPERTIES ('PARTITION_TYPE'='LIST', 'LIST_INFO'='o\\'x, (p, q)', 'MAPPING.s'='concat(s, \\'x\\')')",
                "(c INT, n INT) PARTITIONED BY (c) TBLPROPERTIES ('PARTITION_TYPE'='HASH', 'NUM_PARTITIONS'='3', 'MAX_PARTITIONS_PER_QUERY'='1')",
                "(n INT) PARTITIONED BY (a INT, b DATE)");
        for (String definition : definitions) {
            sql("CREATE TABLE twice " + definition);
            TableDefinition first = TableFiles.snapshot("twice").definition();
            String statement = (String) TestWarehouse.value("SHOW CREATE TABLE twice");
            sql("DROP TABLE twice");
            sql(statement);
            assertThat(TableFiles.snapshot("twice").definition())
                    .usingRecursiveComparison()
                    .ignoringFields("id")
                    .withEqualsForType(Object::equals, DataType.class)
                    .isEqualTo(first);
            sql("DROP TABLE twice");
        }
    }

    @Test
    void parametersAreValuesWhateverTheyHold() {
        List<Object> values = Arrays.asList(
                "a'); DROP TABLE x; -- ?",
                null,
                true,
                7L,
                new BigDecimal("1.50"),
                LocalDate.of(2025, 3, 1),
                LocalDateTime.of(2025, 3, 1, 12, 0));
        assertThat(TestWarehouse.rows(Request.of("SELECT ?, ?, ?, ?, ?, ?, /* ? */ ? WHERE '?' = '?'")
                        .withParameters(values)))
                .containsExactly(values);
        assertThatThrownBy(() -> sql("SELECT ?")).hasMessageContaining("1 ? marks, but 0 parameters");
        assertThatThrownBy(() -> TestWarehouse.rows(
                        Request.of("CREATE VIEW marked AS SELECT ?").withParameters(List.of(1))))
                .hasMessageContaining("only for a value");
    }

    @Test
    void aSessionKeepsItsOwnStateAndLeaksNone() {
        String session = TestWarehouse.shared().openSession();
        Function<String, List<List<Object>>> run =
                statement -> TestWarehouse.rows(Request.of(statement).withSession(session));
        sql("CREATE DATABASE private");
        sql("CREATE TABLE private.t AS SELECT 1 AS n");
        Stream.of("USE private", "SET TIME ZONE 'Asia/Tokyo'", "CREATE TEMPORARY VIEW mine AS SELECT n FROM t")
                .forEach(run::apply);
        String probe = "SELECT current_database(), hour(timestamp_seconds(0))";
        assertThat(run.apply(probe)).containsExactly(List.of("private", 9));
        assertThat(sql(probe)).containsExactly(List.of("default", 0));
        assertThatThrownBy(() -> sql("SELECT * FROM mine")).hasMessageContaining("not found");

        // A temporary view reads the table as it is now.
        run.apply("INSERT INTO t VALUES (2)");
        assertThat(run.apply("SELECT sum(n) FROM mine")).containsExactly(List.of(3L));

        sql("DROP DATABASE private CASCADE");
        assertThat(TestWarehouse.shared().store().has(new TableName("private", "t")))
                .isFalse();
        run.apply("USE default");
        TestWarehouse.shared().closeSession(session);
        assertThat(catchThrowableOfType(CarbideException.class, () -> run.apply("SELECT 1"))
                        .code())
                .isEqualTo(ErrorCode.SESSION_NOT_FOUND);
    }

    @Test
    void onlyTuningSettingsCanBeSet() {
        Map.of(
                        "spark.sql.runSQLOnFiles",
                        "true",
                        "carbide.route",
                        "fast",
                        "spark.sql.shuffle.partitions",
                        "many",
                        "spark.sql.session.timeZone",
                        "Mars",
                        "spark.sql.cbo.enable",
                        "true")
                .forEach((key, value) -> {
                    for (Request request : List.of(
                            Request.of("SELECT 1").withSettings(Map.of(key, value)),
                            Request.of("SET " + key + "=" + value))) {
                        CarbideException failure =
                                catchThrowableOfType(CarbideException.class, () -> TestWarehouse.rows(request));
                        assertThat(failure.code()).isEqualTo(ErrorCode.INVALID_SETTING);
                        assertThat(failure).hasMessageContaining(key);
                    }
                });
        assertThat(sql("SET").toString()).contains("carbide.route").doesNotContain("ConnectionURL");
    }

    @Test
    void aLargeResultComesWholeAndInOrderFromDisk() {
        try (Reply reply =
                TestWarehouse.shared().execute(Request.of("SELECT id, repeat('x', 100) FROM range(0, 100000, 1, 3)"))) {
            assertThat(Streams.stream(reply.rows()).map(row -> row.get(0)).toList())
                    .isEqualTo(LongStream.range(0, 100000).boxed().toList());
        }
        Path scratch = TestWarehouse.shared().engine().folder().temporary();
        Supplier<Long> spooled = () -> TableFiles.under(scratch, "").stream()
                .filter(file -> file.getFileName().toString().matches("broadcast_\\d{15}.*"))
                .count();
        try (Reply unread =
                TestWarehouse.shared().execute(Request.of("SELECT id, repeat('y', 100) FROM range(100000)"))) {
            assertThat(unread.rows().hasNext()).isTrue();
            await().ignoreExceptions().until(() -> spooled.get() > 5);
        }
        await().ignoreExceptions().until(() -> spooled.get() == 0);
    }

    @Test
    void theMinMaxIndexSkipsFiles() {
        sql(
                "CREATE TABLE quarters PARTITIONED BY (q) AS SELECT id AS q, timestamp_seconds(id * 100) AS ts, id * 10 AS n, concat('s', id) AS s FROM range(4)");
        for (String condition : List.of("ts < timestamp_seconds(100)", "n >= 30", "s LIKE 's2%'", "n div 10 = 1")) {
            SparkPlan plan = ExecutedPlans.of(Request.of("SELECT q FROM quarters WHERE " + condition));
            ScanSource scan = Plans.findExecuted(plan, ScanExec.class).get(0).source();
            assertThat(scan.files()).hasSize(4);
            assertThat(scan.parts()).as(condition).hasSize(1);
        }
    }

    @Test
    void aSecondEngineOnTheFolderIsRefused() {
        Path folder = TestWarehouse.shared().engine().folder().root();
        assertThatThrownBy(() -> TestWarehouse.open(EngineConfig.of(folder)))
                .hasMessageContaining("Another Carbide server is using the data folder " + folder);
    }
}

package io.carbide.optimizer;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.optimizer.hive.HiveBucketsExec;
import io.carbide.state.storage.Location;
import io.carbide.testing.Run;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HiveBucketsTest {
    private static final String ROWS = "SELECT if(id % 9 = 0, NULL, CAST(id % 20 * -7 AS INT)) k, id FROM range(60)";

    @BeforeAll
    static void createTables() {
        sql("CREATE DATABASE hive_buckets");
        sql("CREATE TABLE hive_buckets.text4 (k INT, id BIGINT) CLUSTERED BY (k) INTO 4 BUCKETS STORED AS TEXTFILE");
        sql("INSERT INTO hive_buckets.text4 " + ROWS);
    }

    private static Path folderOf(String table) {
        return Path.of(TestWarehouse.shared()
                .engine()
                .metastore()
                .getTable("hive_buckets", table)
                .location());
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        return Location.of(folder).list().stream()
                .map(file -> folder.resolve(file.name()))
                .filter(file -> !file.getFileName().toString().startsWith("."))
                .sorted()
                .toList();
    }

    private static int shufflesOfJoinTo(String table) {
        String join = "SELECT a.id, b.id FROM %s a FULL JOIN %s b ON a.k = b.k";
        Run run = Run.of(join.formatted("hive_buckets.text4", "hive_buckets." + table), Run.NO_BROADCASTS);
        assertThat(run.rows())
                .isEqualTo(Run.of(join.formatted("(" + ROWS + ")", "(" + ROWS + ")"), Map.of())
                        .rows());
        return run.shuffles();
    }

    @Test
    void placesEachRowWhereHivesOwnHashDoes() throws IOException {
        sql("CREATE TABLE hive_buckets.typed (n BIGINT, s STRING, d DATE, t TIMESTAMP, m DECIMAL(9,2))"
                + " CLUSTERED BY (n, s, d, t, m) SORTED BY (n) INTO 7 BUCKETS STORED AS TEXTFILE");
        sql(
                "INSERT INTO hive_buckets.typed SELECT id * -5000000001, concat('é', id), date_add(DATE'1969-12-01', CAST(id AS INT)), timestamp_millis(id * 1001), id / 4 FROM range(70)");
        ObjectInspector[] types = {
            PrimitiveObjectInspectorFactory.javaLongObjectInspector,
            PrimitiveObjectInspectorFactory.javaStringObjectInspector,
            PrimitiveObjectInspectorFactory.javaDateObjectInspector,
            PrimitiveObjectInspectorFactory.javaTimestampObjectInspector,
            PrimitiveObjectInspectorFactory.javaHiveDecimalObjectInspector
        };
        List<Path> files = filesIn(folderOf("typed"));
        assertThat(files).hasSize(7);
        int rows = 0;
        for (Path file : files) {
            List<String[]> lines = Files.readAllLines(file).stream()
                    .map(line -> line.split("\u0001"))
                    .toList();
            assertThat(lines.stream().map(fields -> Long.valueOf(fields[0]))).isSorted();
            for (String[] fields : lines) {
                Object[] key = {
                    Long.valueOf(fields[0]),
                    fields[1],
                    java.sql.Date.valueOf(fields[2]),
                    Timestamp.valueOf(fields[3]),
                    HiveDecimal.create(fields[4])
                };
                assertThat(file).hasFileName("00000" + ObjectInspectorUtils.getBucketNumber(key, types, 7) + "_0");
                rows++;
            }
        }
        assertThat(rows).isEqualTo(70);
    }

    @Test
    void joinsTwoHiveTablesWithoutAShuffle() throws IOException {
        sql(
                "CREATE TABLE hive_buckets.orc8 (k INT, id BIGINT) PARTITIONED BY (p INT) CLUSTERED BY (k) INTO 8 BUCKETS STORED AS ORC");
        sql("INSERT INTO hive_buckets.orc8 PARTITION (p = 1) " + ROWS + " WHERE id < 2");
        sql("INSERT INTO hive_buckets.orc8 PARTITION (p = 1) " + ROWS + " WHERE id BETWEEN 2 AND 29");
        sql("INSERT INTO hive_buckets.orc8 PARTITION (p = 2) " + ROWS + " WHERE id >= 30");
        assertThat(filesIn(folderOf("orc8").resolve("p=1")).stream()
                        .map(file -> file.getFileName().toString())
                        .filter(name -> name.startsWith("0")))
                .hasSize(16)
                .startsWith("000000_0", "000000_0_copy_1", "000001_0");
        assertThat(shufflesOfJoinTo("orc8")).isZero();
    }

    @Test
    void neverTakesSparksHashForHives() {
        sql("CREATE TABLE hive_buckets.carbon4 TBLPROPERTIES ('BUCKET_COLUMNS'='k', 'BUCKET_NUMBER'='4') AS " + ROWS);
        assertThat(shufflesOfJoinTo("carbon4")).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void reshufflesAJoinOfHivesBucketsForAJoinAbove(String adaptive) {
        String joins = "SELECT a.id, b.id, c.id FROM %1$s a JOIN %1$s b ON a.k = b.k JOIN %2$s c ON c.k = a.k";
        String rows = "(" + ROWS + ")";
        // With as many partitions as buckets, each side of the upper join suits it by itself.
        Map<String, String> settings = Run.with(
                Run.with(Run.NO_BROADCASTS, "spark.sql.shuffle.partitions", "4"),
                "spark.sql.adaptive.enabled",
                adaptive);
        Run run = Run.of(joins.formatted("hive_buckets.text4", rows), settings);
        assertThat(run.rows())
                .isEqualTo(Run.of(joins.formatted(rows, rows), Map.of()).rows());
        assertThat(run.find(HiveBucketsExec.class)).isNotEmpty();
    }

    @Test
    void doubtsFilesWhoseRowsAreNotInTheirBuckets() throws IOException {
        sql("CREATE TABLE hive_buckets.copied (k INT, id BIGINT) CLUSTERED BY (k) INTO 4 BUCKETS STORED AS TEXTFILE");
        Path folder = folderOf("copied");
        for (Path file : filesIn(folderOf("text4"))) {
            Files.copy(file, folder.resolve(file.getFileName()));
        }
        assertThat(shufflesOfJoinTo("copied")).isZero();
        Files.move(folder.resolve("000001_0"), folder.resolve("000002_0_copy_1"));
        assertThat(shufflesOfJoinTo("copied")).isEqualTo(2);
    }

    @Test
    void refusesToWriteAHashThatItDoesNotKnow() {
        sql(
                "CREATE TABLE hive_buckets.newer (k INT) CLUSTERED BY (k) INTO 2 BUCKETS STORED AS TEXTFILE TBLPROPERTIES ('bucketing_version'='2')");
        assertThatThrownBy(() -> sql("INSERT INTO hive_buckets.newer VALUES (1)"))
                .hasMessageContaining("bucketing_version");
        sql("CREATE TABLE hive_buckets.padded (k VARCHAR(3)) CLUSTERED BY (k) INTO 2 BUCKETS STORED AS TEXTFILE");
        assertThatThrownBy(() -> sql("INSERT INTO hive_buckets.padded VALUES ('a')"))
                .hasMessageContaining("bucket column k");
    }
}

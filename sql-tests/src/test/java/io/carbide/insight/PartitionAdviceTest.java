package io.carbide.insight;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.carbide.router.Request;
import io.carbide.router.result.Reply;
import io.carbide.router.result.Stats;
import io.carbide.testing.TestWarehouse;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Follows the advice to partition a table, and sees its statements prune. */
@Tag("slow")
class PartitionAdviceTest {
    private static List<String> advice(String table) {
        return sql("SHOW ADVICE FOR TABLE " + table).stream()
                .filter(row -> row.get(1).equals("partitions"))
                .map(row -> (String) row.get(5))
                .toList();
    }

    private record Ran(List<List<Object>> rows, Stats stats) {}

    private static Ran runThrice(String statement) {
        sql(statement);
        sql(statement);
        try (Reply reply = TestWarehouse.shared().execute(Request.of(statement))) {
            return new Ran(Lists.newArrayList(reply.rows()), reply.stats());
        }
    }

    private static void follow(String table, String condition, String expected) {
        String report = "SELECT count(*), sum(n) FROM " + table + " WHERE " + condition;
        Ran before = runThrice(report);
        String statement = "ALTER TABLE `default`.`" + table + "` REPARTITION BY " + expected;
        assertThat(advice(table)).containsExactly(statement);
        sql(statement);
        assertThat(advice(table)).isEmpty();
        Ran after = runThrice(report);
        assertThat(after.rows()).isEqualTo(before.rows());
        assertThat(after.stats().partitionsRead()).isOne();
        assertThat(after.stats().rowsScanned()).isBetween(1L, before.stats().rowsScanned() / 3);
    }

    @Test
    void filtersThatOpenEveryRowGetPartitionsAndThoseThatSkipPagesDoNot() {
        sql("CREATE TABLE unparted AS SELECT id AS n, concat('r', id % 4) AS `the region`,"
                + " timestamp_seconds(id * 7919 % 100000 * 4.3 + 345600) AS at, date_from_unix_date(int(id / 1000)) AS arrived"
                + " FROM range(0, 100000, 1, 1)");
        runThrice("SELECT sum(n) FROM unparted WHERE arrived = '1970-02-01'");
        runThrice("SELECT sum(n) FROM unparted WHERE at >= '1970-01-06'");
        assertThat(advice("unparted")).isEmpty();

        follow("unparted", "`the region` = 'r1'", "(`the region`)");
        runThrice("SELECT sum(n) FROM unparted WHERE at BETWEEN '1970-01-06 10:00' AND '1970-01-06 11:00'");
        assertThat(advice("unparted")).as("partitions that are in use stay").isEmpty();
    }

    @Test
    void timesGetAnIntervalAndThenASecondLevel() {
        sql(
                "CREATE TABLE undated PARTITIONED BY (kind) AS SELECT int(id % 1000) AS n, int(id % 97) AS cell, int(id % 2) AS kind,"
                        + " timestamp_seconds(id * 7919 % 330000) AS at FROM range(0, 330000, 1, 1)");
        follow(
                "undated",
                "at BETWEEN '1970-01-02 10:00' AND '1970-01-02 11:00'",
                "(`at`) TBLPROPERTIES ('PARTITION_INTERVAL'='1 day')");
        follow(
                "undated",
                "to_date(at) = '1970-01-02' AND cell = 5",
                "(`at`, `cell`) TBLPROPERTIES ('PARTITION_INTERVAL'='1 day', 'PARTITION_ZONE'='UTC',"
                        + " 'SUBPARTITION_NUM_PARTITIONS'='4', 'SUBPARTITION_TYPE'='HASH')");
    }
}

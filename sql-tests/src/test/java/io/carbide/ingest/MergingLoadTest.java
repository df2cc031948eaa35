package io.carbide.ingest;

import static io.carbide.ingest.TestLoads.load;
import static io.carbide.ingest.TestLoads.rowsOf;
import static io.carbide.ingest.TestLoads.versionOf;
import static io.carbide.testing.TestWarehouse.sql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ObjectArrays;
import io.carbide.engine.statement.Identity;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class MergingLoadTest {
    private static String[] changes(String... more) {
        return ObjectArrays.concat(
                new String[] {"merge-on=Region, id", "latest-by=seq", "delete-when=op = 'D'"}, more, String.class);
    }

    private static void create(String table) {
        sql("CREATE TABLE " + table + " (region STRING, id INT, seq INT, name STRING NOT NULL)");
        sql("INSERT INTO " + table + " VALUES ('n', 1, 5, 'a'), ('n', 2, 5, 'b'), ('n', 3, 5, 'c'), ('s', 1, 5, 'd')");
    }

    @Test
    void theLatestChangeToEachKeyIsCommittedOnce() {
        create("merge_once");
        String file =
                "op,region,id,seq,name\nU,n,1,7,new\nU,n,1,6,older\nU,n,2,4,late\nD,n,3,5,\nD,n,9,1,\nI,s,2,1,e\n";
        List<String> before = rowsOf("merge_once");
        MergeCounts counts = new MergeCounts(1, 1, 1, 3);
        assertThat(load("merge_once", file, changes("dry-run")).merged()).isEqualTo(counts);
        assertThat(rowsOf("merge_once")).isEqualTo(before);

        LoadReport report = load("merge_once", file, changes("label=a", "expect-rows=6"));
        assertThat(report.rows()).isEqualTo(6);
        assertThat(report.merged()).isEqualTo(counts);
        assertThat(report.warnings()).isEmpty();
        assertThat(rowsOf("merge_once")).containsExactly("n|1|7|new", "n|2|5|b", "s|1|5|d", "s|2|1|e");

        assertThat(load("merge_once", file, changes("label=a"))).isEqualTo(report.repeated(false));
        assertThatThrownBy(() -> load("merge_once", file, "label=a", "merge-on=id", "ignore-extra"))
                .hasMessageContaining("different content");
        assertThat(sql("SELECT rows_inserted, rows_updated, rows_deleted, rows_skipped FROM system.loads"
                        + " WHERE table_name = 'merge_once'"))
                .containsExactly(List.of(1L, 1L, 1L, 3L));
    }

    @Test
    void aFieldOfDeleteWhenThatNoRowHasIsNamed() {
        create("merge_typo");
        String row = "{\"region\": \"n\", \"id\": 1, \"seq\": 9, \"name\": \"x\", \"opp\": \"D\"}\n";
        assertThatThrownBy(() -> load("merge_typo", row, changes("ignore-extra")))
                .hasMessageContainingAll("--delete-when names op,", "'opp'");
        assertThat(load("merge_typo", row.replace(", \"opp\": \"D\"", ""), changes())
                        .warnings())
                .anyMatch(warning -> warning.startsWith("--delete-when names op,"));
    }

    @Test
    void aRowThatChangesTwoStoredOnesHidesNoSkippedRow() {
        create("merge_twice");
        sql("INSERT INTO merge_twice VALUES ('n', 1, 5, 'again'), ('n', 3, 5, 'again')");
        String file = "op,region,id,seq,name\nU,n,1,7,new\nU,n,1,6,older\nU,n,2,4,late\nD,n,3,5,\nI,s,2,1,e\n";
        assertThat(load("merge_twice", file, changes()).merged()).isEqualTo(new MergeCounts(1, 2, 2, 2));
    }

    @Test
    void aRowThatDeletesNeedsOnlyItsKeyAndOrder() {
        create("merge_bad");
        LoadReport report = load(
                "merge_bad",
                "op,region,id,seq\nD,n,1,6\nD,,2,6\nD,n,2,\nU,n,3,6\n",
                changes("max-bad-rows=3", "return-rejects"));
        assertThat(report.badRowExamples())
                .containsExactly(
                        "in, line 3, column region: the value is missing, but the load merges by this column",
                        "in, line 4, column seq: the value is missing, but the load merges by this column",
                        "in, line 5: the row lacks the column name, as only one that deletes may");
        String mended = report.rejects().replace("D,,2", "D,n,2");
        assertThat(load("merge_bad", mended, changes("max-bad-rows=2")).merged())
                .isEqualTo(new MergeCounts(0, 0, 1, 0));
        assertThatThrownBy(() -> load("merge_bad", "op,region,id,seq,name\nU,n,3,6,x\nU,n,3,6,y\n", changes()))
                .hasMessageContainingAll("region", "3");
        assertThat(rowsOf("merge_bad")).containsExactly("n|3|5|c", "s|1|5|d");
    }

    @Test
    @Tag("slow")
    void rowsMoveBetweenComputedPartitions() {
        sql("CREATE TABLE merge_mapped (id INT, at TIMESTAMP NOT NULL) PARTITIONED BY (day DATE NOT NULL)"
                + " TBLPROPERTIES ('PARTITION_INTERVAL'='1 day', 'MAPPING.at'='to_date(at)')");
        load("merge_mapped", "id,at\n1,2025-03-01 10:00\n2,2025-03-01 11:00\n3,2025-03-01 12:00\n");
        LoadReport report = load(
                "merge_mapped", "id,at,op\n1,2025-03-02 10:00,U\n2,never,D\n", "merge-on=id", "delete-when=op = 'D'");
        assertThat(report.merged()).isEqualTo(new MergeCounts(0, 1, 1, 0));
        load("merge_mapped", "id,at,op\n1,2025-03-01,D\n3,2025-03-01,D\n", "merge-on=id,day", "delete-when=op = 'D'");
        assertThat(sql("SELECT id, string(day) FROM merge_mapped")).containsExactly(List.of(1, "2025-03-02"));
    }

    @Test
    @Tag("slow")
    void aNewTableAndNewColumnsLeaveOutTheFieldThatTellsWhatARowDoes() {
        LoadReport created = load("merge_new", "op,region,id,seq\nI,n,1,1\nI,n,2,1\nD,n,2,2\n", changes("create"));
        assertThat(created.warnings()).singleElement().asString().contains("no column for op");
        assertThat(created.addedColumns()).isEmpty();
        long before = versionOf("merge_new");
        LoadReport grown = load("merge_new", "op,region,id,seq,plan\nU,n,1,2,gold\n", changes("add-columns"));
        assertThat(grown.addedColumns()).containsExactly("plan STRING");
        assertThat(versionOf("merge_new")).isEqualTo(before + 1);
        assertThat(rowsOf("merge_new")).containsExactly("n|1|2|gold");
    }

    @Test
    @Tag("slow")
    void aLargeFileIsMergedByTasks() {
        create("merge_large");
        String rows = IntStream.range(0, 150_000)
                .mapToObj(id -> "%s,n,%d,6,x,%d\n".formatted(id % 3 == 0 ? "D" : "U", id, id))
                .collect(Collectors.joining());
        LoadReport report = load("merge_large", "op,region,id,seq,name,extra\n" + rows, changes("add-columns"));
        assertThat(report.rows()).isEqualTo(150_000);
        assertThat(report.merged()).isEqualTo(new MergeCounts(99_998, 2, 1, 49_999));
        assertThat(sql("SELECT count(*), count_if(extra = id) FROM merge_large"))
                .containsExactly(List.of(100_001L, 100_000L));
    }

    @Test
    void eachOptionTakesItsPrivileges() {
        create("merge_granted");
        Identity sender = new Identity("merger", false, "");
        byte[] file = "op,region,id,seq,name,plan\nU,n,1,6,x,gold\n".getBytes(UTF_8);
        for (String privilege : List.of("INSERT", "UPDATE", "DELETE", "ALTER", "SELECT (region, id)", "SELECT (seq)")) {
            assertThatThrownBy(() -> load(sender, "merge_granted", file, changes("add-columns")))
                    .hasMessageContaining(privilege.startsWith("SELECT") ? "Permission denied" : "lacks " + privilege);
            sql("GRANT " + privilege + " ON merge_granted TO merger");
        }
        assertThat(load(sender, "merge_granted", file, changes("add-columns")).merged())
                .isEqualTo(new MergeCounts(0, 1, 0, 0));

        sql("CREATE ROW FILTER south ON merge_granted FOR merger AS region = 's'");
        assertThatThrownBy(() -> load(sender, "merge_granted", file, changes("add-columns")))
                .hasMessageContaining("row filter south");
    }
}

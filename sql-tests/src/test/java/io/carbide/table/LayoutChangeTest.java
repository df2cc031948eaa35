package io.carbide.table;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.spi.Command;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import io.carbide.router.Request;
import io.carbide.router.command.SparkQuery;
import io.carbide.router.result.Reply;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableName;
import io.carbide.testing.Running;
import io.carbide.testing.TestWarehouse;
import java.util.List;
import org.junit.jupiter.api.Test;

class LayoutChangeTest {
    private static Snapshot current(String table) {
        return TestWarehouse.shared().store().tables().stream()
                .filter(each -> each.name().table().equals(table))
                .findAny()
                .orElseThrow();
    }

    @Test
    void aStatementThatHasBegunKeepsTheOldLayoutAndItsFiles() {
        sql("CREATE TABLE relaid CLUSTERED BY (a) INTO 2 BUCKETS AS SELECT id AS a, id % 7 AS b FROM range(100)");
        String query = "SELECT a, b FROM relaid WHERE a = 42";

        Command straddling = context -> {
            Snapshot pinned = TestWarehouse.shared().store().pins(context).get(new TableName("default", "relaid"));
            Running.start(
                            "ALTER TABLE relaid SET TBLPROPERTIES ('BUCKET_COLUMNS'='b', 'BUCKET_NUMBER'='5', 'SORT_COLUMNS'='b')")
                    .result();
            assertThat(current("relaid").version()).isEqualTo(pinned.version() + 1);
            assertThat(current("relaid").files()).doesNotContainAnyElementsOf(pinned.files());
            return new SparkQuery(SparkGrammar.parse(new Tokens(query), List.of())).run(context);
        };

        try (Reply reply = TestWarehouse.shared().execute(Request.of(query), straddling)) {
            assertThat(reply.rows()).toIterable().containsExactly(List.of(42L, 0L));
        }
        assertThat(sql(query)).containsExactly(List.of(42L, 0L));
    }

    @Test
    void aChangeThatIsStoppedLeavesTheTableAsItWas() {
        sql("CREATE TABLE unrelaid TBLPROPERTIES ('AUTO_ANALYZE'='false') AS SELECT id AS a FROM range(300000)");
        Snapshot before = current("unrelaid");

        Running change =
                Running.start("ALTER TABLE unrelaid SET TBLPROPERTIES ('BUCKET_COLUMNS'='a', 'BUCKET_NUMBER'='4096')");
        Running.until(() -> change.query().progress() > 0);
        change.query().cancel();

        assertThat(change.failure()).isEqualTo(ErrorCode.CANCELLED);
        assertThat(current("unrelaid")).isSameAs(before);
        assertThat(sql("SELECT count(*), count_if(a = 7) FROM unrelaid")).containsExactly(List.of(300_000L, 1L));
    }
}

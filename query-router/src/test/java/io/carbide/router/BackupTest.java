package io.carbide.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.carbide.engine.BackupFolder;
import io.carbide.engine.EngineConfig;
import io.carbide.engine.sql.Identity;
import io.carbide.engine.sql.SqlText;
import io.carbide.engine.storage.Location;
import io.carbide.governance.DataName;
import io.carbide.governance.grant.Owners;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class BackupTest {
    private static final String COUNTS = "SELECT count(*), count(DISTINCT n), coalesce(max(n), 0) FROM ";

    @Test
    void aBackupTakenUnderWritesHoldsOnePointInTime() {
        TestWarehouse.sql("CREATE DATABASE backed_up");
        for (String table : List.of("first", "second")) {
            TestWarehouse.sql("CREATE TABLE backed_up." + table
                    + " (n BIGINT) PARTITIONED BY (n) TBLPROPERTIES ('PARTITION_INTERVAL'='2')");
        }
        TestWarehouse.sql("ALTER TABLE backed_up.first ALTER COLUMN n SET DEFAULT -1");
        TestWarehouse.sql("CREATE VIEW backed_up.earlier AS SELECT * FROM backed_up.first");
        TestWarehouse.sql("GRANT IMPERSONATE ON USER ann TO backed_up");
        AtomicLong written = new AtomicLong();
        AtomicBoolean isWriting = new AtomicBoolean(true);
        // The overwrite retires every file that the backup may be about to copy.
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (long n = 1; isWriting.get(); n++) {
                TestWarehouse.sql("INSERT INTO backed_up.first VALUES (" + n + ")");
                TestWarehouse.sql("INSERT OVERWRITE backed_up.second SELECT id FROM range(1, " + (n + 1) + ")");
                written.set(n);
            }
        });
        TestWarehouse.rows(
                Request.of("CREATE VIEW backed_up.owned AS SELECT 1").withIdentity(Identity.OWNER.claiming("ann")));
        Path folder = TestWarehouse.newFolder();
        long before;
        try {
            await().atMost(Duration.ofMinutes(2)).until(() -> written.get() >= 2 || writer.isDone());
            before = written.get();
            TestWarehouse.sql(
                    "BACKUP TO " + SqlText.string(folder.resolve("backup").toString()));
        } finally {
            isWriting.set(false);
            writer.join();
        }
        TestWarehouse.sql("DROP DATABASE backed_up CASCADE");
        TestWarehouse.sql("REVOKE IMPERSONATE ON USER ann FROM backed_up");

        TestWarehouse.whileStopped(() -> {
            BackupFolder backup = new BackupFolder(Location.of(folder.resolve("backup")));
            EngineConfig config = TestWarehouse.config(folder.resolve("restored"));
            backup.restoreInto(config);
            try (Warehouse restored = Warehouse.open(config)) {
                long first = countOfWhole(restored, "backed_up.earlier");
                long second = countOfWhole(restored, "backed_up.second");
                assertThat(second).isBetween(before, written.get()).isBetween(first - 1, first);
                restored.execute(Request.of("INSERT INTO backed_up.first VALUES (" + (first + 1) + ")"))
                        .close();
                assertThat(countOfWhole(restored, "backed_up.first")).isEqualTo(first + 1);
                restored.execute(Request.of("INSERT INTO backed_up.first VALUES (DEFAULT)"))
                        .close();
                assertThat(new Owners(restored.engine().state(), user -> Optional.empty())
                                .of(DataName.ofTable("backed_up", "owned")))
                        .contains("ann");
                try (Reply lowest = restored.execute(Request.of("SELECT min(n) FROM backed_up.first"))) {
                    assertThat(lowest.rows().next()).containsExactly(-1L);
                }
                try (Reply grants = restored.execute(Request.of("SHOW GRANTS FOR backed_up"))) {
                    assertThat(grants.rows()).toIterable().anyMatch(row -> row.contains("IMPERSONATE ON USER ann"));
                }
            }
            assertThatThrownBy(() -> backup.restoreInto(config)).hasMessageContaining("A restore overwrites nothing");
        });
    }

    private static long countOfWhole(Warehouse warehouse, String table) {
        try (Reply reply = warehouse.execute(Request.of(COUNTS + table))) {
            List<Object> counts = reply.rows().next();
            assertThat(counts).as(table).containsOnly(counts.get(0));
            return (Long) counts.get(0);
        }
    }

    @Test
    void aBackupGoesToANewFolderOutsideTheServersOwn() {
        assertThatThrownBy(() -> TestWarehouse.sql(
                        "BACKUP TO " + SqlText.string(TestWarehouse.newFolder().toString())))
                .hasMessageContaining("already exists");
        Path inside = TestWarehouse.shared().engine().folder().root().resolve("backup");
        assertThatThrownBy(() -> TestWarehouse.sql("BACKUP TO " + SqlText.string(inside.toString())))
                .hasMessageContaining("must lie outside");
    }
}

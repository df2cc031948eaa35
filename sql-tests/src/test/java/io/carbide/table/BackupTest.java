package io.carbide.table;

import static io.carbide.testing.Running.until;
import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.carbide.engine.EngineConfig;
import io.carbide.engine.sql.SqlText;
import io.carbide.engine.statement.Identity;
import io.carbide.engine.statement.StatementControl;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.grant.Owners;
import io.carbide.router.Faults;
import io.carbide.router.Query;
import io.carbide.router.Request;
import io.carbide.router.Warehouse;
import io.carbide.router.result.Reply;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.Location;
import io.carbide.store.Backups;
import io.carbide.testing.Running;
import io.carbide.testing.TableFiles;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class BackupTest {
    private static final String COUNTS = "SELECT count(*), count(DISTINCT n), coalesce(max(n), 0) FROM ";

    @Test
    void aBackupTakenUnderWritesHoldsOnePointInTime() {
        sql("CREATE DATABASE backed_up");
        for (String table : List.of("first", "second")) {
            sql("CREATE TABLE backed_up." + table
                    + " (n BIGINT) PARTITIONED BY (n) TBLPROPERTIES ('PARTITION_INTERVAL'='2')");
        }
        sql("ALTER TABLE backed_up.first ALTER COLUMN n SET DEFAULT -1");
        sql("CREATE VIEW backed_up.earlier AS SELECT * FROM backed_up.first");
        sql("GRANT IMPERSONATE ON USER ann TO backed_up");
        sql("GRANT SELECT ON backed_up.first TO backed_up");
        sql("CREATE ROW FILTER one ON backed_up.first FOR backed_up AS n = 1");
        AtomicLong written = new AtomicLong();
        AtomicBoolean isWriting = new AtomicBoolean(true);
        // The overwrite retires every file that the backup may be about to copy.
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (long n = 1; isWriting.get(); n++) {
                sql("INSERT INTO backed_up.first VALUES (" + n + ")");
                sql("INSERT OVERWRITE backed_up.second SELECT id FROM range(1, " + (n + 1) + ")");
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
            sql("BACKUP TO " + SqlText.string(folder.resolve("backup").toString()));
        } finally {
            isWriting.set(false);
            writer.join();
        }
        sql("DROP DATABASE backed_up CASCADE");
        sql("REVOKE IMPERSONATE ON USER ann FROM backed_up");

        TestWarehouse.whileStopped(() -> {
            Location backup = Location.of(folder.resolve("backup"));
            EngineConfig config = TestWarehouse.config(folder.resolve("restored"));
            Backups.restore(backup, config);
            try (Warehouse restored = TestWarehouse.open(config)) {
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
                try (Reply visible = restored.execute(Request.of("SELECT n FROM backed_up.first")
                        .withIdentity(new Identity("backed_up", false, "")))) {
                    assertThat(visible.rows()).toIterable().containsExactly(List.of(1L));
                }
                try (Reply grants = restored.execute(Request.of("SHOW GRANTS FOR backed_up"))) {
                    assertThat(grants.rows()).toIterable().anyMatch(row -> row.contains("IMPERSONATE ON USER ann"));
                }
            }
            assertThatThrownBy(() -> Backups.restore(backup, config))
                    .hasMessageContaining("A restore overwrites nothing");
        });
    }

    @Test
    void aDamagedTableIsNamedAndStopsNeitherTheBackupNorItsRestore() throws IOException {
        for (String table : List.of("rotten", "sound", "binned")) {
            sql("CREATE TABLE " + table + " AS SELECT id AS n FROM range(1, 4)");
        }
        sql("DELETE FROM sound WHERE n = 3");
        sql("CHECK TABLE sound");
        sql("DROP TABLE binned");
        sql("CREATE TABLE marked AS SELECT id AS n FROM range(1, 100, 1, 1)");
        sql("DELETE FROM marked WHERE n > 97");
        Path marked = TestWarehouse.shared().engine().folder().root().relativize(TableFiles.folder("marked"));
        Files.write(
                TableFiles.under(TableFiles.folder("rotten"), ".carbonindex").get(0), new byte[0]);
        Path folder = TestWarehouse.newFolder();
        try (Reply reply = TestWarehouse.shared()
                .execute(Request.of(
                        "BACKUP TO " + SqlText.string(folder.resolve("backup").toString())))) {
            assertThat(reply.warnings())
                    .singleElement()
                    .asString()
                    .contains("default.rotten", ".carbonindex", "does not match", "Run CHECK TABLE");
        }
        sql("DROP TABLE rotten PURGE");

        TestWarehouse.whileStopped(() -> {
            EngineConfig config = TestWarehouse.config(folder.resolve("restored"));
            Backups.restore(Location.of(folder.resolve("backup")), config);
            try (Warehouse restored = TestWarehouse.open(config)) {
                assertThat(countOfWhole(restored, "marked")).isEqualTo(97);
                assertThat(TableFiles.rowsInDeltas(folder.resolve("restored").resolve(marked)))
                        .isEqualTo(2);
                assertThat(countOfWhole(restored, "sound")).isEqualTo(2);
                try (Reply check = restored.execute(
                        Request.of("SELECT version, problems FROM system.table_checks WHERE table_name = 'sound'"))) {
                    assertThat(check.rows()).toIterable().containsExactly(List.of(2L, 0L));
                }
                assertThat(countOfWhole(restored, "sound VERSION AS OF 1")).isEqualTo(3);
                assertThatThrownBy(() -> countOfWhole(restored, "rotten")).hasMessageContaining("does not match");
                restored.execute(Request.of("CHECK TABLE rotten REPAIR")).close();
                restored.execute(Request.of("UNDROP TABLE binned")).close();
                assertThat(countOfWhole(restored, "rotten") + countOfWhole(restored, "binned"))
                        .isEqualTo(6);
            }
        });
    }

    private static long countOfWhole(Warehouse warehouse, String table) {
        try (Reply reply = warehouse.execute(Request.of(COUNTS + table))) {
            List<Object> counts = reply.rows().next();
            assertThat(counts).as(table).containsOnly(counts.get(0));
            return (Long) counts.get(0);
        }
    }

    private static Running startBackup() {
        return Running.start("BACKUP TO "
                + SqlText.string(TestWarehouse.newFolder().resolve("backup").toString()));
    }

    @Test
    void aBackupBehindALongParquetInsertHoldsUpNothing() {
        sql("CREATE TABLE slow_parquet (k INT) USING parquet");
        Running insert = Running.start(
                "INSERT INTO slow_parquet SELECT length(" + Faults.call("hang", "id") + ") FROM range(1)");
        try {
            until(() -> Faults.HANGING.get() > 0);
            Running backup = startBackup();
            until(backup.query()::isWaiting);

            for (String statement : List.of(
                    "CREATE TABLE beside_backup AS SELECT 1 AS k",
                    "CREATE VIEW beside AS SELECT 1 AS k",
                    "USE default",
                    "SHOW TABLES")) {
                Running.start(statement).result();
            }
            assertThat(backup.query().state()).isEqualTo(Query.State.QUEUED);
            backup.query().cancel();
            assertThat(backup.failure()).isEqualTo(ErrorCode.CANCELLED);
        } finally {
            insert.query().cancel();
            until(() -> insert.rows().isDone() && Faults.HANGING.get() == 0);
        }
    }

    @Test
    void whileOtherFormatsAreCopiedOnlyTheirWritersWaitAndHoldNoPlace() {
        Warehouse warehouse = TestWarehouse.shared();
        sql("CREATE TABLE frozen_parquet (k INT) USING parquet");
        sql("CREATE TABLE frozen_buckets (k INT) CLUSTERED BY (k) INTO 2 BUCKETS STORED AS orc");
        sql("CREATE DATABASE frozen");
        List<Running> waiters = new ArrayList<>();
        warehouse.engine().catalogLock().withExclusiveLock(StatementControl.unmanaged(), () -> {
            Stream.of(
                            "INSERT INTO frozen_parquet VALUES (1)",
                            "INSERT INTO frozen_buckets VALUES (1)",
                            "DROP DATABASE frozen CASCADE")
                    .map(Running::start)
                    .forEach(waiters::add);
            until(() -> warehouse.queuedStatements() == waiters.size());
            assertThat(warehouse.runningStatements()).isZero();

            for (String statement : List.of(
                    "CREATE TABLE thawed AS SELECT 1 AS k",
                    "DROP TABLE thawed",
                    "USE default",
                    "DESCRIBE frozen_parquet")) {
                Running.start(statement).result();
            }
        });
        waiters.forEach(Running::result);
        assertThat(sql("SELECT k FROM frozen_parquet UNION ALL SELECT k FROM frozen_buckets"))
                .hasSize(2);
    }

    @Test
    void aBackupGoesToANewFolderOutsideTheServersOwn() {
        assertThatThrownBy(() -> sql(
                        "BACKUP TO " + SqlText.string(TestWarehouse.newFolder().toString())))
                .hasMessageContaining("already exists");
        Path inside = TestWarehouse.shared().engine().folder().root().resolve("backup");
        assertThatThrownBy(() -> sql("BACKUP TO " + SqlText.string(inside.toString())))
                .hasMessageContaining("must lie outside");
    }
}

package io.carbide.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.engine.Engine;
import io.carbide.engine.EngineConfig;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.PartitionSemantics;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.StatementControl;
import io.carbide.state.storage.Location;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import scala.Option;

/** A crash is an Error thrown at a step of the commit, after which nothing is cleaned up and the store is opened anew. */
class RecoveryTest {
    private static final class Crash extends Error {
        private static final long serialVersionUID = 1L;
    }

    @TempDir
    private static Path folder;

    @TempDir
    private static Path restored;

    private static Engine engine;

    @BeforeAll
    static void start() {
        System.setProperty("derby.system.durability", "test");
        engine = Engine.start(EngineConfig.of(folder));
    }

    @AfterAll
    static void stop() {
        engine.close();
    }

    private static TableStore crashingAt(Commit.Step step) {
        return new TableStore(engine, reached -> {
            if (reached == step) {
                throw new Crash();
            }
        });
    }

    private static TableDefinition define(String name) {
        return TableDefinition.of(new TableName("default", name), List.of(Column.of(1, "id", DataTypes.LongType)));
    }

    /** Replaces the table's rows by as many new ones, in a partition of that number. */
    private static void overwrite(Transaction transaction, int rows) {
        try (StatementContext context = new StatementContext(
                engine.newSession(noRules -> {}),
                StatementControl.unmanaged(),
                new AllowAll(),
                (name, statement) -> Optional.empty(),
                PartitionSemantics.AS_DECLARED)) {
            LogicalPlan range = context.session().range(rows).queryExecution().analyzed();
            context.perform(() -> transaction.stage(range, List.of(), context))
                    .forEach(file -> transaction.add(file, rows));
        }
        transaction.retire(transaction.base().files());
        transaction.define(transaction.definition().withAttachment("rows", rows));
        transaction.note("load", "of " + rows, "");
        transaction.commit();
    }

    private static List<Path> filesOf(TableDefinition table, String ending) throws IOException {
        try (Stream<Path> files = Files.walk(engine.folder().warehouse())) {
            return files.filter(file -> file.toString().contains(table.id())
                            && file.toString().endsWith(ending))
                    .toList();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCrashLeavesTheOldVersionOrTheNewWithNothingElse(Commit.Step step) throws IOException {
        TableDefinition table = define("changed_" + step);
        try (Transaction first = new TableStore(engine).create(table, StatementControl.unmanaged())) {
            overwrite(first, 3);
        }
        Transaction second = crashingAt(step).begin(table.name(), StatementControl.unmanaged());
        second.define(second.definition().withName(new TableName("default", "renamed_" + step)));
        assertThatThrownBy(() -> overwrite(second, 5)).isInstanceOf(Crash.class);

        boolean isCommitted = step == Commit.Step.PUBLISHED;
        int rows = isCommitted ? 5 : 3;
        TableName name = isCommitted ? second.definition().name() : table.name();
        TableStore store = new TableStore(engine);
        try (Pins pins = new Pins(store)) {
            Snapshot recovered = pins.get(name);
            assertThat(recovered.files()).extracting(DataFile::rows).containsExactly((long) rows);
            assertThat(recovered.definition().attachment("rows", Integer.class)).contains(rows);
            assertThat(store.note(recovered, "load", "of 5").isPresent()).isEqualTo(isCommitted);
            assertThat(filesOf(table, ".carbondata"))
                    .containsExactly(Path.of(recovered.files().get(0).location()));
            assertThat(filesOf(table, ".segment")).hasSize(1);
        }
        // A stock reader finds the rows only if the metastore has their partition.
        assertThat(Scala.list(engine.metastore().listPartitionNames("default", name.table(), Option.empty())))
                .contains("carbide_partition=" + rows);
        try (Transaction next = store.begin(name, StatementControl.unmanaged())) {
            overwrite(next, 7);
        }
        assertThat(new Pins(new TableStore(engine)).get(name).files())
                .extracting(DataFile::rows)
                .containsExactly(7L);
    }

    @ParameterizedTest
    @EnumSource
    void aTableCreatedDuringACrashIsWholeOrAbsent(Commit.Step step) throws IOException {
        TableDefinition table = define("created_" + step);
        assertThatThrownBy(() -> overwrite(crashingAt(step).create(table, StatementControl.unmanaged()), 3))
                .isInstanceOf(Crash.class);

        boolean isCommitted = step == Commit.Step.PUBLISHED;
        assertThat(new TableStore(engine).has(table.name())).isEqualTo(isCommitted);
        assertThat(engine.metastore().tableExists("default", table.name().table()))
                .isEqualTo(isCommitted);
        assertThat(filesOf(table, "").isEmpty()).isNotEqualTo(isCommitted);
    }

    /** The restored warehouse then serves the other tests. */
    @Test
    void aBackupWaitsForNoCommitAndRestoresEachWholeOrAbsent(@TempDir Path backups) {
        AtomicReference<Commit.Step> stop = new AtomicReference<>();
        TableStore store = new TableStore(engine, reached -> {
            if (reached == stop.get()) {
                throw new Crash();
            }
        });
        for (Commit.Step step : Commit.Step.values()) {
            TableDefinition table = define("copied_" + step);
            stop.set(null);
            try (Transaction first = store.create(table, StatementControl.unmanaged())) {
                overwrite(first, 3);
            }
            stop.set(step);
            Transaction second = store.begin(table.name(), StatementControl.unmanaged());
            second.define(second.definition().withName(new TableName("default", "moved_" + step)));
            assertThatThrownBy(() -> overwrite(second, 5)).isInstanceOf(Crash.class);
            assertThatThrownBy(() -> overwrite(store.create(define("new_" + step), StatementControl.unmanaged()), 7))
                    .isInstanceOf(Crash.class);
        }
        Location backup = Location.of(backups.resolve("backup"));
        new Backups(engine, store).backUp(backup, StatementControl.unmanaged());
        engine.close();
        Backups.restore(backup, EngineConfig.of(restored));
        engine = Engine.start(EngineConfig.of(restored));

        Map<String, Long> expected = Map.of(
                "copied_files_moved", 3L, "copied_intent_recorded", 3L, "moved_published", 5L, "new_published", 7L);
        assertThat(new TableStore(engine).tables())
                .filteredOn(table -> table.name().table().matches("(copied|moved|new)_.*"))
                .map(table ->
                        Map.entry(table.name().table(), table.files().get(0).rows()))
                .containsExactlyInAnyOrderElementsOf(expected.entrySet());
        assertThat(Scala.list(engine.metastore().listTables("default", "copied_*|moved_*|new_*")))
                .containsExactlyInAnyOrderElementsOf(expected.keySet());
        expected.forEach((table, rows) -> assertThat(
                        Scala.list(engine.metastore().listPartitionNames("default", table, Option.empty())))
                .containsExactly("carbide_partition=" + rows));
    }

    @Test
    void aTableChangedWhileTheServerWasDownIsRefusedAndNotSwept() throws IOException {
        TableDefinition table = define("tampered");
        try (Transaction first = new TableStore(engine).create(table, StatementControl.unmanaged())) {
            overwrite(first, 3);
        }
        Files.writeString(filesOf(table, "tablestatus").get(0), "[]");

        TableStore store = new TableStore(engine);
        assertThatThrownBy(() -> new Pins(store).get(table.name()))
                .hasMessageContaining("something other than Carbide");
        assertThat(filesOf(table, ".carbondata")).hasSize(1);
        store.drop(table.name(), StatementControl.unmanaged());
        assertThat(filesOf(table, "")).isEmpty();
    }
}

package io.carbide.table;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.router.Warehouse;
import io.carbide.state.database.ChangeLog;
import io.carbide.state.database.StateDatabase;
import io.carbide.store.manifest.TableNews;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableName;
import io.carbide.testing.TestWarehouse;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a read-only server reads of the manifest gives the writer's files, however many commits it has slept through. */
class TableNewsTest {
    private static final TableName NAME = new TableName("default", "followed");

    private record Known(TableNews.Position position, FileSet files) {}

    private final Warehouse warehouse = TestWarehouse.shared();
    private final StateDatabase state = warehouse.engine().state();

    @Test
    void eachEarlierPositionLeadsToThePresent() {
        List<Known> earlier = new ArrayList<>(List.of(new Known(TableNews.Position.START, FileSet.EMPTY)));
        for (String write : List.of(
                "CREATE TABLE followed TBLPROPERTIES ('AUTO_ANALYZE'='false') AS SELECT id FROM range(0, 100, 1, 1)",
                "DELETE FROM followed WHERE id = 1",
                "UPDATE followed SET id = -2 WHERE id = 2",
                "ANALYZE TABLE followed COMPUTE STATISTICS",
                "RESTORE TABLE followed TO VERSION AS OF 2",
                "DELETE FROM followed WHERE id = 3",
                "ALTER TABLE followed ADD COLUMNS (n INT)",
                "INSERT OVERWRITE followed VALUES (1, 1)",
                "RESTORE TABLE followed TO VERSION AS OF 3")) {
            sql(write);
            Snapshot present = warehouse.store().peek(NAME).orElseThrow();
            for (Known known : earlier) {
                TableNews news = read(present, known.position());
                assertThat(news.position().version()).isEqualTo(present.version());
                assertThat(describe(news.applyTo(known.files())))
                        .as("from %s, after %s", known.position(), write)
                        .isEqualTo(describe(present.files()));
            }
            TableNews.Position reached = new TableNews.Position(present.version(), countChange());
            assertThat(read(present, reached).revised()).isEmpty();
            earlier.add(new Known(reached, present.files()));
        }
    }

    /** An embedded database has no followers, and so counts nothing by itself. */
    private long countChange() {
        state.write(handle -> handle.execute("UPDATE change_count SET number = number + 1"));
        return state.read(handle ->
                handle.select("SELECT " + ChangeLog.COUNT).mapTo(Long.class).one());
    }

    private TableNews read(Snapshot table, TableNews.Position from) {
        return state.read(handle -> TableNews.read(
                        handle,
                        warehouse.engine().warehouse(),
                        table.definition().id(),
                        from))
                .orElseThrow();
    }

    private static List<List<Object>> describe(FileSet files) {
        return files.stream()
                .map(file -> List.<Object>of(file.name(), file.segment(), file.sides(), file.marks()))
                .toList();
    }
}

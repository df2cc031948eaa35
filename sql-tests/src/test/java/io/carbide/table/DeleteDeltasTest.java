package io.carbide.table;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.carbide.store.export.DeltaSweep;
import io.carbide.store.table.DataFile;
import io.carbide.testing.Running;
import io.carbide.testing.TableFiles;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

/** The life of the files that show marks to stock readers. {@code StockCarbonTest} has such a reader. */
class DeleteDeltasTest {
    private static Path create(String table) {
        sql("CREATE TABLE " + table
                + " TBLPROPERTIES ('SORT_COLUMNS'='n') AS SELECT id AS n FROM range(0, 3000, 1, 1)");
        return TableFiles.folder(table);
    }

    private static List<Path> deltasIn(Path folder) {
        return TableFiles.under(folder, ".deletedelta").stream().sorted().toList();
    }

    private static List<Path> statusesIn(Path folder) {
        return TableFiles.under(folder, "").stream()
                .filter(file -> file.getFileName().toString().startsWith("tableupdatestatus-"))
                .sorted()
                .toList();
    }

    /** As a sweep does once a day has passed. */
    private static void sweepWithoutGrace(String table) throws IOException {
        DataFile file = TableFiles.snapshot(table).files().get(0);
        Path folder = TableFiles.folder(table);
        long last = Long.parseLong(StringUtils.substringAfterLast(
                Iterables.getLast(statusesIn(folder)).toString(), "-"));
        Running.until(() -> System.currentTimeMillis() > last);
        DeltaSweep sweep = new DeltaSweep(file.folder());
        sweep.takeDeltasFrom(file.path().parent().list(), List.of(file));
        sweep.deleteReplaced(Duration.ZERO);
    }

    @Test
    void aSmallChangeWritesASmallDeltaAndThoseReplacedWaitForTheirReaders() throws IOException {
        Path folder = create("delta_chain");
        sql("DELETE FROM delta_chain WHERE n % 5 = 4");
        long large = Files.size(deltasIn(folder).get(0));
        for (int n = 0; n < 8; n++) {
            sql("DELETE FROM delta_chain WHERE n = " + 300 * n);
            assertThat(TableFiles.rowsInDeltas(folder)).isEqualTo(601 + n);
            assertThat(Files.size(Iterables.getLast(deltasIn(folder)))).isLessThan(large / 5);
        }

        // A write that fails sweeps its table.
        assertThatThrownBy(
                        () -> sql(
                                "INSERT INTO delta_chain SELECT IF(id < 99999, id, raise_error('late')) FROM range(0, 100000, 1, 2)"))
                .hasMessageContaining("late");
        assertThat(deltasIn(folder)).hasSize(9);
        assertThat(statusesIn(folder)).hasSize(9);

        sweepWithoutGrace("delta_chain");
        assertThat(deltasIn(folder)).hasSizeBetween(2, 4);
        assertThat(statusesIn(folder)).hasSize(1);
        assertThat(TableFiles.rowsInDeltas(folder)).isEqualTo(608);
        assertThat(sql("CHECK TABLE delta_chain")).isEmpty();

        sql("PURGE TABLE delta_chain");
        assertThat(deltasIn(folder)).isEmpty();
        assertThat(sql("CHECK TABLE delta_chain")).isEmpty();
    }

    @Test
    void damageIsFoundAndRepaired() throws IOException {
        Path folder = create("delta_damage");
        sql("DELETE FROM delta_damage WHERE n IN (7, 2047, 2048)");

        Files.delete(Iterables.getLast(deltasIn(folder)));
        assertRepaired(folder, ".deletedelta", "is missing");
        Path delta = Iterables.getLast(deltasIn(folder));
        Files.writeString(delta, Files.readString(delta).replace("[7]", "[8]"));
        assertRepaired(folder, ".deletedelta", "is not as it was written");
        Files.delete(Iterables.getLast(statusesIn(folder)));
        assertRepaired(folder, "tableupdatestatus", "is missing");
        Files.writeString(Iterables.getLast(statusesIn(folder)), "[]");
        assertRepaired(folder, "tableupdatestatus", "is not as it was written");

        // Nothing is left of the file, so its delta cannot be made again.
        for (Path file : TableFiles.under(deltasIn(folder).get(0).getParent(), "")) {
            Files.delete(file);
        }
        TestWarehouse.shared()
                .store()
                .cache()
                .forget(TableFiles.snapshot("delta_damage").files());
        assertThat(sql("CHECK TABLE delta_damage REPAIR")).anyMatch(finding -> finding.contains(2997L));
        assertThat(sql("CHECK TABLE delta_damage")).isEmpty();
        sql("DROP TABLE delta_damage PURGE");
    }

    private static void assertRepaired(Path folder, String file, String problem) {
        assertThat(sql("CHECK TABLE delta_damage")).singleElement().asString().contains(file, "export", problem);
        sql("CHECK TABLE delta_damage REPAIR");
        assertThat(sql("CHECK TABLE delta_damage")).isEmpty();
        assertThat(TableFiles.rowsInDeltas(folder)).isEqualTo(3);
    }
}

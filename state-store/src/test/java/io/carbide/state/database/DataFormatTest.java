package io.carbide.state.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.state.DataFolder;
import io.carbide.state.DataFormat;
import io.carbide.state.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFormatTest {
    @TempDir
    Path folder;

    @Test
    void anOlderFolderIsMarkedAndANewerOneIsLeftAlone() throws IOException {
        Path format = Files.writeString(folder.resolve("format"), "1\r\n");
        DataFolder.lock(folder).close();
        assertThat(format).hasContent(String.valueOf(DataFormat.CURRENT));

        Files.writeString(format, "9000");
        assertThatThrownBy(() -> DataFolder.lock(folder)).hasMessageContaining("has format 9000, from a newer release");
        assertThat(format).hasContent("9000");
    }

    @Test
    void aStateDatabaseOfANewerReleaseIsRefused() {
        try (StateDatabase state = new StateDatabase(folder)) {
            assertThat(state.format()).isEqualTo(DataFormat.CURRENT);
            state.write(handle -> handle.execute(
                    "UPDATE \"flyway_schema_history\" SET \"version\" = '9000' WHERE \"version\" = ?",
                    String.valueOf(DataFormat.CURRENT)));
            assertThatThrownBy(() -> state.migrateTo(DataFormat.CURRENT))
                    .hasMessageContaining("The state database has format 9000");
        }
    }

    @Test
    void filesAndStateAreUsedOnlyTogether() throws IOException {
        Location files = Location.of(folder.resolve("files"));
        try (StateDatabase state = new StateDatabase(folder.resolve("state"));
                StateDatabase other = new StateDatabase(folder.resolve("other"))) {
            new WarehouseId(files, state).claim();
            new WarehouseId(files, state).claim();
            assertThatThrownBy(new WarehouseId(files, other)::claim)
                    .hasMessageContaining("belongs to another state database");
            assertThatThrownBy(new WarehouseId(Location.of(folder.resolve("unmounted")), state)::claim)
                    .hasMessageContaining("belongs to a warehouse that is not at");
        }
    }
}

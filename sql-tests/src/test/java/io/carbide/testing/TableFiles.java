package io.carbide.testing;

import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.carbondata.core.mutate.SegmentUpdateDetails;
import org.apache.carbondata.core.reader.CarbonDeleteFilesDataReader;
import org.apache.carbondata.core.statusmanager.SegmentStatusManager;
import org.apache.carbondata.core.statusmanager.SegmentUpdateStatusManager;

/** Looks at a table's files from outside. */
public final class TableFiles {
    private TableFiles() {}

    public static Snapshot snapshot(String table) {
        return TestWarehouse.shared().store().tables().stream()
                .filter(each -> each.name().equals(new TableName("default", table)))
                .findAny()
                .orElseThrow();
    }

    public static Path folder(String table) {
        return TestWarehouse.shared()
                .engine()
                .folder()
                .warehouse()
                .resolve("default.tables")
                .resolve(table + "-" + snapshot(table).definition().id());
    }

    /** The files under a folder whose names end so. */
    public static List<Path> under(Path folder, String ending) {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile)
                    .filter(file -> file.toString().endsWith(ending))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static long markedRows(String table) {
        return snapshot(table).files().stream()
                .mapToLong(file -> file.marks().count())
                .sum();
    }

    /** How many rows CarbonData's own readers find in the delete deltas that the status in a table's folder leads to. */
    public static long rowsInDeltas(Path folder) {
        String named =
                SegmentStatusManager.readLoadMetadata(folder.resolve("Metadata").toString())[0]
                        .getUpdateStatusFileName();
        List<Path> present = under(folder, ".deletedelta");
        long rows = 0;
        for (SegmentUpdateDetails block : SegmentUpdateStatusManager.readLoadMetadata(named, folder.toString())) {
            String[] deltas = present.stream()
                    .filter(file -> block.getDeltaFileStamps().stream()
                            .anyMatch(time -> file.endsWith(block.getBlockName() + "-" + time + ".deletedelta")))
                    .map(Path::toString)
                    .toArray(String[]::new);
            rows += new CarbonDeleteFilesDataReader()
                    .getDeletedRowsDataVo(deltas).values().stream()
                            .mapToLong(page -> page.getBitSet().cardinality())
                            .sum();
        }
        return rows;
    }
}

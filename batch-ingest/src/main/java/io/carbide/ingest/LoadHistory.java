package io.carbide.ingest;

import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.SystemTable;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.Viewer;
import io.carbide.store.Pins;
import io.carbide.store.TableStore;
import io.carbide.store.manifest.Note;
import io.carbide.store.snapshot.Snapshot;
import java.util.List;
import java.util.Objects;

/** {@code system.loads}: the committed loads of every table. */
public record LoadHistory(TableStore store) {
    public List<SystemTable> systemTables() {
        return List.of(SystemTable.quotingTables("loads", this::list));
    }

    /** What PURGE does to the loads of the table with this id. Their labels and counts stay. */
    public void eraseValuesOf(String tableId) {
        LoadRecord.eraseValues(store, tableId);
    }

    private Result list(Viewer viewer, StatementContext context) {
        Pins pins = store.pins(context);
        Result.Builder table = Result.table(
                """
                id STRING, database_name STRING, table_name STRING, label STRING, committed_at TIMESTAMP, rows BIGINT,
                bad_rows BIGINT, rows_removed BIGINT, partitions INT, files INT, bytes BIGINT, elapsed_ms BIGINT, file_names STRING,
                rows_inserted BIGINT, rows_updated BIGINT, rows_deleted BIGINT, rows_skipped BIGINT""");
        for (Snapshot snapshot : store.tables()) {
            if (!viewer.isAdministrator()
                    && !viewer.readsTable(
                            snapshot.name().database(), snapshot.name().table())) {
                continue;
            }
            for (Note note : LoadRecord.notes(store, snapshot)) {
                pins.listsRecordsOf(snapshot);
                LoadRecord load = LoadRecord.read(note);
                LoadReport report = load.report();
                MergeCounts counts =
                        Objects.requireNonNullElse(report.merged(), new MergeCounts(report.rows(), 0, 0, 0));
                table.row(
                        report.id(),
                        snapshot.name().database(),
                        snapshot.name().table(),
                        report.label(),
                        note.committedAt(),
                        report.rows(),
                        report.badRows(),
                        report.rowsRemoved(),
                        report.partitions(),
                        report.files(),
                        report.bytes(),
                        report.elapsedMs(),
                        String.join(", ", load.fileNames()),
                        counts.inserted(),
                        counts.updated(),
                        counts.deleted(),
                        counts.skipped());
            }
        }
        return table.build();
    }
}

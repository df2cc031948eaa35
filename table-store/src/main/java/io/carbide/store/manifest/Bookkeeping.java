package io.carbide.store.manifest;

import io.carbide.state.Json;
import io.carbide.state.database.ChangeLog;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.database.Subject;
import io.carbide.store.table.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tells the manifest of work that followed a commit. A crash may lose any of this, and the work is then done again. */
public record Bookkeeping(StateDatabase state) {
    /** @param name absent if the metastore has no entry for the table */
    public void exported(String table, Optional<TableName> name, long version) {
        Optional<String> entry = name.map(Json::write);
        state.writeLazily(handle -> {
            Optional<String> before = handle.select("SELECT exported_name FROM stored_table WHERE id = ?", table)
                    .mapTo(String.class)
                    .findOne();
            handle.createUpdate(
                            "UPDATE stored_table SET exported_name = :name, exported_version = :version WHERE id = :id")
                    .bind("name", entry.orElse(null))
                    .bind("version", version)
                    .bind("id", table)
                    .execute();
            if (!before.equals(entry)) {
                state.readOnlyServers().tell(handle, Subject.ENTRIES);
            }
        });
    }

    /** Has every table exported anew at the next start. */
    public void forgetExports() {
        state.writeLazily(handle -> handle.execute("UPDATE stored_table SET exported_version = 0"));
    }

    /** Forgets all that only the versions before this one held. Their files have been deleted. */
    public void forgetBefore(String table, long version) {
        state.writeLazily(handle -> {
            MarkRows.forgetBefore(handle, table, version);
            for (String rows : List.of("manifest_file", "manifest_note")) {
                handle.execute(
                        "DELETE FROM " + rows + " WHERE table_id = ? AND removed > 0 AND removed <= ?", table, version);
            }
            handle.execute(
                    "DELETE FROM manifest_definition WHERE table_id = ? AND version < ?",
                    table,
                    Records.versionOfDefinition(handle, table, version));
        });
    }

    /** Joins the marks of the versions up to the oldest that can be read, so that a start has few rows to read. */
    public void foldMarks(String table, long oldest) {
        state.writeLazily(handle -> MarkRows.fold(handle, table, oldest));
    }

    public void forgetNotesUpTo(String table, Instant time) {
        state.writeLazily(handle -> handle.execute(
                "DELETE FROM manifest_note WHERE table_id = ? AND committed_at <= ? AND NOT stands",
                table,
                time.toEpochMilli()));
    }

    /** Its folder has been deleted. */
    public void forgetTable(String table) {
        state.writeLazily(handle -> {
            for (String rows : List.of(
                    "manifest_file", "manifest_marks", "manifest_note", "manifest_definition", "manifest_version")) {
                handle.execute("DELETE FROM " + rows + " WHERE table_id = ?", table);
            }
            handle.execute("DELETE FROM stored_table WHERE id = ?", table);
            ChangeLog.forgetTable(handle, table);
            state.readOnlyServers().tell(handle, Subject.ENTRIES);
        });
    }

    /** The versions that added a file which a restore has since added again. */
    public Set<Long> formerSegments(String table) {
        return state.read(handle -> handle.select(
                        "SELECT DISTINCT f.added FROM manifest_file f WHERE f.table_id = ? AND f.removed IS NOT NULL AND EXISTS"
                                + " (SELECT 1 FROM manifest_file l WHERE l.table_id = f.table_id AND l.file_name = f.file_name AND l.added > f.added)",
                        table)
                .mapTo(Long.class)
                .set());
    }
}

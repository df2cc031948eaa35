package io.carbide.store.manifest;

import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableFolder;
import io.carbide.store.table.TableName;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** What one commit to the manifest does. */
public sealed interface Change {
    /** The table's id. */
    String table();

    /**
     * Announces a folder and a name in the metastore before either is made, so that neither is left behind by a crash.
     * The table exists only from its first version on.
     */
    record Prepare(String table, TableFolder folder, TableName name) implements Change {}

    /**
     * The version after the table's last.
     *
     * @param definition absent if it stays as it is
     * @param added each with the version from which on the table has it
     * @param amended files that stay, with other side files or checksums
     * @param marked files that stay, each with the marks that this version adds to its others
     * @param notesAsOf present to put the notes back to those of an earlier version; 0 for none
     */
    record NewVersion(
            String table,
            Version version,
            Optional<TableDefinition> definition,
            List<DataFile> added,
            Collection<DataFile> retired,
            List<DataFile> amended,
            List<DataFile> marked,
            List<Note> notes,
            OptionalLong notesAsOf)
            implements Change {}

    /** Gives files other side files or checksums, in all versions. */
    record Amend(String table, List<DataFile> files) implements Change {}

    /** Takes a table away, and keeps all of it. */
    record Drop(String table, Instant at, String user) implements Change {}

    /** Brings a dropped table back. */
    record Undrop(String table) implements Change {}

    /** Takes a table away for good, after which its folder may be deleted. */
    record Erase(String table) implements Change {}

    /** Gives up the versions before one, after which the files that only they hold may be deleted. */
    record Expire(String table, long oldestKept) implements Change {}
}

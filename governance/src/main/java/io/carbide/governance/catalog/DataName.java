package io.carbide.governance.catalog;

import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.TableName;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.SparkSession;

/**
 * A database, a table or view in it, or one of its columns. The parts that do not apply are empty. A name
 * with no database is that of files, or of a folder.
 */
public record DataName(String database, String table, String column) {
    /** No database can have a space in its name. */
    private static final String DROPPED = "dropped tables";

    private static final String STORED = "stored tables";

    /** Names are compared as the metastore compares them. */
    public DataName {
        database = database.trim().toLowerCase(Locale.ROOT);
        table = database.isEmpty() ? table : table.trim().toLowerCase(Locale.ROOT);
        column = column.toLowerCase(Locale.ROOT);
    }

    public static DataName ofDatabase(String database) {
        return new DataName(database, "", "");
    }

    public static DataName ofTable(String database, String table) {
        return new DataName(database, table, "");
    }

    public static DataName ofFolder(String folder) {
        return ofTable("", folder);
    }

    /** The name under which the grants and the owner of a dropped table wait for it to be brought back. */
    public static DataName ofDropped(String tableId) {
        return ofTable(DROPPED, tableId);
    }

    /** The name under which a stored table has its row filters and masks, whatever it is called and whether it is dropped or not. */
    public static DataName ofStored(String tableId) {
        return ofTable(STORED, tableId);
    }

    public boolean isStored() {
        return database.equals(STORED);
    }

    public boolean isDropped() {
        return database.equals(DROPPED);
    }

    /** Completes a table's name, as a statement wrote it, with the session's current database. */
    public static DataName resolve(List<String> written, SparkSession session) {
        TableName name = TableName.of(written, session);
        if (name.database().isBlank() || name.table().isBlank()) {
            throw ErrorCode.TABLE_NOT_FOUND.error("A name cannot be empty");
        }
        return ofTable(name.database(), name.table());
    }

    public DataName withColumn(String name) {
        return new DataName(database, table, name);
    }

    public DataName wholeTable() {
        return withColumn("");
    }

    public boolean isFiles() {
        return database.isEmpty();
    }

    /** Whether the other is this, or a part of it. */
    public boolean contains(DataName other) {
        if (isFiles() && other.isFiles() && !table.isEmpty()) {
            return (other.table + "/").startsWith(StringUtils.appendIfMissing(table, "/"));
        }
        return database.equals(other.database)
                && (table.isEmpty()
                        || (table.equals(other.table) && (column.isEmpty() || column.equals(other.column))));
    }

    @Override
    public String toString() {
        return Stream.of(database, table, column)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("."));
    }
}

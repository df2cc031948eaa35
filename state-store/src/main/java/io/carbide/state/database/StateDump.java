package io.carbide.state.database;

import com.google.common.base.Preconditions;
import com.google.common.collect.Lists;
import io.carbide.state.Json;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.transaction.TransactionIsolationLevel;
import org.jspecify.annotations.Nullable;

/** The state database as a line of JSON for each row, with tables before those that refer to them. */
public final class StateDump {
    /** These describe the server, and a restored one has its own. */
    private static final Set<String> LEFT_OUT = Set.of(
            "flyway_schema_history",
            Lease.TABLE,
            Receipts.TABLE,
            WarehouseId.TABLE,
            ChangeLog.TABLE,
            ReaderLease.TABLE,
            ReaderLease.HOLDS);

    /** Values are text, which both kinds of database convert to the column's type. */
    private record Row(String table, Map<String, @Nullable String> values) {}

    private StateDump() {}

    /** @param alsoRead is given the transaction, which sees the same moment as the dump */
    public static void write(StateDatabase state, Consumer<Handle> alsoRead, BufferedWriter out) {
        state.read(handle -> handle.inTransaction(TransactionIsolationLevel.SERIALIZABLE, snapshot -> {
            // Both kinds of database fix what a transaction sees, in all tables, at its first query.
            alsoRead.accept(snapshot);
            for (String table : tablesOf(snapshot)) {
                snapshot.select("SELECT * FROM " + table)
                        .setFetchSize(100)
                        .map((row, context) -> rowOf(table, row))
                        .useStream(rows -> rows.forEach(row -> writeLine(row, out)));
            }
            return out;
        }));
    }

    private static void writeLine(Row row, BufferedWriter out) {
        try {
            out.append(Json.write(row)).append('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Row rowOf(String table, ResultSet row) throws SQLException {
        ResultSetMetaData columns = row.getMetaData();
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            values.put(columns.getColumnName(i).toLowerCase(Locale.ROOT), row.getString(i));
        }
        return new Row(table, values);
    }

    public static void read(BufferedReader in, StateDatabase state) {
        state.write(handle -> {
            List<String> tables = tablesOf(handle);
            // A migration may have put rows in.
            Lists.reverse(tables).forEach(table -> handle.execute("DELETE FROM " + table));
            in.lines().map(line -> Json.read(line, Row.class)).forEach(row -> {
                Preconditions.checkArgument(
                        tables.contains(row.table())
                                && row.values().keySet().stream().allMatch(name -> name.matches("\\w+")),
                        "The backup has a row for an unknown table or column of %s",
                        row.table());
                org.jdbi.v3.core.statement.Update insert = handle.createUpdate("INSERT INTO %s (%s) VALUES (%s)"
                        .formatted(
                                row.table(),
                                String.join(", ", row.values().keySet()),
                                StringUtils.repeat("?", ", ", row.values().size())));
                int position = 0;
                for (String value : row.values().values()) {
                    // Untyped, so that PostgreSQL converts it as H2 does.
                    insert.bind(
                            position++,
                            (at, statement, context) ->
                                    statement.setObject(at, value, state.isEmbedded() ? Types.VARCHAR : Types.OTHER));
                }
                insert.execute();
            });
        });
    }

    private static List<String> tablesOf(Handle handle) {
        try {
            DatabaseMetaData database = handle.getConnection().getMetaData();
            String schema = handle.getConnection().getSchema();
            Set<String> ordered = new LinkedHashSet<>();
            for (String table : namesIn(
                    database.getTables(null, schema, "%", new String[] {"TABLE", "BASE TABLE"}), "TABLE_NAME")) {
                addAfterItsParents(table, database, schema, ordered);
            }
            return ordered.stream()
                    .map(name -> name.toLowerCase(Locale.ROOT))
                    .filter(name -> !LEFT_OUT.contains(name))
                    .toList();
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot list the tables of the state database", e);
        }
    }

    private static void addAfterItsParents(String table, DatabaseMetaData database, String schema, Set<String> ordered)
            throws SQLException {
        for (String parent : namesIn(database.getImportedKeys(null, schema, table), "PKTABLE_NAME")) {
            addAfterItsParents(parent, database, schema, ordered);
        }
        ordered.add(table);
    }

    private static List<String> namesIn(ResultSet rows, String column) throws SQLException {
        try (rows) {
            List<String> names = new ArrayList<>();
            while (rows.next()) {
                names.add(rows.getString(column));
            }
            return names;
        }
    }
}

package io.carbide.governance.catalog;

import io.carbide.engine.Engine;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.Privilege;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.TableStore;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableName;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The tables and views that exist, stored by Carbide or not. */
public record KnownTables(Engine engine, TableStore store) {
    /** The names of a table's columns in order, by an id that a stored table's column keeps when renamed. */
    public Optional<Map<String, String>> columnsOf(DataName table) {
        Map<String, String> columns = new LinkedHashMap<>();
        TableName name = new TableName(table.database(), table.table());
        Optional<Snapshot> stored = store.peek(name);
        if (stored.isPresent()) {
            stored.get()
                    .definition()
                    .columns()
                    .forEach(column -> columns.put(
                            String.valueOf(column.id()), column.name().toLowerCase(Locale.ROOT)));
        } else if (exists(table)) {
            for (String column : engine.metastore()
                    .getTable(table.database(), table.table())
                    .schema()
                    .fieldNames()) {
                columns.put(column.toLowerCase(Locale.ROOT), column.toLowerCase(Locale.ROOT));
            }
        } else {
            return Optional.empty();
        }
        return Optional.of(columns);
    }

    /** The ids of the stored tables that have a name or are in a database. */
    public Map<DataName, String> storedIdsOf(DataName name) {
        Map<DataName, String> ids = new HashMap<>();
        store.tables()
                .forEach(table -> ids.put(
                        DataName.ofTable(table.name().database(), table.name().table()),
                        table.definition().id()));
        ids.keySet().removeIf(table -> !name.contains(table));
        return ids;
    }

    public List<DataName> tablesIn(DataName database) {
        return exists(database)
                ? Scala.list(engine.metastore().listTables(database.database())).stream()
                        .map(table -> DataName.ofTable(database.database(), table))
                        .toList()
                : List.of();
    }

    /** No statement on tables and views may act on a summary, or take its name. */
    public void refuseSummary(DataName table, Privilege needed) {
        TableName name = new TableName(table.database(), table.table());
        if (store.peek(name).isEmpty() && store.summarizedBy(name).isPresent()) {
            throw needed == Privilege.CREATE
                    ? ErrorCode.ALREADY_EXISTS.error("The materialized view %s already exists", name)
                    : TableStore.isSummary(name);
        }
    }

    public boolean exists(DataName name) {
        return name.table().isEmpty()
                ? engine.metastore().databaseExists(name.database())
                : store.isTaken(new TableName(name.database(), name.table()));
    }
}

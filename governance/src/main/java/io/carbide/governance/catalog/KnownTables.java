package io.carbide.governance.catalog;

import com.google.common.base.Suppliers;
import io.carbide.engine.Engine;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.Privilege;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.TableStore;
import io.carbide.store.table.TableName;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The tables and views that exist, stored by Carbide or not. */
public record KnownTables(Engine engine, TableStore store) {
    /** The names of a table's columns in order, by an id that a stored table's column keeps when renamed. */
    public Optional<Map<String, String>> columnsOf(DataName table) {
        Map<String, String> columns = new LinkedHashMap<>();
        find(table).columns().get().forEach(column -> columns.put(column.id(), column.name()));
        return columns.isEmpty() ? Optional.empty() : Optional.of(columns);
    }

    /** What does not exist has no columns. */
    public KnownTable find(DataName name) {
        return store.peek(new TableName(name.database(), name.table()))
                .map(stored -> KnownTable.of(name, stored.definition()))
                .orElseGet(() -> new KnownTable(name, name, Suppliers.memoize(() -> fieldsInMetastore(name))));
    }

    private List<KnownTable.Field> fieldsInMetastore(DataName name) {
        return engine.metastore().tableExists(name.database(), name.table())
                ? KnownTable.fieldsOf(engine.metastore()
                        .getTable(name.database(), name.table())
                        .schema())
                : List.of();
    }

    /** The table or view with this {@linkplain KnownTable#key key}, unless it is dropped. */
    public Optional<KnownTable> withKey(DataName key) {
        if (!key.isStored()) {
            return exists(key) ? Optional.of(find(key)) : Optional.empty();
        }
        return store.tables().stream()
                .map(stored -> KnownTable.of(
                        DataName.ofTable(stored.name().database(), stored.name().table()), stored.definition()))
                .filter(table -> table.key().equals(key))
                .findAny();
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

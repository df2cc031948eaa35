package io.carbide.governance.access;

import io.carbide.engine.statement.Identity;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.Viewer;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.catalog.KnownTable;
import io.carbide.governance.catalog.KnownTables;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;

/** One user's rights, put to the questions that listings and statements ask. A refusal names nothing that is hidden. */
public final class Access implements Viewer {
    /** The cause of a refusal, which tells the audit what the user is not told. */
    static final class Lack extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private Lack(String what) {
            super(what, null, false, false);
        }
    }

    private final Identity identity;
    private final Rights rights;
    private final KnownTables tables;
    private final Map<DataName, Boolean> readable = new ConcurrentHashMap<>();

    /** Spares asking Ranger about each column again for what a viewer is shown. Rows are restricted by a fresh answer. */
    private final Map<DataName, List<Restriction>> lastFound = new ConcurrentHashMap<>();

    public Access(Identity identity, Rights rights, KnownTables tables) {
        this.identity = identity;
        this.rights = rights;
        this.tables = tables;
    }

    @Override
    public Identity identity() {
        return identity;
    }

    /** Every client starts in the default database. */
    @Override
    public boolean seesDatabase(String database) {
        return database.equalsIgnoreCase(SessionCatalog.DEFAULT_DATABASE())
                || rights.reveal(DataName.ofDatabase(database));
    }

    @Override
    public boolean seesTable(String database, String table) {
        return rights.reveal(DataName.ofTable(database, table));
    }

    @Override
    public boolean seesColumn(String database, String table, String column) {
        return rights.reveal(new DataName(database, table, column));
    }

    @Override
    public boolean readsTable(String database, String table) {
        return readsAllColumns(database, table)
                && knownRestrictionsOn(database, table).isEmpty();
    }

    @Override
    public boolean isFiltered(String database, String table) {
        return !knownRestrictionsOn(database, table).stream().allMatch(Restriction::isMask);
    }

    public boolean mayBeRestricted() {
        return rights.mayRestrict();
    }

    public List<Restriction> restrictionsOn(KnownTable table) {
        List<Restriction> found = rights.restrictionsOn(table);
        lastFound.put(table.name(), found);
        return found;
    }

    private List<Restriction> knownRestrictionsOn(String database, String table) {
        DataName name = DataName.ofTable(database, table);
        return Objects.requireNonNullElseGet(lastFound.get(name), () -> restrictionsOn(name));
    }

    public List<Restriction> restrictionsOn(DataName table) {
        return mayBeRestricted() ? restrictionsOn(tables.find(table)) : List.of();
    }

    /** For what would reach or tell of a table's rows other than through its row filters and masks. */
    public void requireUnrestricted(DataName table) {
        requireNone(table, restriction -> true);
    }

    /** An update stores a row anew, and would put the masked values in place of the true ones. */
    public void requireUnmasked(DataName table) {
        requireNone(table, Restriction::isMask);
    }

    private void requireNone(DataName table, Predicate<Restriction> bars) {
        restrictionsOn(table).stream().filter(bars).findFirst().ifPresent(restriction -> {
            throw denied(
                    "this takes all of %s, which %s sees only through the %s"
                            .formatted(table, identity.user(), restriction),
                    "%s without the %s".formatted(table, restriction));
        });
    }

    public boolean readsAllColumns(String database, String table) {
        return isAdministrator()
                || (seesTable(database, table)
                        && readable.computeIfAbsent(DataName.ofTable(database, table), name -> tables.columnsOf(name)
                                .map(columns ->
                                        columns.values().stream().allMatch(column -> reads(name.withColumn(column))))
                                .orElseGet(() -> reads(name))));
    }

    public boolean reads(DataName name) {
        return rights.allow(Privilege.SELECT, name);
    }

    /** Whether the user may bring a dropped table back, or erase it. */
    public boolean mayUndrop(DataName table, DataName shelf, String dropper) {
        boolean isDropper = identity.user().equals(dropper);
        // A policy for all databases would match the shelf, whatever is denied on the table. So it serves only the
        // owner.
        boolean heldDrop = rights.allow(Privilege.DROP, shelf)
                && (!rights.coverDatabases() || (isDropper && rights.allow(Privilege.CREATE, table)));
        // A right on the name alone may have been given for a database that has been made anew since.
        return (isAdministrator() || heldDrop || (isDropper && rights.allow(Privilege.DROP, table)))
                && rights.restrictionsOn(new KnownTable(table, DataName.ofStored(shelf.table()), List::of))
                        .isEmpty();
    }

    public void requireAdministrator() {
        if (!isAdministrator()) {
            throw denied("only an administrator may do this", "administrator");
        }
    }

    public void requireDatabase(String database) {
        if (!seesDatabase(database)) {
            throw denied(
                    "%s has no privilege in the database %s".formatted(identity.user(), database),
                    "any privilege in " + database);
        }
    }

    public void requireVisible(DataName table) {
        if (!rights.reveal(table)) {
            throw denied(
                    "%s has no privilege on %s, or it does not exist".formatted(identity.user(), table),
                    "any privilege on " + table);
        }
    }

    public void require(Privilege privilege, DataName table) {
        boolean isSelect = privilege == Privilege.SELECT;
        if (isSelect ? !readsAllColumns(table.database(), table.table()) : !rights.allow(privilege, table)) {
            throw denied(
                    "%s lacks %s on %s%s"
                            .formatted(identity.user(), privilege, isSelect ? "all columns of " : "", table),
                    privilege + " on " + table);
        }
    }

    public void requireOnDatabase(Privilege privilege, DataName database) {
        if (rights.coverDatabases()) {
            require(privilege, database);
        } else {
            requireAdministrator();
        }
    }

    public void requireDropOfTablesIn(DataName database) {
        if (!isAdministrator()) {
            tables.tablesIn(database).forEach(table -> {
                requirePart(Privilege.DROP, table, "all tables of " + database);
                requireUnrestricted(table);
            });
        }
    }

    /** @param written what the refusal names, so that it does not tell where a symbolic link leads */
    public void requireExport(DataName folder, String written) {
        requirePart(Privilege.EXPORT, folder, "the folder " + written);
    }

    public void requireUpdate(DataName column) {
        requirePart(Privilege.UPDATE, column, column.wholeTable().toString());
    }

    /** @param whole what the refusal names in place of the part, which may be hidden */
    private void requirePart(Privilege privilege, DataName part, String whole) {
        if (!rights.allow(privilege, part)) {
            throw denied("%s lacks %s on %s".formatted(identity.user(), privilege, whole), privilege + " on " + part);
        }
    }

    /** @param all the table's columns, of which the refusal lists those that can be read */
    public void requireColumn(DataName column, Collection<String> all) {
        if (!reads(column)) {
            List<String> allowed =
                    all.stream().filter(name -> reads(column.withColumn(name))).toList();
            throw denied(
                    allowed.isEmpty()
                            ? "%s lacks SELECT on %s".formatted(identity.user(), column.wholeTable())
                            : "%s may read only these columns of %s: %s"
                                    .formatted(identity.user(), column.wholeTable(), String.join(", ", allowed)),
                    "SELECT on " + column);
        }
    }

    /** @param lacking for the audit */
    public static CarbideException denied(String reason, String lacking) {
        return new CarbideException(
                ErrorCode.PERMISSION_DENIED, "Permission denied: " + reason, null, new Lack(lacking));
    }
}

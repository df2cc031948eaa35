package io.carbide.governance.grant;

import com.google.common.util.concurrent.Striped;
import io.carbide.engine.statement.Identity;
import io.carbide.engine.statement.StatementControl;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.catalog.KnownTables;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.TableHistory;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps grants with what they were given on. They follow a renamed table or column and go with a dropped one, a new
 * table starts with none, and its creator gets all. Those of a dropped table come back with it. The creator is also its owner, under any later name.
 */
public final class GrantUpkeep {
    private static final int LOCKS = 4096;

    private final Grants grants;
    private final Owners owners;
    private final KnownTables tables;

    /** Of two who create one name at once, only the one who made the table may get its grants. */
    private final Striped<Lock> creations = Striped.lazyWeakLock(LOCKS);

    public GrantUpkeep(Grants grants, Owners owners, KnownTables tables) {
        this.owners = owners;
        this.grants = grants;
        this.tables = tables;
    }

    public Changes newChanges(StatementControl control) {
        return new Changes(control);
    }

    private record Creation(DataName table, Identity creator, Lock lock) {}

    /** What one statement may be about to change. When it ends, the catalog tells what it did. */
    public final class Changes {
        private final StatementControl control;
        private final Set<DataName> altered = new HashSet<>();
        private final Map<DataName, DataName> guarded = new HashMap<>();
        private final Set<String> shelved = new HashSet<>();
        private @Nullable Creation creation;
        private @Nullable DataName renamed;
        private Optional<Owners.Owner> owner = Optional.empty();

        private Changes(StatementControl control) {
            this.control = control;
        }

        public void alter(DataName name) {
            altered.add(name);
            if (!name.table().isEmpty()) {
                DataName key = tables.find(name).key();
                if (grants.book().policies().stream()
                        .anyMatch(policy -> policy.on().equals(key))) {
                    guarded.put(name, key);
                }
            }
        }

        /** The keys of the altered tables that had row filters or masks, by their names before. */
        public Map<DataName, DataName> guarded() {
            return Map.copyOf(guarded);
        }

        public void changeDatabase(DataName database) {
            // A crash can have come between a drop and the removal of its grants.
            follow(database);
            alter(database);
        }

        public void create(DataName table, Identity creator) {
            if (isNew(table)) {
                return;
            }
            // Only work that takes several statements as one gets here with another creation, which is then over.
            finishCreation();
            Lock lock = creations.get(table);
            if (!lock.tryLock()) {
                control.awaitWithoutSlot(table, lock::lockInterruptibly);
            }
            creation = new Creation(table, creator, lock);
            if (tables.exists(table)) {
                creation = null;
                lock.unlock();
            } else {
                grants.change(book -> {
                    book.grants().removeIf(grant -> table.contains(grant.on()));
                    book.policies().removeIf(policy -> table.contains(policy.on()));
                });
                own(table, owners.named(creator.user()));
            }
        }

        /** Recorded beforehand, so that no crash leaves what is new without its owner, or with an earlier one. */
        private void own(DataName name, Optional<Owners.Owner> next) {
            owner = next;
            owners.set(name, next);
        }

        public boolean isNew(DataName table) {
            return creation != null && creation.table().equals(table);
        }

        /** The table that is being created is this one, under another name. */
        public void rename(DataName table) {
            grants.book().policies().stream()
                    .filter(policy -> policy.on().equals(table))
                    .findAny()
                    .ifPresent(policy -> {
                        throw ErrorCode.NOT_SUPPORTED.error(
                                "%s would lose the %s: only a CarbonData table keeps one under a new name. Drop it first",
                                table, policy.restriction());
                    });
            renamed = table;
            if (creation != null) {
                own(creation.table(), owners.recorded(table));
            }
        }

        /** Copies the grants and owners of the stored tables in a name beforehand, so that no crash loses them. */
        public void drop(DataName name) {
            tables.storedIdsOf(name).forEach((table, id) -> {
                DataName shelf = DataName.ofDropped(id);
                shelved.add(id);
                owners.set(shelf, owners.recorded(table));
                grants.change(book -> {
                    book.grants().removeIf(grant -> shelf.contains(grant.on()));
                    book.grants().addAll(moved(book, table, shelf));
                });
            });
        }

        public void undrop(DataName table, String id, Identity sender) {
            create(table, sender);
            rename(DataName.ofDropped(id));
            shelved.add(id);
        }

        public void finish() {
            finishCreation();
            altered.forEach(GrantUpkeep.this::follow);
            if (!shelved.isEmpty()) {
                clearShelves();
            }
        }

        /** Those of this statement's tables that are not dropped after all, and those of any that has been erased. */
        private void clearShelves() {
            TableHistory history = tables.store().history();
            Predicate<DataName> isUnused = name -> name.isDropped()
                    && (shelved.contains(name.table())
                            ? !history.isDropped(name.table())
                            : !history.isKept(name.table()));
            owners.forget(isUnused);
            grants.change(book -> {
                book.grants().removeIf(grant -> isUnused.test(grant.on()));
                book.policies()
                        .removeIf(policy -> policy.on().isStored()
                                && !history.isKept(policy.on().table()));
            });
        }

        private void finishCreation() {
            Creation made = creation;
            if (made == null) {
                return;
            }
            creation = null;
            try {
                if (owner.isPresent()) {
                    // The end of an earlier DROP may have taken the record away.
                    owners.set(made.table(), tables.exists(made.table()) ? owner : Optional.empty());
                }
                if (!made.table().table().isEmpty()
                        && (renamed != null || !made.creator().isAdministrator())
                        && tables.exists(made.table())) {
                    grants.change(book -> book.grants().addAll(firstGrants(made, book)));
                }
            } finally {
                made.lock().unlock();
            }
        }

        private List<Grant> firstGrants(Creation made, Grants.Book book) {
            DataName old = renamed;
            return old != null
                    ? moved(book, old, made.table())
                    : GrantStatements.ON_TABLES.stream()
                            .map(privilege ->
                                    new Grant(Grant.Grantee.user(made.creator().user()), privilege, made.table(), ""))
                            .toList();
        }
    }

    private static List<Grant> moved(Grants.Book book, DataName from, DataName to) {
        return book.grants().stream()
                .filter(grant -> from.contains(grant.on()))
                .map(grant -> grant.movedTo(to.withColumn(grant.on().column())))
                .toList();
    }

    private void follow(DataName name) {
        owners.forgetUnless(name, tables::exists);
        if (grants.book().policies().stream().anyMatch(policy -> name.contains(policy.on())) && !tables.exists(name)) {
            grants.change(book -> book.policies().removeIf(policy -> name.contains(policy.on())));
        }
        if (grants.book().grants().stream().noneMatch(grant -> name.contains(grant.on()))) {
            return;
        }
        grants.change(book -> {
            List<Grant> affected = book.grants().stream()
                    .filter(grant -> name.contains(grant.on()))
                    .toList();
            if (!tables.exists(name)) {
                affected.forEach(book.grants()::remove);
            } else if (!name.table().isEmpty()) {
                Map<String, String> columns = tables.columnsOf(name).orElse(Map.of());
                affected.stream().filter(grant -> !grant.columnId().isEmpty()).forEach(grant -> {
                    book.grants().remove(grant);
                    Optional.ofNullable(columns.get(grant.columnId()))
                            .ifPresent(column -> book.grants().add(grant.movedTo(name.withColumn(column))));
                });
            }
        });
    }
}

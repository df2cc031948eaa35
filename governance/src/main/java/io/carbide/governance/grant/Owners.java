package io.carbide.governance.grant;

import io.carbide.governance.catalog.DataName;
import io.carbide.governance.signin.Account;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.database.Subject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * Who created each database, table and view. The metastore cannot tell: it names the account that the server runs under.
 * Owners are recorded with grants as with Ranger, so that a server can change over.
 */
public final class Owners {
    /** @param accountId empty if the server had no users */
    record Owner(String user, String accountId) {}

    private final StateDatabase state;
    private final Function<String, Optional<Account>> accounts;
    private volatile Map<DataName, Owner> owners;

    public Owners(StateDatabase state, Function<String, Optional<Account>> accounts) {
        this.state = state;
        this.accounts = accounts;
        this.owners = state.read(Owners::ownersIn);
        state.follow(Subject.OWNERS, moment -> owners = ownersIn(moment));
    }

    private static Map<DataName, Owner> ownersIn(Handle handle) {
        return handle.select("SELECT * FROM data_owner")
                .map((row, context) -> Map.entry(
                        DataName.ofTable(row.getString("database_name"), row.getString("table_name")),
                        new Owner(row.getString("user_name"), row.getString("account_id"))))
                .collect(Collectors.toConcurrentMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** A user who is removed and added again owns nothing. */
    public Optional<String> of(DataName name) {
        return recorded(name)
                .filter(owner -> named(owner.user()).equals(Optional.of(owner)))
                .map(Owner::user);
    }

    Optional<Owner> recorded(DataName name) {
        return Optional.ofNullable(owners.get(name));
    }

    Optional<Owner> named(String user) {
        return user.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Owner(user, accounts.apply(user).map(Account::id).orElse("")));
    }

    synchronized void set(DataName name, Optional<Owner> next) {
        state.settle();
        if (next.equals(recorded(name))) {
            return;
        }
        state.write(
                handle -> {
                    handle.execute(
                            "DELETE FROM data_owner WHERE database_name = ? AND table_name = ?",
                            name.database(),
                            name.table());
                    next.ifPresent(owner -> handle.execute(
                            "INSERT INTO data_owner VALUES (?, ?, ?, ?)",
                            name.database(),
                            name.table(),
                            owner.user(),
                            owner.accountId()));
                    state.readOnlyServers().tell(handle, Subject.OWNERS);
                },
                () -> owners.compute(name, (same, old) -> next.orElse(null)));
    }

    synchronized void forget(Predicate<DataName> isGone) {
        owners.keySet().stream().filter(isGone).toList().forEach(gone -> set(gone, Optional.empty()));
    }

    /** Asks and forgets in one step, so that whoever has created the name anew meanwhile stays its owner. */
    synchronized void forgetUnless(DataName name, Predicate<DataName> exists) {
        List<DataName> owned = owners.keySet().stream().filter(name::contains).toList();
        if (!owned.isEmpty() && !exists.test(name)) {
            owned.forEach(gone -> set(gone, Optional.empty()));
        }
    }
}

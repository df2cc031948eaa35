package io.carbide.governance.grant;

import com.google.common.collect.Sets;
import io.carbide.engine.statement.Privilege;
import io.carbide.governance.access.Restriction;
import io.carbide.governance.access.Rights;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.grant.Grant.Grantee;
import io.carbide.governance.signin.Account;
import io.carbide.governance.signin.User;
import io.carbide.state.Json;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.database.Subject;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ArrayUtils;
import org.jdbi.v3.core.Handle;

/** The grants, roles, row filters and masks. A change is on disk, and holds for the next statement, before it is acknowledged. */
public final class Grants {
    /** A user's place in a role. The role itself is the one whose member is empty. */
    record Membership(String role, String member) {}

    /** All there is at one moment. Only the copy that {@link #change} hands out may be changed. */
    record Book(
            Set<Grant> grants,
            Set<Membership> memberships,
            Set<ImpersonationGrant> impersonations,
            Set<Policy> policies) {
        boolean hasRole(String role) {
            return role.equals(Grantee.PUBLIC.name()) || memberships.contains(new Membership(role, ""));
        }

        /** The user and every role of theirs. Whatever decides about a user's statement must ask here. */
        Set<Grantee> actingFor(User user) {
            Set<Grantee> all = actingFor(Grantee.user(user.name()));
            user.rolesOfGroups().stream()
                    .filter(this::hasRole)
                    .forEach(role -> all.add(new Grantee(Grant.Kind.ROLE, role)));
            return all;
        }

        /** The grantee and the roles that were granted to it, without those of a directory's groups. */
        Set<Grantee> actingFor(Grantee grantee) {
            Set<Grantee> all = new HashSet<>(List.of(grantee, Grantee.PUBLIC));
            memberships.stream()
                    .filter(membership ->
                            !membership.member().isEmpty() && grantee.equals(Grantee.user(membership.member())))
                    .forEach(membership -> all.add(new Grantee(Grant.Kind.ROLE, membership.role())));
            return all;
        }

        boolean letsImpersonate(Grantee grantee, String user, boolean isAdministrator) {
            return letsImpersonate(actingFor(grantee), user, isAdministrator);
        }

        private boolean letsImpersonate(Set<Grantee> all, String user, boolean isAdministrator) {
            return impersonations.stream()
                    .anyMatch(grant -> all.contains(grant.grantee())
                            && grant.covers(user)
                            && (grant.reachesAdministrator() || !isAdministrator));
        }

        /** Takes away all that was granted to it. */
        void forget(Grantee grantee) {
            grants.removeIf(grant -> grant.grantee().equals(grantee));
            impersonations.removeIf(grant -> grant.grantee().equals(grantee));
            policies.removeIf(policy -> policy.grantee().equals(grantee));
        }

        private void forgetUser(String name) {
            forget(Grantee.user(name));
            impersonations.removeIf(grant -> grant.user().equals(name));
            memberships.removeIf(membership -> membership.member().equals(name));
        }

        Rights rightsOf(Grantee grantee) {
            return rightsOf(actingFor(grantee));
        }

        private Rights rightsOf(Set<Grantee> all) {
            return new GrantedRights(
                    grants.stream()
                            .filter(grant -> all.contains(grant.grantee()))
                            .toList(),
                    policies.stream()
                            .filter(policy -> all.contains(policy.grantee()))
                            .toList());
        }
    }

    private record Version(Book book, Map<User, Rights> rightsByUser) {}

    private final StateDatabase state;
    private volatile Version current;

    public Grants(StateDatabase state) {
        this.state = state;
        this.current = state.read(Grants::versionIn);
        state.follow(Subject.GRANTS, moment -> current = versionIn(moment));
    }

    private static Version versionIn(Handle handle) {
        Book book = new Book(
                handle.select("SELECT * FROM access_grant")
                        .map((row, context) -> new Grant(
                                granteeIn(row),
                                Privilege.valueOf(row.getString("privilege_name")),
                                new DataName(
                                        row.getString("database_name"),
                                        row.getString("table_name"),
                                        row.getString("column_name")),
                                row.getString("column_id")))
                        .set(),
                handle.select("SELECT * FROM role_member")
                        .map((row, context) -> new Membership(row.getString("role_name"), row.getString("member_name")))
                        .set(),
                handle.select("SELECT * FROM impersonation_grant")
                        .map((row, context) -> new ImpersonationGrant(
                                granteeIn(row), row.getString("user_name"), row.getBoolean("reaches_administrator")))
                        .set(),
                handle.select("SELECT * FROM access_policy")
                        .map((row, context) -> new Policy(
                                granteeIn(row),
                                DataName.ofTable(row.getString("database_name"), row.getString("table_name")),
                                Json.read(row.getString("restriction"), Restriction.class)))
                        .set());
        return new Version(book, new ConcurrentHashMap<>());
    }

    private static Grantee granteeIn(ResultSet row) throws SQLException {
        return new Grantee(Grant.Kind.valueOf(row.getString("grantee_kind")), row.getString("grantee"));
    }

    public boolean letImpersonate(User impersonator, User user) {
        Book book = book();
        return book.letsImpersonate(book.actingFor(impersonator), user.name(), user.isAdministrator());
    }

    public Rights rightsOf(User user) {
        Version version = current;
        Book book = version.book();
        return version.rightsByUser().computeIfAbsent(user, same -> book.rightsOf(book.actingFor(user)));
    }

    public boolean hasPolicies() {
        return !book().policies().isEmpty();
    }

    Book book() {
        return current.book();
    }

    synchronized void change(Consumer<Book> change) {
        state.settle();
        Book old = book();
        Book next = new Book(
                new HashSet<>(old.grants()),
                new HashSet<>(old.memberships()),
                new HashSet<>(old.impersonations()),
                new HashSet<>(old.policies()));
        change.accept(next);
        if (next.equals(old)) {
            return;
        }
        state.write(
                handle -> {
                    Sets.difference(old.grants(), next.grants())
                            .forEach(grant -> handle.execute(
                                    "DELETE FROM access_grant WHERE grantee_kind = ? AND grantee = ? AND privilege_name = ?"
                                            + " AND database_name = ? AND table_name = ? AND column_name = ? AND column_id = ?",
                                    valuesOf(grant)));
                    Sets.difference(next.grants(), old.grants())
                            .forEach(grant -> handle.execute(
                                    "INSERT INTO access_grant VALUES (?, ?, ?, ?, ?, ?, ?)", valuesOf(grant)));
                    Sets.difference(old.memberships(), next.memberships())
                            .forEach(gone -> handle.execute(
                                    "DELETE FROM role_member WHERE role_name = ? AND member_name = ?",
                                    gone.role(),
                                    gone.member()));
                    Sets.difference(next.memberships(), old.memberships())
                            .forEach(added -> handle.execute(
                                    "INSERT INTO role_member VALUES (?, ?)", added.role(), added.member()));
                    Sets.difference(old.impersonations(), next.impersonations())
                            .forEach(gone -> handle.execute(
                                    "DELETE FROM impersonation_grant WHERE grantee_kind = ? AND grantee = ? AND user_name = ?"
                                            + " AND reaches_administrator = ?",
                                    valuesOf(gone)));
                    Sets.difference(next.impersonations(), old.impersonations())
                            .forEach(added -> handle.execute(
                                    "INSERT INTO impersonation_grant VALUES (?, ?, ?, ?)", valuesOf(added)));
                    Sets.difference(old.policies(), next.policies())
                            .forEach(gone -> handle.execute(
                                    "DELETE FROM access_policy WHERE grantee_kind = ? AND grantee = ? AND database_name = ?"
                                            + " AND table_name = ? AND policy_name = ? AND is_mask = ?",
                                    keyOf(gone)));
                    Sets.difference(next.policies(), old.policies())
                            .forEach(added -> handle.execute(
                                    "INSERT INTO access_policy VALUES (?, ?, ?, ?, ?, ?, ?)",
                                    ArrayUtils.add(keyOf(added), Json.write(added.restriction()))));
                    state.readOnlyServers().tell(handle, Subject.GRANTS);
                },
                () -> current = new Version(next, new ConcurrentHashMap<>()));
    }

    private static Object[] keyOf(Policy policy) {
        return new Object[] {
            policy.grantee().kind().name(),
            policy.grantee().name(),
            policy.on().database(),
            policy.on().table(),
            policy.restriction().name(),
            policy.restriction().isMask()
        };
    }

    private static Object[] valuesOf(ImpersonationGrant grant) {
        return new Object[] {
            grant.grantee().kind().name(), grant.grantee().name(), grant.user(), grant.reachesAdministrator()
        };
    }

    private static Object[] valuesOf(Grant grant) {
        DataName on = grant.on();
        return new Object[] {
            grant.grantee().kind().name(),
            grant.grantee().name(),
            grant.privilege().name(),
            on.database(),
            on.table(),
            on.column(),
            grant.columnId()
        };
    }

    /** A new user does not inherit what an earlier one of the same name held, nor those who could act for that one. */
    public synchronized void forgetReplaced(Collection<Account> accounts) {
        forgetReplaced(accounts, name -> change(book -> book.forgetUser(name)));
    }

    private void forgetReplaced(Collection<Account> accounts, Consumer<String> forget) {
        for (Account account : accounts) {
            String name = account.name();
            Optional<String> known = state.read(
                    handle -> handle.select("SELECT account_id FROM known_account WHERE account_name = ?", name)
                            .mapTo(String.class)
                            .findOne());
            if (known.equals(Optional.of(account.id()))) {
                continue;
            }
            if (known.isPresent()) {
                forget.accept(name);
            }
            state.write(handle -> {
                handle.execute("DELETE FROM known_account WHERE account_name = ?", name);
                handle.execute("INSERT INTO known_account VALUES (?, ?)", name, account.id());
            });
        }
    }

    /** For a server with a directory, to which a name passes when its local user is removed, and from which a new one takes it. */
    public synchronized void forgetAddedAndRemoved(Collection<Account> accounts) {
        // The file may only be lost, and then no user of the directory is let in.
        if (accounts.isEmpty()) {
            return;
        }
        Set<String> known = state.read(handle -> handle.select("SELECT account_name FROM known_account")
                .mapTo(String.class)
                .set());
        Set<String> present = accounts.stream().map(Account::name).collect(Collectors.toSet());
        for (String name : Sets.symmetricDifference(known, present)) {
            forgetRights(name);
            state.write(handle -> handle.execute("DELETE FROM known_account WHERE account_name = ?", name));
        }
        forgetReplaced(accounts, this::forgetRights);
    }

    /** Filters and masks stay, since the directory's user of that name keeps the rights of their groups. */
    private void forgetRights(String name) {
        change(book -> {
            List<Policy> kept = List.copyOf(book.policies());
            book.forgetUser(name);
            book.policies().addAll(kept);
        });
    }
}

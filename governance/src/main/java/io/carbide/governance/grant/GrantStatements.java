package io.carbide.governance.grant;

import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.Viewer;
import io.carbide.governance.access.Audit;
import io.carbide.governance.access.Impersonation;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.catalog.KnownTables;
import io.carbide.governance.grant.Grant.Grantee;
import io.carbide.governance.grant.Grants.Book;
import io.carbide.governance.grant.Grants.Membership;
import io.carbide.governance.signin.SignIn;
import io.carbide.governance.signin.User;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.AllowedFolders;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/**
 * <pre>
 * GRANT privilege [(column, ...)], ... ON object TO grantee, ...      REVOKE ... FROM ...
 * GRANT [ROLE] role TO [USER] user, ...                               REVOKE ... FROM ...
 * GRANT IMPERSONATE ON { USER name | ALL USERS } TO grantee, ...      REVOKE ... FROM ...
 * CREATE ROLE name      DROP ROLE name      SHOW ROLES      SHOW GRANTS [ON object] [FOR grantee]
 *
 * object:  [TABLE | VIEW] name | { DATABASE | SCHEMA } name | FOLDER 'path'          grantee:  [USER | ROLE] name
 * </pre>
 */
public final class GrantStatements {
    static final Set<Privilege> ON_TABLES = EnumSet.complementOf(EnumSet.of(Privilege.CREATE, Privilege.EXPORT));
    private static final Set<Privilege> ON_DATABASES = EnumSet.complementOf(EnumSet.of(Privilege.EXPORT));

    /** What decides on data. Who may act for whom is always Carbide's to decide, since the users are. */
    public enum Authority {
        GRANTS,
        RANGER
    }

    /** @param privilege empty for ALL */
    private record Item(Optional<Privilege> privilege, List<String> columns) {}

    private final Grants grants;
    private final SignIn signIn;
    private final Impersonation impersonation;
    private final KnownTables tables;
    private final Audit audit;
    private final Authority authority;

    public GrantStatements(
            Grants grants,
            SignIn signIn,
            Impersonation impersonation,
            KnownTables tables,
            Audit audit,
            Authority authority) {
        this.grants = grants;
        this.signIn = signIn;
        this.impersonation = impersonation;
        this.tables = tables;
        this.audit = audit;
        this.authority = authority;
    }

    Authority authority() {
        return authority;
    }

    public Optional<Command> parse(Tokens tokens) {
        Command command;
        boolean isOfUsers = tokens.isAt("GRANT", "IMPERSONATE", "ON") || tokens.isAt("REVOKE", "IMPERSONATE", "ON");
        if (tokens.isAt("GRANT") || tokens.isAt("REVOKE")) {
            boolean gives = tokens.name().equalsIgnoreCase("GRANT");
            if (isOfUsers) {
                command = changeImpersonation(tokens, gives);
            } else if (tokens.isAt("ALL") || privilegeAt(tokens).isPresent()) {
                command = changePrivileges(tokens, gives);
            } else {
                command = changeMembers(tokens, gives);
            }
        } else if (tokens.accept("CREATE", "ROLE")) {
            command = createRole(nameAt(tokens));
        } else if (tokens.accept("DROP", "ROLE")) {
            command = dropRole(nameAt(tokens));
        } else if (tokens.accept("SHOW", "ROLES")) {
            command = Command.forEveryUser(this::showRoles);
        } else if (tokens.accept("SHOW", "GRANTS") || tokens.accept("SHOW", "GRANT")) {
            isOfUsers = !tokens.isAt("ON");
            command = Command.forEveryUser(showGrants(tokens));
        } else {
            return Optional.empty();
        }
        tokens.expectEnd();
        if (authority == Authority.RANGER && !isOfUsers) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "This server takes its decisions from Ranger, so grants and roles are kept there");
        }
        return Optional.of(command);
    }

    /** @param change says for the audit what it did */
    Command changing(BiFunction<Book, StatementContext, String> change) {
        return context -> {
            List<String> done = new ArrayList<>();
            grants.change(book -> done.add(change.apply(book, context)));
            audit.grantsChanged(context.guard().viewer().identity(), done.get(0));
            if (!signIn.isOn()) {
                context.warn(
                        "This server has no users, so grants have no effect yet. Add some with 'carbide user add'");
            }
            return Result.none();
        };
    }

    /** Asks the directory before the grants are locked, so that no other statement waits for it. */
    Command changing(List<Function<Book, Grantee>> receivers, BiFunction<Book, StatementContext, String> change) {
        return context -> {
            receivers.forEach(receiver -> requireInDirectory(receiver.apply(grants.book()), context));
            return changing(change).run(context);
        };
    }

    private void requireInDirectory(Grantee grantee, StatementContext context) {
        if (grantee.kind() != Grant.Kind.USER || !signIn.isDirectorys(grantee.name())) {
            return;
        }
        if (!signIn.config().directory().canLookUp()) {
            context.warn("%s is no role and no local user, so this is for whoever has a token with that name"
                    .formatted(grantee.name()));
        } else if (signIn.find(grantee.name()).isEmpty()) {
            throw ErrorCode.INVALID_STATEMENT.error("There is no user or role %s", grantee.name());
        }
    }

    private Command changePrivileges(Tokens tokens, boolean gives) {
        List<Item> items = listOf(tokens, () -> itemAt(tokens));
        tokens.expect("ON");
        Function<SparkSession, DataName> object = objectAt(tokens);
        tokens.expect(gives ? "TO" : "FROM");
        List<Function<Book, Grantee>> grantees = listOf(tokens, () -> granteeAt(tokens));
        return changing(gives ? grantees : List.of(), (book, context) -> {
            DataName on = object.apply(context.session());
            List<Grant> named = grantees.stream()
                    .map(grantee -> grantee.apply(book))
                    .flatMap(grantee -> items.stream().flatMap(item -> grantsOf(item, on, grantee)))
                    .toList();
            if (gives) {
                named.forEach(grant -> requireUser(grant.grantee()));
                book.grants().addAll(named);
            } else {
                revoke(named, book, context);
            }
            return named.stream()
                    .map(grant -> (gives ? "GRANT %s ON %s TO %s" : "REVOKE %s ON %s FROM %s")
                            .formatted(grant.privilege(), grant.on(), grant.grantee()))
                    .collect(Collectors.joining("; "));
        });
    }

    private Stream<Grant> grantsOf(Item item, DataName on, Grantee grantee) {
        if (on.isFiles() || item.privilege().equals(Optional.of(Privilege.EXPORT))) {
            if (!on.isFiles()
                    || item.privilege().orElse(Privilege.EXPORT) != Privilege.EXPORT
                    || !item.columns().isEmpty()) {
                throw ErrorCode.INVALID_STATEMENT.error(
                        "EXPORT, and nothing else, is granted on a folder: GRANT EXPORT ON FOLDER '/path' TO name");
            }
            return Stream.of(new Grant(grantee, Privilege.EXPORT, on, ""));
        }
        if (!tables.exists(on)) {
            throw on.table().isEmpty()
                    ? ErrorCode.DATABASE_NOT_FOUND.error("There is no database %s", on)
                    : ErrorCode.TABLE_NOT_FOUND.error(
                            "There is no table or view %s. For a database write ON DATABASE", on);
        }
        Set<Privilege> possible = on.table().isEmpty() ? ON_DATABASES : ON_TABLES;
        if (item.privilege().filter(privilege -> !possible.contains(privilege)).isPresent()) {
            throw ErrorCode.INVALID_STATEMENT.error("CREATE is granted on a database, not on a table");
        }
        if (item.columns().isEmpty()) {
            return item.privilege().map(Set::of).orElse(possible).stream()
                    .map(privilege -> new Grant(grantee, privilege, on, ""));
        }
        if (on.table().isEmpty() || !item.privilege().equals(Optional.of(Privilege.SELECT))) {
            throw ErrorCode.INVALID_STATEMENT.error("Only SELECT on a table or view can be limited to columns");
        }
        Map<String, String> columns = tables.columnsOf(on).orElse(Map.of());
        return item.columns().stream().map(name -> columns.entrySet().stream()
                .filter(column -> column.getValue().equalsIgnoreCase(name))
                .map(column -> new Grant(grantee, Privilege.SELECT, on.withColumn(name), column.getKey()))
                .findAny()
                .orElseThrow(() -> ErrorCode.COLUMN_NOT_FOUND.error("%s has no column %s", on, name)));
    }

    /** Takes the privilege on the object's parts too. Whoever revokes must not be left believing in more than happened. */
    private static void revoke(List<Grant> named, Book book, StatementContext context) {
        boolean removed = book.grants().removeIf(held -> named.stream()
                .anyMatch(grant -> grant.grantee().equals(held.grantee())
                        && grant.privilege() == held.privilege()
                        && grant.on().contains(held.on())));
        if (!removed) {
            context.warn("There was no such grant to revoke");
        }
        named.stream()
                .filter(grant -> book.rightsOf(grant.grantee()).allow(grant.privilege(), grant.on()))
                .forEach(grant ->
                        context.warn("%s still has %s on %s, by a role or a wider grant. See SHOW GRANTS FOR %1$s"
                                .formatted(grant.grantee(), grant.privilege(), grant.on())));
    }

    private Command changeImpersonation(Tokens tokens, boolean gives) {
        tokens.expect("IMPERSONATE", "ON");
        boolean isOfAll = tokens.accept("ALL", "USERS");
        if (!isOfAll && !tokens.accept("USER")) {
            throw tokens.unexpected("USER or ALL USERS");
        }
        String user = isOfAll ? "" : nameAt(tokens);
        tokens.expect(gives ? "TO" : "FROM");
        List<Function<Book, Grantee>> grantees = listOf(tokens, () -> granteeAt(tokens));
        return context -> {
            // A revocation must not wait for the directory.
            Optional<User> found = gives || !signIn.isDirectorys(user) ? signIn.find(user) : Optional.empty();
            if (gives && !isOfAll && signIn.isOn() && found.isEmpty()) {
                throw ErrorCode.INVALID_STATEMENT.error("There is no user %s", user);
            }
            return changeImpersonation(
                            grantees, user, found.filter(User::isAdministrator).isPresent(), gives)
                    .run(context);
        };
    }

    private Command changeImpersonation(
            List<Function<Book, Grantee>> grantees, String user, boolean isAdministrator, boolean gives) {
        return changing(gives ? grantees : List.of(), (book, context) -> {
            List<ImpersonationGrant> named = grantees.stream()
                    .map(grantee -> new ImpersonationGrant(grantee.apply(book), user, isAdministrator))
                    .toList();
            if (gives) {
                named.forEach(grant -> grant(grant, book, context));
            } else {
                revokeImpersonation(named, book, context);
            }
            return named.stream()
                    .map(grant -> (gives ? "GRANT %s TO %s" : "REVOKE %s FROM %s")
                            .formatted(grant.privilege(), grant.grantee()))
                    .collect(Collectors.joining("; "));
        });
    }

    private void grant(ImpersonationGrant grant, Book book, StatementContext context) {
        requireUser(grant.grantee());
        book.impersonations()
                .remove(new ImpersonationGrant(grant.grantee(), grant.user(), !grant.reachesAdministrator()));
        book.impersonations().add(grant);
        if (grant.reachesAdministrator()) {
            context.warn(
                    "%s is an administrator, so %s can do all that one can".formatted(grant.user(), grant.grantee()));
        }
    }

    /** ALL USERS takes the grants on single users too. */
    private static void revokeImpersonation(List<ImpersonationGrant> named, Book book, StatementContext context) {
        boolean removed = book.impersonations().removeIf(held -> named.stream()
                .anyMatch(grant -> grant.grantee().equals(held.grantee()) && grant.covers(held.user())));
        if (!removed) {
            context.warn("There was no such grant to revoke");
        }
        named.stream()
                .filter(grant -> book.letsImpersonate(grant.grantee(), grant.user(), grant.reachesAdministrator()))
                .forEach(grant -> context.warn("%s still has %s, by a role or a wider grant. See SHOW GRANTS FOR %1$s"
                        .formatted(grant.grantee(), grant.privilege())));
    }

    private Command changeMembers(Tokens tokens, boolean gives) {
        tokens.accept("ROLE");
        String role = nameAt(tokens);
        tokens.expect(gives ? "TO" : "FROM");
        List<Function<Book, Grantee>> members = listOf(tokens, () -> granteeAt(tokens));
        return changing(gives ? members : List.of(), (book, context) -> {
            requireOwnRole(role, book);
            if (!gives && !groupsOf(role).isEmpty()) {
                context.warn(
                        "The role %s stays with the members of %s".formatted(role, String.join(", ", groupsOf(role))));
            }
            List<Grantee> users =
                    members.stream().map(member -> member.apply(book)).toList();
            for (Grantee user : users) {
                if (user.kind() == Grant.Kind.ROLE) {
                    throw ErrorCode.NOT_SUPPORTED.error("A role's members are users, and %s is a role", user.name());
                } else if (gives) {
                    requireUser(user);
                    book.memberships().add(new Membership(role, user.name()));
                } else if (!book.memberships().remove(new Membership(role, user.name()))) {
                    context.warn(user.name() + " did not have the role " + role);
                }
            }
            return (gives ? "GRANT ROLE %s TO %s" : "REVOKE ROLE %s FROM %s")
                    .formatted(role, Joiner.on(", ").join(users));
        });
    }

    private Command createRole(String role) {
        return changing((book, context) -> {
            if (book.hasRole(role)) {
                throw ErrorCode.ALREADY_EXISTS.error("There already is a role %s", role);
            }
            book.memberships().add(new Membership(role, ""));
            return "CREATE ROLE " + role;
        });
    }

    private Command dropRole(String role) {
        return changing((book, context) -> {
            requireOwnRole(role, book);
            requireNoPolicyFor(new Grantee(Grant.Kind.ROLE, role), book);
            book.memberships().removeIf(membership -> membership.role().equals(role));
            book.forget(new Grantee(Grant.Kind.ROLE, role));
            return "DROP ROLE " + role;
        });
    }

    /** Members who have SELECT by another grant would see all of the table. */
    private void requireNoPolicyFor(Grantee role, Book book) {
        book.policies().stream()
                .filter(policy -> policy.grantee().equals(role))
                .forEach(policy -> tables.withKey(policy.on()).ifPresent(table -> {
                    throw ErrorCode.INVALID_STATEMENT.error(
                            "The %s on %s is for the role %s. Drop that first",
                            policy.restriction(), table.name(), role.name());
                }));
    }

    private static void requireOwnRole(String role, Book book) {
        if (!book.memberships().contains(new Membership(role, ""))) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    book.hasRole(role)
                            ? "Every user has the role %s, and that cannot be changed"
                            : "There is no role %s; see SHOW ROLES",
                    role);
        }
    }

    void requireUser(Grantee grantee) {
        if (grantee.kind() == Grant.Kind.USER
                && signIn.isOn()
                && signIn.accountOrStandIn(grantee.name()).isEmpty()) {
            throw ErrorCode.INVALID_STATEMENT.error("There is no user or role %s", grantee.name());
        }
    }

    private List<String> groupsOf(String role) {
        return signIn.config().directory().groupsOf(role).stream()
                .sorted()
                .map(group -> "group " + group)
                .toList();
    }

    private Set<Grantee> actingFor(Grantee grantee, User asker, Book book) {
        if (grantee.kind() == Grant.Kind.ROLE) {
            return book.actingFor(grantee);
        }
        Optional<User> user = grantee.name().equals(asker.name()) ? Optional.of(asker) : signIn.find(grantee.name());
        return user.map(book::actingFor).orElseGet(() -> book.actingFor(grantee));
    }

    private Result showRoles(StatementContext context) {
        Viewer viewer = context.guard().viewer();
        Map<String, SortedSet<String>> members = new TreeMap<>();
        grants.book().memberships().stream()
                .filter(membership -> viewer.seesWorkOf(membership.member()))
                .forEach(membership -> members.computeIfAbsent(membership.role(), role -> new TreeSet<>())
                        .add(membership.member()));
        if (viewer.isAdministrator()) {
            members.forEach((role, users) -> users.addAll(groupsOf(role)));
        }
        User asker = impersonation.userOf(viewer.identity());
        asker.rolesOfGroups().stream()
                .filter(role -> !viewer.isAdministrator() && grants.book().hasRole(role))
                .forEach(role ->
                        members.computeIfAbsent(role, any -> new TreeSet<>()).add(asker.name()));
        Result.Builder table = Result.table("role STRING, members STRING");
        members.forEach((role, users) -> table.row(role, String.join(", ", Sets.difference(users, Set.of("")))));
        return table.build();
    }

    private Command showGrants(Tokens tokens) {
        Optional<Function<SparkSession, DataName>> object =
                tokens.accept("ON") ? Optional.of(objectAt(tokens)) : Optional.empty();
        Optional<Function<Book, Grantee>> grantee =
                tokens.accept("FOR") ? Optional.of(granteeAt(tokens)) : Optional.empty();
        return context -> {
            Book book = grants.book();
            Viewer viewer = context.guard().viewer();
            User asker = impersonation.userOf(viewer.identity());
            Set<Grantee> own = book.actingFor(asker);
            Optional<Set<Grantee>> asked = grantee.map(each -> actingFor(each.apply(book), asker, book));
            Optional<DataName> on = object.map(name -> name.apply(context.session()));
            Result.Builder table = Result.table(
                    "grantee STRING, grantee_type STRING, privilege STRING, database_name STRING, table_name STRING, column_name STRING");
            Predicate<Grantee> isShown = holder -> (viewer.isAdministrator() || own.contains(holder))
                    && asked.map(all -> all.contains(holder)).orElse(true);
            book.grants().stream()
                    .filter(grant -> authority == Authority.GRANTS && isShown.test(grant.grantee()))
                    .filter(grant -> !grant.on().isDropped())
                    .filter(grant -> on.map(name ->
                                    name.contains(grant.on()) || grant.on().contains(name))
                            .orElse(true))
                    .sorted(Comparator.comparing(
                                    (Grant grant) -> grant.grantee().name())
                            .thenComparing(grant -> grant.on().toString())
                            .thenComparing(Grant::privilege))
                    .forEach(grant -> table.row(
                            grant.grantee().name(),
                            grant.grantee().kind().name(),
                            grant.privilege() + (grant.on().isFiles() ? " ON FOLDER " + grant.on() : ""),
                            Strings.emptyToNull(grant.on().database()),
                            grant.on().isFiles()
                                    ? null
                                    : Strings.emptyToNull(grant.on().table()),
                            Strings.emptyToNull(grant.on().column())));
            book.impersonations().stream()
                    .filter(grant -> on.isEmpty() && isShown.test(grant.grantee()))
                    .sorted(Comparator.comparing((ImpersonationGrant grant) ->
                                    grant.grantee().name())
                            .thenComparing(ImpersonationGrant::user))
                    .forEach(grant -> table.row(
                            grant.grantee().name(),
                            grant.grantee().kind().name(),
                            grant.privilege(),
                            null,
                            null,
                            null));
            if (authority == Authority.RANGER) {
                context.warn("Only IMPERSONATE is shown: this server takes its other decisions from Ranger");
            }
            return table.build();
        };
    }

    private static Optional<Privilege> privilegeAt(Tokens tokens) {
        // A role may be named export, and be granted without the word ROLE.
        return Arrays.stream(Privilege.values())
                .filter(privilege ->
                        tokens.isAt(privilege.name()) && !tokens.isAt("EXPORT", "TO") && !tokens.isAt("EXPORT", "FROM"))
                .findAny();
    }

    private static Item itemAt(Tokens tokens) {
        if (tokens.accept("ALL")) {
            tokens.accept("PRIVILEGES");
            return new Item(Optional.empty(), List.of());
        }
        Privilege privilege = privilegeAt(tokens)
                .orElseThrow(() -> tokens.unexpected("ALL or one of " + List.of(Privilege.values())));
        tokens.name();
        return new Item(Optional.of(privilege), tokens.isAt("(") ? tokens.parenthesized(tokens::name) : List.of());
    }

    private static Function<SparkSession, DataName> objectAt(Tokens tokens) {
        if (tokens.accept("DATABASE") || tokens.accept("SCHEMA")) {
            DataName database = DataName.ofDatabase(nameAt(tokens));
            return session -> database;
        }
        // A table may be named folder.
        if (tokens.isAtString(1) && tokens.accept("FOLDER")) {
            DataName folder = DataName.ofFolder(AllowedFolders.spelling(tokens.string()));
            return session -> folder;
        }
        if (!tokens.accept("TABLE")) {
            tokens.accept("VIEW");
        }
        List<String> table = tokens.qualifiedName();
        return session -> DataName.resolve(table, session);
    }

    /** A bare name is a role's if there is such a role. */
    static Function<Book, Grantee> granteeAt(Tokens tokens) {
        boolean isUser = tokens.accept("USER");
        boolean isRole = !isUser && tokens.accept("ROLE");
        String name = nameAt(tokens);
        return book -> {
            if (isRole && !book.hasRole(name)) {
                requireOwnRole(name, book);
            }
            return new Grantee(!isUser && book.hasRole(name) ? Grant.Kind.ROLE : Grant.Kind.USER, name);
        };
    }

    static String nameAt(Tokens tokens) {
        String name = tokens.isAtString() ? tokens.string() : tokens.name();
        if (name.isBlank()) {
            throw ErrorCode.INVALID_STATEMENT.error("A name cannot be empty");
        }
        return name.toLowerCase(Locale.ROOT);
    }

    static <T> List<T> listOf(Tokens tokens, Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (tokens.accept(","));
        return items;
    }
}

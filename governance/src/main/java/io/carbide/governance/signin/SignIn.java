package io.carbide.governance.signin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.util.concurrent.Striped;
import io.carbide.engine.statement.Identity;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.WatchedFile;
import java.time.InstantSource;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a client shows into an {@link Identity}, for every frontend. A change to the users holds from the next
 * call. A refusal is UNAUTHENTICATED, or TOO_MANY_REQUESTS after too many of those.
 *
 * <p>A name that has a local account means that account, and the {@link Directory} is never asked about it.
 */
public final class SignIn {
    private static final int LOCKS = 256;
    private static final String WRONG_PASSWORD = "The user or the password is wrong";

    /** Checked in place of a user who has no password or does not exist, so that the time tells neither. */
    private static final Supplier<Account> NOBODY = com.google.common.base.Suppliers.memoize(
            () -> Account.named("nobody").withPassword(Account.Token.newSecret()));

    /** @param accepted by user, a quick hash of the password that has passed the slow one */
    private record Users(Map<String, Account> byName, Map<String, Account> byToken, Map<String, String> accepted) {}

    private final SignInConfig config;
    private final InstantSource clock;
    private final BiConsumer<String, String> onFailure;
    private final FailedSignIns failures;
    private final Striped<Lock> checks = Striped.lock(LOCKS);

    /** Apart from the others, so that no local user waits for the directory. */
    private final Striped<Lock> directoryChecks = Striped.lock(LOCKS);

    private final Directory directory;
    private final String salt = Account.Token.newSecret();
    private final Supplier<Map<String, Account>> accounts;
    private volatile Users latest = new Users(new HashMap<>(), Map.of(), Map.of());
    private volatile boolean hasHadUsers;

    /**
     * @param onChange is given the users before any of them can sign in
     * @param onFailure is given the user, if there is one of that name, and the address
     */
    public SignIn(
            SignInConfig config,
            UsersFile file,
            InstantSource clock,
            Consumer<Collection<Account>> onChange,
            BiConsumer<String, String> onFailure) {
        this(
                config,
                new WatchedFile<>(file.file(), () -> {
                    Map<String, Account> byName = file.read();
                    onChange.accept(byName.values());
                    return byName;
                }),
                () -> true,
                clock,
                onFailure);
    }

    /**
     * @param accounts by name. It gives the same map for as long as they stay as they are
     * @param hasWritersRules see {@link WritersRules}
     */
    public SignIn(
            SignInConfig config,
            Supplier<Map<String, Account>> accounts,
            BooleanSupplier hasWritersRules,
            InstantSource clock,
            BiConsumer<String, String> onFailure) {
        this.config = config;
        this.accounts = accounts;
        this.clock = clock;
        this.onFailure = onFailure;
        this.failures = new FailedSignIns(config, clock);
        this.directory = new Directory(config.directory(), hasWritersRules, clock);
        config.checkFor(users().byName().values());
    }

    private Users users() {
        Map<String, Account> byName = accounts.get();
        Users known = latest;
        if (known.byName() != byName) {
            Map<String, Account> byToken = new HashMap<>();
            byName.values().forEach(account -> account.tokens().forEach(token -> byToken.put(token.hash(), account)));
            if (!byName.isEmpty()) {
                hasHadUsers = true;
            }
            known = new Users(byName, byToken, new ConcurrentHashMap<>());
            latest = known;
        }
        return known;
    }

    /** Takes note of a change to the users, though no client has called since. */
    public void refresh() {
        users();
    }

    /** Once on, it stays on until the server stops, so that losing the users' file opens nothing. */
    public boolean isOn() {
        return hasHadUsers || !users().byName().isEmpty();
    }

    public SignInConfig config() {
        return config;
    }

    /** The address to listen on. It is a loopback address unless sign-in is on. */
    public String host() {
        return config.host();
    }

    public Optional<Tls> tls() {
        return config.tls();
    }

    public Optional<Account> account(String user) {
        return Optional.ofNullable(users().byName().get(user));
    }

    /** The account, or one that stands for whomever the directory gives the name to. The directory is not asked. */
    public Optional<Account> accountOrStandIn(String user) {
        return isDirectorys(user)
                ? Optional.of(new Account("directory", user, false, List.of(), null, List.of()))
                : account(user);
    }

    /** Losing the users' file does not hand the local users' names, and so their grants, to the directory. */
    public boolean isDirectorys(String user) {
        if (!config.directory().isOn()) {
            return false;
        }
        Map<String, Account> local = users().byName();
        return !local.isEmpty() && !local.containsKey(user) && Account.isName(user);
    }

    /** Reads an HTTP {@code Authorization} header, Basic or Bearer. With sign-in off, anything gives the owner. */
    public Identity withHeader(@Nullable String authorization, String address) {
        if (!isOn()) {
            return Identity.OWNER;
        }
        String[] parts = StringUtils.split(Objects.requireNonNullElse(authorization, ""), " ", 2);
        if (parts.length == 2 && parts[0].equalsIgnoreCase("Bearer")) {
            return withToken(parts[1].strip(), address);
        }
        if (parts.length < 2 || !parts[0].equalsIgnoreCase("Basic")) {
            throw signInFirst();
        }
        try {
            byte[] bytes = Base64.getDecoder().decode(parts[1].strip());
            // Browsers and curl write UTF-8, and the Presto and Trino drivers Latin-1.
            String pair = new String(bytes, Utf8.isWellFormed(bytes) ? UTF_8 : ISO_8859_1);
            return withPassword(StringUtils.substringBefore(pair, ':'), StringUtils.substringAfter(pair, ':'), address);
        } catch (IllegalArgumentException e) {
            throw ErrorCode.UNAUTHENTICATED.error("The Authorization header is not in Base64");
        }
    }

    public Identity withToken(String token, String address) {
        if (directory.isIssued(token)) {
            return withIssuedToken(token, Optional.empty(), address);
        }
        return isOn()
                ? holderOf(token).orElseThrow(() -> fail("", address, "The token is wrong, revoked or expired"))
                : Identity.OWNER;
    }

    /**
     * One of the user's tokens passes for the password.
     *
     * @param address the client's, by which failures are counted
     */
    public Identity withPassword(String user, String password, String address) {
        if (!isOn()) {
            return Identity.OWNER.claiming(user);
        }
        String name = StringUtils.left(user, LOCKS).toLowerCase(Locale.ROOT);
        if (isDirectorys(name) && directory.isIssued(password)) {
            return withIssuedToken(password, Optional.of(name), address);
        }
        // A token that comes under a wrong name is not for the directory to see.
        if (isDirectorys(name) && config.directory().canLookUp() && !password.startsWith(Account.TOKEN_PREFIX)) {
            return checkInDirectory(name, password, address);
        }
        return holderOf(password)
                .filter(holder -> holder.user().equals(name))
                .orElseGet(() -> checkPassword(name, password, address));
    }

    /** @param named the user that the client gave beside the token */
    private Identity withIssuedToken(String token, Optional<String> named, String address) {
        try {
            Identity holder = directory.withToken(token);
            if (!isDirectorys(holder.user())) {
                throw ErrorCode.UNAUTHENTICATED.error(
                        "The token is refused: %s is a local user's name, which no directory can give", holder.user());
            }
            if (!named.orElse(holder.user()).equals(holder.user())) {
                throw ErrorCode.UNAUTHENTICATED.error("The token is refused: it is for the user %s", holder.user());
            }
            return holder.withRank(directory
                    .userOf(holder)
                    .orElseThrow(() -> ErrorCode.UNAUTHENTICATED.error(
                            "The token is refused: the LDAP directory has no user %s", holder.user()))
                    .isAdministrator());
        } catch (CarbideException e) {
            throw e.code() == ErrorCode.UNAUTHENTICATED ? fail("", address, String.valueOf(e.getMessage())) : e;
        }
    }

    private Identity checkInDirectory(String name, String password, String address) {
        Lock lock = directoryChecks.get(List.of(name, address));
        lock.lock();
        try {
            failures.check(name, address);
            Directory.Attempt attempt = directory.withPassword(name, password);
            return attempt.identity().orElseThrow(() -> {
                // So that the refusal takes about as long as a local user's.
                NOBODY.get().hasPassword(password);
                return fail(name, attempt.isKnown(), address, WRONG_PASSWORD);
            });
        } finally {
            lock.unlock();
        }
    }

    /** One at a time for a user and address: parallel guesses cannot pass the limit, and a pool of connections hashes once. */
    private Identity checkPassword(String name, String password, String address) {
        Users known = users();
        Account account = known.byName().get(name);
        String quickHash = Account.hashOf(salt + password);
        Lock lock = checks.get(List.of(name, address));
        lock.lock();
        try {
            failures.check(name, address);
            boolean isRight = quickHash.equals(known.accepted().get(name))
                    || (account == null || account.passwordHash() == null ? NOBODY.get() : account)
                            .hasPassword(password);
            if (account == null || !isRight) {
                throw fail(name, address, WRONG_PASSWORD);
            }
            known.accepted().put(name, quickHash);
            return new Identity(name, account.administrator(), credentialOf(account.passwordHash()));
        } finally {
            lock.unlock();
        }
    }

    private Optional<Identity> holderOf(String token) {
        if (!token.startsWith(Account.TOKEN_PREFIX)) {
            return Optional.empty();
        }
        String hash = Account.hashOf(token);
        return Optional.ofNullable(users().byToken().get(hash))
                .flatMap(account -> holding(account, credentialOf(hash)));
    }

    private Optional<Identity> holding(Account account, String credential) {
        boolean holds = credential.equals(credentialOf(account.passwordHash()))
                || credential.equals(lastingCredentialOf(account))
                || account.tokens().stream()
                        .anyMatch(token ->
                                credential.equals(credentialOf(token.hash())) && token.isValidAt(clock.instant()));
        return holds
                ? Optional.of(new Identity(account.name(), account.administrator(), credential))
                : Optional.empty();
    }

    /** The end of a hash: enough to tell it from the user's others, and too little to test a guess against. */
    private static String credentialOf(@Nullable String hash) {
        return "#" + StringUtils.right(Objects.requireNonNullElse(hash, ""), 12);
    }

    /**
     * The identity for work that one who has signed in leaves running. It outlasts passwords and tokens, but not the
     * account. No client can show its credential.
     */
    public Identity lasting(Identity identity) {
        if (!identity.hasSignedIn()) {
            return identity;
        }
        String signedIn = identity.isImpersonated() ? identity.impersonator() : identity.user();
        Optional<String> credential = isDirectorys(signedIn)
                ? directory.lastingCredentialOf(signedIn)
                : account(signedIn).map(SignIn::lastingCredentialOf);
        return new Identity(
                identity.user(),
                identity.isAdministrator(),
                credential.orElseThrow(SignIn::signInFirst),
                identity.impersonator());
    }

    private static String lastingCredentialOf(Account account) {
        return "@" + account.id();
    }

    private CarbideException fail(String name, String address, String message) {
        return fail(name, account(name).isPresent(), address, message);
    }

    private CarbideException fail(String name, boolean isKnown, String address, String message) {
        failures.check(name, address);
        failures.add(name, address);
        // What was typed for a name may be a password.
        onFailure.accept(isKnown ? name : "", address);
        return ErrorCode.UNAUTHENTICATED.error("%s", message);
    }

    /** The identity of one who has signed in, as it stands now. */
    public Identity confirm(Identity identity) {
        return identity.withRank(userOf(identity).isAdministrator());
    }

    /** The user of that name, for one who acts for them or grants to them. It may wait for the directory. */
    public Optional<User> find(String name) {
        return isDirectorys(name) ? directory.find(name) : account(name).map(User::of);
    }

    /** One who has signed in, as they stand now. It fails if the credential no longer holds. */
    public User userOf(Identity identity) {
        if (identity.equals(Identity.SERVER) || !isOn()) {
            return new User(identity.user(), identity.isAdministrator(), Set.of(), Set.of());
        }
        if (!identity.hasSignedIn()) {
            throw signInFirst();
        }
        Optional<User> user = isDirectorys(identity.user())
                ? directory.userOf(identity)
                : account(identity.user())
                        .filter(account ->
                                holding(account, identity.credential()).isPresent())
                        .map(User::of);
        return user.orElseThrow(
                () -> ErrorCode.UNAUTHENTICATED.error("The password or token is no longer valid; sign in again"));
    }

    private static CarbideException signInFirst() {
        return ErrorCode.UNAUTHENTICATED.error(
                "This server requires sign-in. Send a user and password, or a token; the command line reads CARBIDE_TOKEN, or CARBIDE_USER and CARBIDE_PASSWORD");
    }
}

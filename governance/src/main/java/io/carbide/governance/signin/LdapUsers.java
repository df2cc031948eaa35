package io.carbide.governance.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import com.unboundid.ldap.sdk.Entry;
import com.unboundid.ldap.sdk.Filter;
import com.unboundid.ldap.sdk.LDAPConnection;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.LDAPSearchException;
import com.unboundid.ldap.sdk.ResultCode;
import com.unboundid.ldap.sdk.SearchResult;
import com.unboundid.ldap.sdk.SearchResultEntry;
import com.unboundid.ldap.sdk.SearchScope;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The users of an LDAP directory, as it told of them at most the cache's time ago. An older answer is never used. */
final class LdapUsers {
    private static final Logger LOG = LoggerFactory.getLogger(LdapUsers.class);
    private static final int MAX_CACHED = 100_000;
    private static final int MAX_PASSWORD_LENGTH = 1024;

    /** The names that servers have for what stays with an entry when it moves, and is new when it is made again. */
    private static final List<String> IDS = List.of("entryUUID", "objectGUID", "nsUniqueId");

    private static final List<String> PASSWORD_TIMES = List.of("pwdChangedTime", "pwdLastSet");

    /** Servers differ in how they refuse a locked or expired account. */
    private static final Set<ResultCode> REFUSALS = Set.of(
            ResultCode.INVALID_CREDENTIALS,
            ResultCode.INAPPROPRIATE_AUTHENTICATION,
            ResultCode.INSUFFICIENT_ACCESS_RIGHTS,
            ResultCode.CONSTRAINT_VIOLATION,
            ResultCode.UNWILLING_TO_PERFORM,
            ResultCode.NO_SUCH_OBJECT);

    private static final Set<ResultCode> LIMITS =
            Set.of(ResultCode.SIZE_LIMIT_EXCEEDED, ResultCode.ADMIN_LIMIT_EXCEEDED);

    /** @param passwordVersion changes with the password, if the server tells when that was set */
    record Person(String id, String passwordVersion, Set<String> groups) {}

    /** @param password a salted hash of the one that was found right, or empty */
    record Answer(Optional<Person> person, String password) {
        boolean hasRightPassword() {
            return !password.isEmpty();
        }
    }

    private final LdapConfig config;
    private final LdapConnections connections;
    private final Breaker breaker;
    private final Cache<String, Answer> answers;
    private final String salt = Account.Token.newSecret();

    LdapUsers(LdapConfig config, Duration cacheTime, InstantSource clock) {
        this.config = config;
        this.connections = new LdapConnections(config);
        this.breaker = new Breaker("The LDAP directory", config.timeout(), clock);
        this.answers = Caffeine.newBuilder()
                .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
                .expireAfterWrite(cacheTime)
                .maximumSize(MAX_CACHED)
                .build();
    }

    Optional<Person> find(String name) {
        Answer answer = answers.getIfPresent(name);
        if (answer == null) {
            answer = ask(name, Optional.empty());
            // One that came with a password meanwhile is no older.
            answers.asMap().putIfAbsent(name, answer);
        }
        return answer.person();
    }

    Answer check(String name, String password) {
        // A server takes a bind with no password for an anonymous one, and says yes. Some end a password at a NUL.
        if (password.isEmpty() || password.contains("\0") || password.length() > MAX_PASSWORD_LENGTH) {
            return new Answer(Optional.empty(), "");
        }
        Answer known = answers.getIfPresent(name);
        if (known != null && known.password().equals(hashOf(password))) {
            return known;
        }
        Answer answer = ask(name, Optional.of(password));
        if (answer.hasRightPassword()) {
            answers.put(name, answer);
        }
        return answer;
    }

    private String hashOf(String password) {
        return Account.hashOf(salt + password);
    }

    private Answer ask(String name, Optional<String> password) {
        return breaker.call(() -> {
            try (LDAPConnection connection = connections.open()) {
                Optional<SearchResultEntry> found = entryOf(name, connection);
                if (found.isEmpty()) {
                    return new Answer(Optional.empty(), "");
                }
                Entry entry = found.get();
                // Before the bind, so that the groups do not depend on what the user may read.
                Person person = new Person(
                        digestOf(entry, IDS, entry.getParsedDN().toNormalizedString()),
                        digestOf(entry, PASSWORD_TIMES, ""),
                        groupsOf(entry.getAttributeValue(config.users().attribute()), entry.getDN(), connection));
                boolean isRight = password.isPresent() && binds(entry.getDN(), password.get(), connection);
                return new Answer(Optional.of(person), isRight ? hashOf(password.orElseThrow()) : "");
            }
        });
    }

    /** One person must have one name, or what is denied to the one could be done under the other. */
    private Optional<SearchResultEntry> entryOf(String name, LDAPConnection connection) throws LDAPException {
        LdapConfig.Search users = config.users();
        List<SearchResultEntry> entries = connection
                .search(
                        users.base(),
                        SearchScope.SUB,
                        Filter.createANDFilter(
                                Filter.createEqualityFilter(users.attribute(), name), users.filterFor(name, "")),
                        Stream.of(List.of(users.attribute()), IDS, PASSWORD_TIMES)
                                .flatMap(List::stream)
                                .toArray(String[]::new))
                .getSearchEntries();
        if (entries.isEmpty()) {
            return Optional.empty();
        }
        String[] names = entries.get(0).getAttributeValues(users.attribute());
        if (entries.size() > 1 || names == null || names.length > 1 || !Ascii.equalsIgnoreCase(names[0], name)) {
            LOG.warn("{} is refused: exactly one LDAP entry must have that as its only {}", name, users.attribute());
            return Optional.empty();
        }
        return Optional.of(entries.get(0));
    }

    /** @param name as the entry spells it, since case counts in {@code memberUid} */
    private Set<String> groupsOf(String name, String dn, LDAPConnection connection) throws LDAPException {
        LdapConfig.Search groups = config.groups();
        SearchResult found;
        try {
            found = connection.search(groups.base(), SearchScope.SUB, groups.filterFor(name, dn), groups.attribute());
        } catch (LDAPSearchException e) {
            if (LIMITS.contains(e.getResultCode())) {
                throw incomplete(name, "there are more than the server gives in one search");
            }
            if (e.getResultCode().equals(ResultCode.NO_SUCH_OBJECT)) {
                throw incomplete(name, "the server shows no entry " + groups.base() + ", which is ldap.group-base");
            }
            throw e;
        }
        if (found.getReferenceCount() > 0) {
            throw incomplete(name, "the server refers to another for a part of ldap.group-base");
        }
        Set<String> names = new HashSet<>();
        for (Entry group : found.getSearchEntries()) {
            String[] values = group.getAttributeValues(groups.attribute());
            if (values == null) {
                throw incomplete(name, group.getDN() + " shows no " + groups.attribute());
            }
            names.addAll(List.of(values));
        }
        return names;
    }

    private static CarbideException incomplete(String name, String reason) {
        LOG.warn("{} is refused, since not all of that user's LDAP groups can be learned: {}", name, reason);
        return ErrorCode.UNAVAILABLE.error("The LDAP directory does not tell all groups; the server's log says why");
    }

    private static boolean binds(String dn, String password, LDAPConnection connection) throws LDAPException {
        try {
            connection.bind(dn, password);
            return true;
        } catch (LDAPException e) {
            if (REFUSALS.contains(e.getResultCode())) {
                return false;
            }
            throw e;
        }
    }

    /** Of the first of these attributes that the entry has. */
    private static String digestOf(Entry entry, List<String> attributes, String otherwise) {
        return Hashing.sha256()
                .hashBytes(attributes.stream()
                        .map(entry::getAttributeValueBytes)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseGet(() -> otherwise.getBytes(UTF_8)))
                .toString();
    }
}

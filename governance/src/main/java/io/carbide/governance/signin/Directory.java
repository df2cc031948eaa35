package io.carbide.governance.signin;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import io.carbide.engine.statement.Identity;
import io.carbide.state.error.ErrorCode;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.StringUtils;

/**
 * The users who have no local account. Nothing of them is stored, so every server asks for itself. Where there is LDAP it
 * alone gives the groups, so that nobody has other groups by coming another way. An outage is UNAVAILABLE.
 */
final class Directory {
    private static final String BY_LDAP = "ldap:";
    private static final String BY_TOKEN = "oidc:";

    /** @param isKnown whether there is such a user, whatever the password */
    record Attempt(Optional<Identity> identity, boolean isKnown) {}

    private final DirectoryConfig config;
    private final BooleanSupplier hasWritersRules;
    private final Optional<LdapUsers> ldap;
    private final Optional<IssuedTokens> tokens;

    Directory(DirectoryConfig config, BooleanSupplier hasWritersRules, InstantSource clock) {
        this.hasWritersRules = hasWritersRules;
        this.config = config;
        this.ldap = config.ldap().map(server -> new LdapUsers(server, config.cacheTime(), clock));
        this.tokens = config.oidc().map(issuer -> new IssuedTokens(issuer, config.cacheTime(), clock));
    }

    boolean isIssued(String secret) {
        return tokens.isPresent() && IssuedTokens.hasForm(secret);
    }

    Attempt withPassword(String name, String password) {
        LdapUsers.Answer answer = ldap.orElseThrow().check(name, password);
        return new Attempt(
                answer.person()
                        .filter(person -> answer.hasRightPassword())
                        .map(person -> new Identity(
                                name, userOf(name, person.groups()).isAdministrator(), credentialOf(person))),
                answer.person().isPresent());
    }

    /** The token's holder, of whom {@link #userOf(Identity)} tells the rest. */
    Identity withToken(String token) {
        IssuedTokens.Holder holder = tokens.orElseThrow().holderOf(token);
        return new Identity(holder.name(), false, BY_TOKEN + holder.id());
    }

    Optional<User> find(String name) {
        return personOf(name).map(person -> userOf(name, person.groups()));
    }

    /** Empty if the credential no longer holds. */
    Optional<User> userOf(Identity signedIn) {
        String name = signedIn.user();
        String credential = signedIn.credential();
        if (credential.startsWith(BY_TOKEN)) {
            return tokens.flatMap(issued -> issued.holderOfKnown(StringUtils.removeStart(credential, BY_TOKEN)))
                    .filter(holder -> holder.name().equals(name))
                    .flatMap(holder -> ldap.isPresent() ? find(name) : Optional.of(userOf(name, holder.groups())));
        }
        // A local user who has been removed is not looked for.
        return Optional.of(name)
                .filter(any -> credential.startsWith(BY_LDAP))
                .flatMap(this::personOf)
                .filter(person -> StringUtils.equalsAny(credential, credentialOf(person), lastingCredentialOf(person)))
                .map(person -> userOf(name, person.groups()));
    }

    /** It holds for as long as the user's entry does. */
    Optional<String> lastingCredentialOf(String name) {
        if (ldap.isEmpty()) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "This would go on after the token of %s has expired, when nothing tells who that user is. Sign in as a local user",
                    name);
        }
        return personOf(name).map(Directory::lastingCredentialOf);
    }

    private Optional<LdapUsers.Person> personOf(String name) {
        return ldap.flatMap(users -> users.find(name));
    }

    private static String lastingCredentialOf(LdapUsers.Person person) {
        return BY_LDAP + person.id();
    }

    private static String credentialOf(LdapUsers.Person person) {
        return lastingCredentialOf(person) + ":" + person.passwordVersion();
    }

    private User userOf(String name, Set<String> groups) {
        if (!hasWritersRules.getAsBoolean()) {
            throw ErrorCode.UNAVAILABLE.error(
                    "This read-only server's ldap.*, oidc.* or directory.* keys differ from the writer's, so only local users can sign in");
        }
        return new User(
                name,
                shareOne(config.administrators(), groups),
                groups,
                Maps.filterValues(config.groupsByRole(), wanted -> shareOne(wanted, groups))
                        .keySet());
    }

    /** Case does not count in LDAP's names. At an issuer two groups may differ in nothing else. */
    private boolean shareOne(Set<String> wanted, Set<String> groups) {
        return wanted.stream().anyMatch(one -> groups.stream()
                .anyMatch(group -> ldap.isPresent() ? Ascii.equalsIgnoreCase(one, group) : one.equals(group)));
    }
}

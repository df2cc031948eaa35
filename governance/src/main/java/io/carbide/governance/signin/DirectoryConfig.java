package io.carbide.governance.signin;

import com.google.common.collect.Maps;
import io.carbide.state.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Where the users who have no local account come from, and what their groups give them.
 *
 * @param groupsByRole the groups whose members have each role
 * @param administrators the groups whose members are administrators
 * @param cacheTime how long an answer of the LDAP server, or the issuer's keys, are believed
 */
public record DirectoryConfig(
        Optional<LdapConfig> ldap,
        Optional<OidcConfig> oidc,
        Map<String, Set<String>> groupsByRole,
        Set<String> administrators,
        Duration cacheTime) {
    public static final DirectoryConfig NONE =
            new DirectoryConfig(Optional.empty(), Optional.empty(), Map.of(), Set.of(), Duration.ofSeconds(30));

    public DirectoryConfig {
        groupsByRole = Map.copyOf(groupsByRole);
        administrators = Set.copyOf(administrators);
    }

    public boolean isOn() {
        return ldap.isPresent() || oidc.isPresent();
    }

    /** An issuer alone tells of a user only through that user's own token. */
    public boolean canLookUp() {
        return ldap.isPresent();
    }

    /** Of all that decides who a user is, and of nothing that only says how the directory is reached. */
    String digestOfRules() {
        return Account.hashOf(Json.write(List.of(
                ldap.map(server -> List.of(server.users(), server.groups())).orElse(List.of()),
                oidc.map(issuer -> List.of(
                                issuer.issuer(),
                                new TreeSet<>(issuer.audiences()),
                                issuer.userClaim(),
                                issuer.groupsClaim().orElse("")))
                        .orElse(List.of()),
                new TreeMap<>(Maps.transformValues(groupsByRole, TreeSet::new)),
                new TreeSet<>(administrators))));
    }

    public Set<String> groupsOf(String role) {
        return groupsByRole.getOrDefault(role, Set.of());
    }
}

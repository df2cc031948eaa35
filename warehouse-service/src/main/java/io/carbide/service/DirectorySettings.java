package io.carbide.service;

import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import io.carbide.governance.signin.DirectoryConfig;
import io.carbide.governance.signin.LdapConfig;
import io.carbide.governance.signin.OidcConfig;
import io.carbide.state.error.ErrorCode;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the keys that docs/directory.md describes. */
final class DirectorySettings {
    private static final String ROLES = "directory.roles.";
    private static final String HOST = "([\\w.-]+|\\[[\\p{XDigit}:]+])(:\\d{1,5})?";
    private static final String ATTRIBUTE = "[A-Za-z][\\w-]*";
    private static final String DN = "a name such as ou=staff,dc=example,dc=com";
    private static final Splitter COMMAS = Splitter.on(',').trimResults().omitEmptyStrings();

    private DirectorySettings() {}

    static DirectoryConfig read(ConfigFile file) {
        Duration timeout = Duration.ofSeconds(file.number("directory.timeout-seconds", 1, 60, 5));
        Optional<LdapConfig> ldap = ldap(file, timeout);
        Optional<OidcConfig> oidc = file.text(
                        "oidc.issuer", "https://" + HOST + "(/[\\w./~%-]*)?", "an https URL, as in the tokens' iss")
                .map(issuer -> oidc(file, issuer, groupsClaim(file, ldap), timeout));
        DirectoryConfig config = new DirectoryConfig(
                ldap,
                oidc,
                roles(file),
                Set.copyOf(file.list("directory.administrators")),
                Duration.ofSeconds(file.number(
                        "directory.cache-seconds",
                        1,
                        3600,
                        DirectoryConfig.NONE.cacheTime().toSeconds())));
        boolean hasGroups =
                ldap.isPresent() || oidc.flatMap(OidcConfig::groupsClaim).isPresent();
        if (!hasGroups
                && !(config.groupsByRole().isEmpty() && config.administrators().isEmpty())) {
            throw ErrorCode.INVALID_SETTING.error(
                    "directory.roles.* and directory.administrators need groups. Set ldap.url, or oidc.issuer with oidc.groups-claim");
        }
        return config;
    }

    private static Optional<LdapConfig> ldap(ConfigFile file, Duration timeout) {
        List<String> servers = file.list(
                "ldap.url",
                url -> Preconditions.checkArgument(
                        url.matches("ldaps?://" + HOST + "/?"),
                        "ldap.url must be ldaps://HOST:PORT, or ldap://HOST:PORT for StartTLS, or several with commas"));
        if (servers.isEmpty()) {
            return Optional.empty();
        }
        Optional<Path> authorities = file.path("ldap.ca-cert");
        Optional<String> searcher = file.text("ldap.bind-dn", ".+", "the name of an entry that may search");
        return Optional.of(new LdapConfig(
                servers.stream().map(URI::create).toList(),
                authorities,
                searcher.orElse(""),
                searcher.map(any -> file.requiredText("ldap.bind-password", ".+", "the password of ldap.bind-dn"))
                        .orElse(""),
                new LdapConfig.Search(
                        file.requiredText("ldap.user-base", ".+", DN),
                        file.text("ldap.user-filter", "\\(.+\\)", "a filter in brackets")
                                .orElse("(objectClass=*)"),
                        file.text("ldap.user-attribute", ATTRIBUTE, "an attribute's name")
                                .orElse("uid")),
                new LdapConfig.Search(
                        file.requiredText("ldap.group-base", ".+", DN),
                        file.text(
                                        "ldap.group-filter",
                                        "\\(.*\\{(dn|user)}.*\\)",
                                        "a filter in brackets that has {dn} or {user}")
                                .orElse("(|(member={dn})(uniqueMember={dn})(memberUid={user}))"),
                        file.text("ldap.group-attribute", ATTRIBUTE, "an attribute's name")
                                .orElse("cn")),
                timeout));
    }

    private static OidcConfig oidc(ConfigFile file, String issuer, Optional<String> groupsClaim, Duration timeout) {
        return new OidcConfig(
                issuer,
                Set.copyOf(COMMAS.splitToList(
                        file.requiredText("oidc.audience", "[^,].*", "what the tokens' aud calls this server"))),
                file.path("oidc.ca-cert"),
                file.text("oidc.user-claim", "\\S+", "a claim's name").orElse("sub"),
                groupsClaim,
                timeout);
    }

    private static Optional<String> groupsClaim(ConfigFile file, Optional<LdapConfig> ldap) {
        Optional<String> given = file.text("oidc.groups-claim", "\\S*", "a claim's name, or nothing");
        if (ldap.isPresent() && given.isPresent()) {
            throw ErrorCode.INVALID_SETTING.error("Remove oidc.groups-claim: with ldap.url, all groups come from LDAP");
        }
        return Optional.of(given.orElse("groups")).filter(claim -> ldap.isEmpty() && !claim.isEmpty());
    }

    private static Map<String, Set<String>> roles(ConfigFile file) {
        Map<String, Set<String>> roles = new HashMap<>();
        file.section(ROLES, (key, groups) -> {
            String role = key.substring(ROLES.length()).toLowerCase(Locale.ROOT);
            Set<String> names = Set.copyOf(COMMAS.splitToList(groups));
            Preconditions.checkArgument(
                    !role.isEmpty() && !names.isEmpty(),
                    "%s must be %sROLE = GROUP, or several with commas",
                    key,
                    ROLES);
            Preconditions.checkArgument(roles.put(role, names) == null, "%s is set twice", key);
        });
        return roles;
    }
}

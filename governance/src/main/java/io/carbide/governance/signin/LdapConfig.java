package io.carbide.governance.signin;

import com.unboundid.ldap.sdk.DN;
import com.unboundid.ldap.sdk.Filter;
import com.unboundid.ldap.sdk.LDAPException;
import io.carbide.state.error.ErrorCode;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * How to reach an LDAP directory and to search it. Every connection has TLS: {@code ldap://} means StartTLS.
 *
 * @param servers replicas, which are tried in order
 * @param authorities a PEM file to trust in place of the JDK's authorities
 * @param bindDn who searches, or empty for nobody
 * @param timeout for each step
 */
public record LdapConfig(
        List<URI> servers,
        Optional<Path> authorities,
        String bindDn,
        String bindPassword,
        Search users,
        Search groups,
        Duration timeout) {
    /**
     * @param filter may have {@code {user}}, and that of groups {@code {dn}} too
     * @param attribute holds an entry's name
     */
    public record Search(String base, String filter, String attribute) {
        public Search {
            try {
                Filter.create(filter);
            } catch (LDAPException e) {
                throw ErrorCode.INVALID_SETTING.error("'%s' is no LDAP filter: %s", filter, e.getMessage());
            }
        }

        /** No user's name has a brace, so the name cannot bring in another placeholder. */
        Filter filterFor(String user, String dn) throws LDAPException {
            return Filter.create(
                    filter.replace("{user}", Filter.encodeValue(user)).replace("{dn}", Filter.encodeValue(dn)));
        }
    }

    public LdapConfig {
        servers = List.copyOf(servers);
        requireName("ldap.user-base", users.base());
        requireName("ldap.group-base", groups.base());
    }

    private static void requireName(String key, String base) {
        if (!DN.isValidDN(base)) {
            throw ErrorCode.INVALID_SETTING.error(
                    "%s must be an LDAP name, such as ou=staff,dc=example,dc=com, and '%s' is none", key, base);
        }
    }

    /** Leaves the password out of logs and messages. */
    @Override
    public String toString() {
        return servers.toString();
    }
}

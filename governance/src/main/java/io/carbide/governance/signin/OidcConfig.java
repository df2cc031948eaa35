package io.carbide.governance.signin;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/**
 * The OpenID Connect issuer whose tokens are accepted.
 *
 * @param issuer exactly as its tokens spell it
 * @param audiences a token must be meant for one of them
 * @param authorities a PEM file to trust in place of the JDK's authorities
 * @param groupsClaim which every token must have; empty if groups do not come from tokens
 * @param timeout for each step
 */
public record OidcConfig(
        String issuer,
        Set<String> audiences,
        Optional<Path> authorities,
        String userClaim,
        Optional<String> groupsClaim,
        Duration timeout) {
    public OidcConfig {
        audiences = Set.copyOf(audiences);
    }
}

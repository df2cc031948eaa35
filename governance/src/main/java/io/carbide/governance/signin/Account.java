package io.carbide.governance.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import at.favre.lib.crypto.bcrypt.BCrypt;
import com.google.common.hash.Hashing;
import io.carbide.state.error.ErrorCode;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A user as the users' file keeps one. The names of the components are part of that format.
 *
 * @param id tells this user from an earlier one of the same name
 * @param groups for Ranger's policies
 * @param passwordHash null for a user who has only tokens
 */
public record Account(
        String id,
        String name,
        boolean administrator,
        List<String> groups,
        @Nullable String passwordHash,
        List<Token> tokens) {
    static final String TOKEN_PREFIX = "carbide_";
    static final String NAME_RULE = "up to 64 small letters, digits and the signs _ . @ -";

    private static final Pattern NAME = Pattern.compile("[a-z0-9_][a-z0-9_.@-]{0,63}");
    private static final int COST = 10;
    private static final int MIN_PASSWORD_LENGTH = 8;

    /** All that bcrypt reads. */
    private static final int MAX_PASSWORD_BYTES = 72;

    private static final int TOKEN_BYTES = 32;

    /**
     * @param hash a token is random and long, so a quick hash hides it as well as a slow one
     * @param expires an instant, or null for never
     */
    public record Token(String name, String hash, @Nullable String expires) {
        public static String newSecret() {
            byte[] bytes = new byte[TOKEN_BYTES];
            new SecureRandom().nextBytes(bytes);
            return TOKEN_PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
        }

        public static Token of(String name, String secret, Optional<Instant> expires) {
            return new Token(
                    checked(name),
                    hashOf(secret),
                    expires.map(Instant::toString).orElse(null));
        }

        boolean isValidAt(Instant now) {
            return expires == null || now.isBefore(Instant.parse(expires));
        }
    }

    public Account {
        Objects.requireNonNull(id, "id");
        name = checked(name);
        groups = List.copyOf(groups);
        tokens = List.copyOf(tokens);
    }

    public static Account named(String name) {
        return new Account(UUID.randomUUID().toString(), name, false, List.of(), null, List.of());
    }

    static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    private static String checked(String name) {
        if (!isName(name)) {
            throw ErrorCode.INVALID_REQUEST.error("Invalid name '%s': use %s", name, NAME_RULE);
        }
        return name;
    }

    static String hashOf(String text) {
        return Hashing.sha256().hashString(text, UTF_8).toString();
    }

    public Account withPassword(String password) {
        if (password.length() < MIN_PASSWORD_LENGTH || password.getBytes(UTF_8).length > MAX_PASSWORD_BYTES) {
            throw ErrorCode.INVALID_REQUEST.error(
                    "A password must have at least %d characters and at most %d bytes",
                    MIN_PASSWORD_LENGTH, MAX_PASSWORD_BYTES);
        }
        return new Account(
                id,
                name,
                administrator,
                groups,
                BCrypt.withDefaults().hashToString(COST, password.toCharArray()),
                tokens);
    }

    /** Slow by design. */
    boolean hasPassword(String password) {
        return passwordHash != null
                && password.getBytes(UTF_8).length <= MAX_PASSWORD_BYTES
                && BCrypt.verifyer().verify(password.toCharArray(), passwordHash).verified;
    }

    public Account asAdministrator() {
        return new Account(id, name, true, groups, passwordHash, tokens);
    }

    public Account asOrdinaryUser() {
        return new Account(id, name, false, groups, passwordHash, tokens);
    }

    public Account withGroups(List<String> names) {
        return new Account(id, name, administrator, names, passwordHash, tokens);
    }

    public Account withToken(Token token) {
        if (tokens.stream().anyMatch(other -> other.name().equals(token.name()))) {
            throw ErrorCode.ALREADY_EXISTS.error("%s already has a token named %s", name, token.name());
        }
        return new Account(
                id,
                name,
                administrator,
                groups,
                passwordHash,
                Stream.concat(tokens.stream(), Stream.of(token)).toList());
    }

    public Account withoutToken(String tokenName) {
        List<Token> kept =
                tokens.stream().filter(token -> !token.name().equals(tokenName)).toList();
        if (kept.size() == tokens.size()) {
            throw ErrorCode.INVALID_REQUEST.error("%s has no token named %s", name, tokenName);
        }
        return new Account(id, name, administrator, groups, passwordHash, kept);
    }

    @Override
    public String toString() {
        return name;
    }
}

package io.carbide.governance.signin;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Checks the bearer tokens of one OpenID Connect issuer, and keeps the good ones for connections that stay open. */
final class IssuedTokens {
    /** Only those of a public key: with any other, whoever has read the issuer's keys could sign. */
    private static final Set<JWSAlgorithm> ALGORITHMS =
            Set.copyOf(Sets.union(JWSAlgorithm.Family.RSA, JWSAlgorithm.Family.EC));

    private static final Pattern FORM = Pattern.compile("ey[\\w-]++\\.[\\w-]++\\.[\\w-]*+");
    private static final int MAX_LENGTH = 32 << 10;
    private static final int MAX_KEPT_CHARACTERS = 32 << 20;
    private static final int MAX_REASON = 200;

    /** Made-up tokens cannot have the keys fetched more often. */
    private static final Duration BETWEEN_FETCHES = Duration.ofSeconds(1);

    /** @param id names the token, and is no secret */
    record Holder(String id, String name, Set<String> groups, Instant expires) {}

    private record Checked(String token, Holder holder, JWKSet keys) {}

    private final OidcConfig config;
    private final Duration cacheTime;
    private final InstantSource clock;
    private final IssuerKeys keys;
    private final Cache<String, Checked> checked = Caffeine.newBuilder()
            .maximumWeight(MAX_KEPT_CHARACTERS)
            .weigher((String id, Checked token) -> token.token().length())
            .expireAfterAccess(Duration.ofDays(1))
            .build();

    IssuedTokens(OidcConfig config, Duration cacheTime, InstantSource clock) {
        this.config = config;
        this.cacheTime = cacheTime;
        this.clock = clock;
        this.keys = new IssuerKeys(config, clock);
    }

    static boolean hasForm(String secret) {
        return FORM.matcher(secret).matches();
    }

    /** Fails with UNAUTHENTICATED for a bad token, and with UNAVAILABLE if the issuer's keys cannot be had. */
    Holder holderOf(String token) {
        String id = Account.hashOf(token);
        Checked known = checked.getIfPresent(id);
        if (known != null && !clock.instant().isBefore(known.holder().expires())) {
            throw expired();
        }
        // A key that the issuer has withdrawn ends its tokens.
        if (known == null || known.keys() != keys.newerThan(cacheTime)) {
            known = check(id, token);
            checked.put(id, known);
        }
        return known.holder();
    }

    /** The same for a token that was shown earlier. */
    Optional<Holder> holderOfKnown(String id) {
        return Optional.ofNullable(checked.getIfPresent(id)).map(known -> holderOf(known.token()));
    }

    private Checked check(String id, String token) {
        if (token.length() > MAX_LENGTH) {
            throw refusal("it has more than " + MAX_LENGTH + " characters");
        }
        try {
            SignedJWT signed = SignedJWT.parse(token);
            if (!ALGORITHMS.contains(signed.getHeader().getAlgorithm())) {
                throw refusal("it must be signed with an RSA or an elliptic-curve key");
            }
            JWKSet published = keys.newerThan(cacheTime);
            if (selectorOf(published).selectJWSKeys(signed.getHeader(), null).isEmpty()) {
                published = keys.newerThan(BETWEEN_FETCHES);
            }
            return new Checked(token, holderIn(id, processorOf(published).process(signed, null)), published);
        } catch (ParseException | BadJOSEException | JOSEException e) {
            throw refusal(String.valueOf(e.getMessage()));
        }
    }

    private static JWSVerificationKeySelector<SecurityContext> selectorOf(JWKSet published) {
        return new JWSVerificationKeySelector<>(ALGORITHMS, new ImmutableJWKSet<>(published));
    }

    private DefaultJWTProcessor<SecurityContext> processorOf(JWKSet published) {
        DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
        processor.setJWSTypeVerifier(new DefaultJOSEObjectTypeVerifier<>(
                JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), new JOSEObjectType("application/at+jwt"), null));
        processor.setJWSKeySelector(selectorOf(published));
        JWTClaimsSet exact = new JWTClaimsSet.Builder().issuer(config.issuer()).build();
        // The library asks these sets whether they hold null.
        processor.setJWTClaimsSetVerifier(
                new DefaultJWTClaimsVerifier<>(
                        new HashSet<>(config.audiences()), exact, new HashSet<>(List.of("exp")), null) {
                    @Override
                    protected Date currentTime() {
                        return Date.from(clock.instant());
                    }
                });
        return processor;
    }

    private Holder holderIn(String id, JWTClaimsSet claims) throws ParseException {
        Date expiry = claims.getExpirationTime();
        // The library's allowance for clocks that differ is left to a token's start alone.
        if (expiry == null || !clock.instant().isBefore(expiry.toInstant())) {
            throw expired();
        }
        // Unicode's lower case would make one name of two, as of K and the sign for kelvin.
        String name = Ascii.toLowerCase(StringUtils.defaultString(claims.getStringClaim(config.userClaim())));
        if (!Account.isName(name)) {
            throw refusal("its claim " + config.userClaim() + " must be a name of " + Account.NAME_RULE);
        }
        if (config.userClaim().equals("email")
                && !String.valueOf(claims.getClaim("email_verified")).equals("true")) {
            throw refusal("the issuer has not verified its email address");
        }
        return new Holder(
                id,
                name,
                config.groupsClaim().map(claim -> groupsIn(claims, claim)).orElse(Set.of()),
                expiry.toInstant());
    }

    /** A user can often ask for a token without the claim, and issuers leave out a list that is long. */
    private static Set<String> groupsIn(JWTClaimsSet claims, String claim) {
        Object groups = claims.getClaim(claim);
        if (groups instanceof String only) {
            return Set.of(only);
        }
        if (groups instanceof List<?> list && list.stream().allMatch(String.class::isInstance)) {
            return list.stream().map(String.class::cast).collect(Collectors.toSet());
        }
        throw refusal("its claim " + claim + " must list the user's groups, even if there are none");
    }

    private static CarbideException expired() {
        return refusal("it has expired");
    }

    private static CarbideException refusal(String reason) {
        return ErrorCode.UNAUTHENTICATED.error("The token is refused: %s", StringUtils.abbreviate(reason, MAX_REASON));
    }
}

package io.carbide.governance.signin;

import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jose.util.ResourceRetriever;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The public keys that an issuer has published, found by OpenID Connect Discovery. */
final class IssuerKeys {
    private static final int MAX_DOCUMENT_BYTES = 1 << 20;

    private record Fetched(JWKSet keys, Instant at) {}

    private final String issuer;
    private final InstantSource clock;
    private final ResourceRetriever web;
    private final Breaker breaker;
    private volatile @Nullable Fetched latest;

    IssuerKeys(OidcConfig config, InstantSource clock) {
        int timeout = (int) config.timeout().toMillis();
        this.issuer = config.issuer();
        this.clock = clock;
        this.web = new DefaultResourceRetriever(
                timeout, timeout, MAX_DOCUMENT_BYTES, true, Tls.forClient(config.authorities()));
        this.breaker = new Breaker("The OpenID Connect issuer", config.timeout(), clock);
    }

    /** The same object until they are fetched again. It fails rather than give older ones. */
    JWKSet newerThan(Duration age) {
        Fetched known = latest;
        Instant now = clock.instant();
        if (known == null || !now.isBefore(known.at().plus(age))) {
            known = new Fetched(breaker.call(this::fetch), now);
            latest = known;
        }
        return known.keys();
    }

    private JWKSet fetch() throws IOException, ParseException {
        Map<String, Object> description = JSONObjectUtils.parse(
                read(URI.create(StringUtils.removeEnd(issuer, "/") + "/.well-known/openid-configuration")));
        if (!issuer.equals(description.get("issuer"))) {
            throw new IOException(
                    "it calls itself %s, but oidc.issuer is %s".formatted(description.get("issuer"), issuer));
        }
        URI keys = JSONObjectUtils.getURI(description, "jwks_uri");
        if (keys == null || !"https".equals(keys.getScheme())) {
            throw new IOException("its jwks_uri must be an https URL, but is " + keys);
        }
        return JWKSet.parse(read(keys));
    }

    private String read(URI address) throws IOException {
        try {
            return web.retrieveResource(address.toURL()).getContent();
        } catch (IOException e) {
            throw new IOException(address + ": " + e, e);
        }
    }
}

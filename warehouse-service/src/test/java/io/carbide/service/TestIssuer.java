package io.carbide.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.crypto.factories.DefaultJWSSignerFactory;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.carbide.state.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** An OpenID Connect issuer on loopback: it describes itself, publishes keys and signs tokens. */
public final class TestIssuer implements AutoCloseable {
    private final TestKeys keys;
    private final HttpsServer server;
    private final AtomicInteger fetches = new AtomicInteger();
    private volatile List<JWK> published = List.of(newKey("first"));
    private volatile boolean isDown;

    public TestIssuer(TestKeys keys) throws IOException, JOSEException {
        this.keys = keys;
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(keys.tls().context()));
        serve(
                "/realm/.well-known/openid-configuration",
                () -> Json.write(Map.of("issuer", url(), "jwks_uri", url() + "/keys")));
        serve("/realm/keys", () -> {
            fetches.incrementAndGet();
            return new JWKSet(published).toString();
        });
        server.start();
    }

    private void serve(String path, Supplier<String> document) {
        server.createContext(path, exchange -> {
            byte[] body = document.get().getBytes(UTF_8);
            exchange.sendResponseHeaders(isDown ? 503 : 200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
    }

    public static JWK newKey(String id) throws JOSEException {
        return new ECKeyGenerator(Curve.P_256).keyID(id).generate();
    }

    public String url() {
        return "https://127.0.0.1:" + server.getAddress().getPort() + "/realm";
    }

    public String settings() {
        return """
                oidc.issuer = %s
                oidc.audience = carbide, reports
                oidc.ca-cert = %s
                """
                .formatted(url(), keys.certificate());
    }

    /** The first signs from now on. */
    public void publish(JWK... current) {
        published = List.of(current);
    }

    public JWK key() {
        return published.get(0);
    }

    public int fetches() {
        return fetches.get();
    }

    public void setDown(boolean down) {
        isDown = down;
    }

    public JWTClaimsSet.Builder claims(String user, Instant expires) {
        return new JWTClaimsSet.Builder()
                .issuer(url())
                .audience(List.of("mail", "carbide"))
                .subject(user)
                .claim("groups", List.of())
                .expirationTime(Date.from(expires));
    }

    public String sign(JWTClaimsSet.Builder claims) throws JOSEException {
        return sign(claims, key());
    }

    public static String sign(JWTClaimsSet.Builder claims, JWK key) throws JOSEException {
        JWSAlgorithm algorithm = key instanceof RSAKey ? JWSAlgorithm.RS256 : JWSAlgorithm.ES256;
        return sign(
                claims,
                new JWSHeader.Builder(algorithm).keyID(key.getKeyID()),
                new DefaultJWSSignerFactory().createJWSSigner(key));
    }

    public static String sign(JWTClaimsSet.Builder claims, JWSHeader.Builder header, JWSSigner signer)
            throws JOSEException {
        SignedJWT token = new SignedJWT(header.build(), claims.build());
        token.sign(signer);
        return token.serialize();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}

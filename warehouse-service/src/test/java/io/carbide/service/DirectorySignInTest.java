package io.carbide.service;

import static io.carbide.state.error.ErrorCode.INVALID_SETTING;
import static io.carbide.state.error.ErrorCode.NOT_SUPPORTED;
import static io.carbide.state.error.ErrorCode.TOO_MANY_REQUESTS;
import static io.carbide.state.error.ErrorCode.UNAUTHENTICATED;
import static io.carbide.state.error.ErrorCode.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.collect.Maps;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.unboundid.ldap.protocol.ExtendedResponseProtocolOp;
import com.unboundid.ldap.protocol.LDAPMessage;
import com.unboundid.ldap.sdk.Attribute;
import com.unboundid.ldap.sdk.LDAPException;
import io.carbide.engine.statement.Identity;
import io.carbide.governance.signin.Account;
import io.carbide.governance.signin.SignIn;
import io.carbide.governance.signin.User;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From the configuration file to an identity, against a real LDAP server and issuer, on a clock that the test moves. */
@Tag("slow")
@Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DirectorySignInTest {
    private static final String HERE = "192.0.2.1";
    private static final String PASSWORD = "kim's pässword";
    private static final Account ROOT =
            Account.named("root").withPassword("root's password").asAdministrator();
    private static final String ROLES =
            """
            directory.roles.Analysts = Data Team, other
            directory.administrators = keepers
            """;

    private static Path folder;
    private static TestKeys keys;

    private final List<String> audited = new CopyOnWriteArrayList<>();
    private volatile Instant now = Instant.parse("2025-03-01T00:00:00Z");
    private volatile Map<String, Account> local = Map.of("root", ROOT);
    private TestLdap ldap;
    private TestIssuer issuer;

    @BeforeAll
    static void makeKeys(@TempDir Path temporary) throws IOException {
        folder = temporary;
        keys = TestKeys.in(folder);
    }

    @BeforeEach
    void start() throws LDAPException, IOException, JOSEException {
        ldap = new TestLdap(keys);
        ldap.addUser("kim", PASSWORD);
        ldap.setMembers("data team", "kim");
        issuer = new TestIssuer(keys);
    }

    @AfterEach
    void stop() {
        ldap.close();
        issuer.close();
    }

    private SignIn signIn(String settings) throws IOException {
        Path file = Files.writeString(folder.resolve("carbide.properties"), "sign-in.max-failures = 3\n" + settings);
        return new SignIn(
                ServerConfig.read(file).governance().signIn(),
                () -> local,
                () -> true,
                () -> now,
                (user, address) -> audited.add(user));
    }

    private String withLdap() {
        return ldap.settings(ldap.url("ldaps")) + ROLES;
    }

    private void pass(int seconds) {
        now = now.plusSeconds(seconds);
    }

    private JWTClaimsSet.Builder kim() {
        return issuer.claims("kim", now.plusSeconds(600));
    }

    private static void assertFails(ErrorCode code, String part, ThrowingCallable attempt) {
        CarbideException failure = catchThrowableOfType(CarbideException.class, attempt);
        assertThat(failure).as("%s: %s", code, part).hasMessageContaining(part);
        assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ldaps", "starttls"})
    void aPasswordGivesTheUserWithGroupsAndRoles(String listener) throws IOException {
        SignIn signIn = signIn(ldap.settings(ldap.url("plain") + ", " + ldap.url(listener)) + ROLES);
        User kim = new User("kim", false, Set.of("data team"), Set.of("analysts"));
        assertThat(signIn.userOf(signIn.withPassword("Kim", PASSWORD, HERE))).isEqualTo(kim);
        assertThat(signIn.find("kim")).contains(kim);
        assertThat(signIn.find("lee")).isEmpty();
        assertFails(UNAUTHENTICATED, "is wrong", () -> signIn.withPassword("kim", "guess", HERE));
        assertFails(UNAUTHENTICATED, "is wrong", () -> signIn.withPassword("lee", PASSWORD, HERE));
        assertThat(audited).containsExactly("kim", "");
    }

    @Test
    void noPasswordGoesToAServerWithoutTlsOrWithAnotherCertificate() throws IOException {
        for (String settings : List.of(
                ldap.settings(ldap.url("plain")),
                ldap.settings(ldap.url("ldaps").replace("127.0.0.1", "localhost")),
                ldap.settings(ldap.url("starttls").replace("127.0.0.1", "localhost")),
                ldap.settings(ldap.url("ldaps")).replace("ldap.ca-cert", "#"),
                ldap.settings(ldap.url("starttls")).replace("ldap.ca-cert", "#"))) {
            assertFails(UNAVAILABLE, "LDAP", () -> signIn(settings).withPassword("kim", PASSWORD, HERE));
        }
        assertThat(ldap.passwordsSeen()).isEmpty();
    }

    @Test
    void emptyPasswordsPatternsAndLocalSecretsNeverReachTheDirectory() throws IOException, LDAPException {
        ldap.addUser("root", "the directory's own");
        SignIn signIn = signIn(withLdap());
        Map.of("kim", "", "KIM", "\0", "k*", PASSWORD, "kim)(uid=*", PASSWORD, "kim ", PASSWORD, "lee", "carbide_token")
                .forEach((user, password) ->
                        assertFails(UNAUTHENTICATED, "is wrong", () -> signIn.withPassword(user, password, HERE)));
        assertFails(UNAUTHENTICATED, "is wrong", () -> signIn.withPassword("root", "the directory's own", HERE));
        assertThat(signIn.withPassword("root", "root's password", HERE).isAdministrator())
                .isTrue();
        assertThat(ldap.passwordsSeen()).isEmpty();
    }

    @Test
    void guessesAreLimitedBeforeTheyReachTheDirectory() throws IOException {
        SignIn signIn = signIn(withLdap());
        for (int i = 0; i < 3; i++) {
            assertFails(UNAUTHENTICATED, "is wrong", () -> signIn.withPassword("kim", "guess", HERE));
        }
        assertFails(TOO_MANY_REQUESTS, "Too many", () -> signIn.withPassword("kim", PASSWORD, HERE));
        assertThat(ldap.passwordsSeen()).doesNotContain(PASSWORD);
    }

    @Test
    void aLocalAccountTakesTheNameAndALostFileDoesNotGiveItAway() throws IOException, JOSEException, LDAPException {
        ldap.addUser("root", PASSWORD);
        SignIn signIn = signIn(withLdap() + issuer.settings());
        String rootsToken = issuer.sign(kim().subject("ROOT"));
        assertFails(UNAUTHENTICATED, "local user's name", () -> signIn.withToken(rootsToken, HERE));
        Identity kim = signIn.withPassword("kim", PASSWORD, HERE);
        Identity root = signIn.withPassword("root", "root's password", HERE);
        local = Maps.uniqueIndex(List.of(Account.named("kim").asAdministrator()), Account::name);
        assertFails(UNAUTHENTICATED, "no longer valid", () -> signIn.confirm(kim));
        assertFails(UNAUTHENTICATED, "no longer valid", () -> signIn.confirm(root));
        local = Map.of();
        assertFails(UNAUTHENTICATED, "is wrong", () -> signIn.withPassword("root", PASSWORD, HERE));
        assertFails(INVALID_SETTING, "needs a local user", () -> signIn(withLdap()));
    }

    @Test
    void changesReachOpenConnectionsWithinTheCacheTime() throws IOException, LDAPException {
        SignIn signIn = signIn(withLdap());
        Identity kim = signIn.withPassword("kim", PASSWORD, HERE);
        Identity lasting = signIn.lasting(kim);
        ldap.setMembers("data team");
        ldap.setMembers("Keepers", "kim");
        pass(29);
        assertThat(signIn.withPassword("kim", PASSWORD, HERE)).isEqualTo(kim);
        assertThat(ldap.passwordsSeen()).containsOnlyOnce(PASSWORD);
        pass(1);
        assertThat(signIn.userOf(kim)).isEqualTo(new User("kim", true, Set.of("Keepers"), Set.of()));

        ldap.set("kim", "userPassword", "another");
        ldap.set("kim", "pwdChangedTime", "20250301000030Z");
        pass(30);
        assertFails(UNAUTHENTICATED, "no longer valid", () -> signIn.confirm(kim));
        assertFails(UNAUTHENTICATED, "is wrong", () -> signIn.withPassword("kim", PASSWORD, HERE));
        assertThat(signIn.userOf(lasting).name()).isEqualTo("kim");

        ldap.set("kim", "disabled", "true");
        pass(30);
        assertFails(UNAUTHENTICATED, "no longer valid", () -> signIn.confirm(lasting));
        ldap.server().delete(TestLdap.dnOf("kim"));
        ldap.addUser("kim", PASSWORD);
        pass(30);
        assertThat(signIn.find("kim")).isPresent();
        assertFails(UNAUTHENTICATED, "no longer valid", () -> signIn.confirm(lasting));
    }

    @Test
    void aUserWithTwoNamesOrWithGroupsUntoldIsRefused() throws IOException, LDAPException {
        ldap.addUser("lee", PASSWORD);
        ldap.set("lee", "uid", "lee", "alias");
        assertThat(signIn(withLdap()).find("alias")).isEmpty();
        assertFails(UNAVAILABLE, "all groups", () -> signIn(withLdap() + "ldap.group-attribute = description")
                .find("kim"));
        assertFails(UNAVAILABLE, "LDAP", () -> signIn(withLdap().replace("ou=groups", "ou=gone"))
                .find("kim"));

        ldap.addUser("max", PASSWORD);
        for (int i = 0; i < 6; i++) {
            ldap.setMembers("team " + i, "max");
        }
        SignIn signIn = signIn(withLdap());
        assertFails(UNAVAILABLE, "all groups", () -> signIn.withPassword("max", PASSWORD, HERE));
        assertThat(signIn.find("kim")).isPresent();

        ldap.server()
                .add(
                        "ou=abroad," + TestLdap.GROUPS,
                        new Attribute("objectClass", "referral"),
                        new Attribute("ref", ldap.url("plain") + "/" + TestLdap.GROUPS));
        pass(30);
        assertFails(UNAVAILABLE, "all groups", () -> signIn.find("kim"));
    }

    @Test
    void anOutageLetsNobodyInAndLocksNobodyOut() throws IOException, LDAPException, JOSEException {
        SignIn signIn = signIn(withLdap() + issuer.settings());
        String token = issuer.sign(kim());
        List<Identity> connected = List.of(signIn.withPassword("kim", PASSWORD, HERE), signIn.withToken(token, HERE));
        ldap.stop();
        issuer.setDown(true);
        pass(30);
        for (int i = 0; i < 40; i++) {
            assertFails(UNAVAILABLE, "LDAP", () -> signIn.withPassword("kim", PASSWORD, HERE));
            assertFails(UNAVAILABLE, "issuer", () -> signIn.withToken(token, HERE));
        }
        connected.forEach(identity -> assertFails(UNAVAILABLE, "cannot be used", () -> signIn.confirm(identity)));
        assertFails(UNAVAILABLE, "LDAP", () -> signIn.find("kim"));
        assertThat(signIn.withPassword("root", "root's password", HERE).user()).isEqualTo("root");
        assertThat(audited).isEmpty();

        ldap.restart();
        issuer.setDown(false);
        pass(1);
        assertThat(connected).map(signIn::confirm).isEqualTo(connected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ldaps", "ldap"})
    void aDirectoryThatHangsKeepsOnlyOneCallerWaiting(String scheme) throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            SignIn signIn = signIn(
                    ldap.settings(scheme + "://127.0.0.1:" + silent.getLocalPort()) + "directory.timeout-seconds = 1");
            assertFails(UNAVAILABLE, "LDAP", () -> signIn.withPassword("kim", PASSWORD, HERE));
            silent.accept().close();
            Identity root = signIn.withPassword("root", "root's password", HERE);
            pass(1);
            CompletableFuture<Identity> waiting =
                    CompletableFuture.supplyAsync(() -> signIn.withPassword("kim", PASSWORD, HERE));
            try (Socket held = silent.accept()) {
                assertFails(UNAVAILABLE, "LDAP", () -> signIn.find("lee"));
                assertThat(signIn.withPassword("root", "root's password", HERE)).isEqualTo(root);
                assertThat(waiting).isNotDone();
                if (scheme.equals("ldap")) {
                    // This time it agrees to StartTLS, and hangs in the handshake.
                    held.getOutputStream()
                            .write(new LDAPMessage(1, new ExtendedResponseProtocolOp(0, null, null, null, null, null))
                                    .encode()
                                    .encode());
                }
                assertThat(waiting.handle((identity, failure) -> failure).join())
                        .hasMessageContaining("LDAP");
            }
        }
    }

    @Test
    void aTokenGivesItsUserUntilItExpires() throws IOException, JOSEException {
        SignIn signIn = signIn(issuer.settings() + ROLES);
        String token = issuer.sign(kim().subject("Kim").claim("groups", List.of("Data Team", "KEEPERS")));
        Identity kim = signIn.withHeader("Bearer " + token, HERE);
        assertThat(signIn.userOf(kim))
                .isEqualTo(new User("kim", false, Set.of("Data Team", "KEEPERS"), Set.of("analysts")));
        assertThat(signIn.withPassword("kim", token, HERE)).isEqualTo(kim);
        assertThat(signIn.withToken(issuer.sign(kim().claim("groups", "keepers")), HERE)
                        .isAdministrator())
                .isTrue();
        assertFails(UNAUTHENTICATED, "for the user kim", () -> signIn.withPassword("lee", token, HERE));
        assertThat(signIn.find("kim")).isEmpty();
        assertFails(NOT_SUPPORTED, "local user", () -> signIn.lasting(kim));
        pass(599);
        assertThat(signIn.confirm(kim)).isEqualTo(kim);
        pass(1);
        assertFails(UNAUTHENTICATED, "expired", () -> signIn.confirm(kim));
    }

    @Test
    void aTokenThatIsForgedOrMeantForOthersIsRefused() throws IOException, JOSEException {
        JWK rsa = new RSAKeyGenerator(2048).keyID("rsa").generate();
        JWK own = issuer.key();
        issuer.publish(own, rsa);
        JWK foreign = TestIssuer.newKey("first");
        SignIn signIn = signIn(issuer.settings());
        assertThat(signIn.withToken(TestIssuer.sign(kim(), rsa), HERE).user()).isEqualTo("kim");
        String[] good = issuer.sign(kim()).split("\\.");
        Map<String, String> reasons = Map.ofEntries(
                Map.entry(new PlainJWT(kim().build()).serialize(), "JWS header"),
                Map.entry(
                        TestIssuer.sign(
                                kim(),
                                new JWSHeader.Builder(JWSAlgorithm.HS256).keyID("rsa"),
                                new MACSigner(rsa.toRSAKey().toPublicKey().getEncoded())),
                        "RSA or an elliptic-curve key"),
                Map.entry(
                        TestIssuer.sign(
                                kim(),
                                new JWSHeader.Builder(JWSAlgorithm.ES256).jwk(foreign.toPublicJWK()),
                                new ECDSASigner(foreign.toECKey())),
                        "signature"),
                Map.entry(
                        TestIssuer.sign(
                                kim(),
                                new JWSHeader.Builder(JWSAlgorithm.ES256).type(new JOSEObjectType("logout+jwt")),
                                new ECDSASigner(own.toECKey())),
                        "logout+jwt"),
                Map.entry(TestIssuer.sign(kim(), foreign), "signature"),
                Map.entry(
                        good[0] + "." + kim().subject("lee").build().toPayload().toBase64URL() + "." + good[2],
                        "signature"),
                Map.entry(issuer.sign(kim().issuer(issuer.url() + "2")), "iss"),
                Map.entry(issuer.sign(kim().issuer(null)), "iss"),
                Map.entry(issuer.sign(kim().audience("mail")), "aud"),
                Map.entry(issuer.sign(kim().claim("aud", null)), "aud"),
                Map.entry(issuer.sign(kim().expirationTime(null)), "exp"),
                Map.entry(issuer.sign(kim().expirationTime(Date.from(now))), "expired"),
                Map.entry(issuer.sign(kim().notBeforeTime(Date.from(now.plusSeconds(61)))), "before"),
                Map.entry(issuer.sign(kim().subject("\u212Aim")), "claim sub"),
                Map.entry(issuer.sign(kim().subject(null)), "claim sub"),
                Map.entry(issuer.sign(kim().claim("groups", null)), "claim groups"),
                Map.entry(issuer.sign(kim().claim("groups", List.of("a", 1))), "claim groups"),
                Map.entry("eyJ.e30.x", "refused"));
        reasons.forEach((token, reason) ->
                assertFails(UNAUTHENTICATED, reason, () -> signIn.withToken(token, "from " + token)));

        SignIn byMail = signIn(issuer.settings() + "oidc.user-claim = email\noidc.groups-claim =");
        JWTClaimsSet.Builder mail = kim().claim("email", "kim@example.com").claim("groups", null);
        assertFails(UNAUTHENTICATED, "not verified", () -> byMail.withToken(issuer.sign(mail), HERE));
        assertThat(byMail.withToken(issuer.sign(mail.claim("email_verified", true)), HERE)
                        .user())
                .isEqualTo("kim@example.com");
    }

    @Test
    void aNewKeyIsFetchedAndAWithdrawnOneEndsItsTokens() throws IOException, JOSEException {
        SignIn signIn = signIn(issuer.settings());
        Identity early = signIn.withToken(issuer.sign(kim()), HERE);
        JWK next = TestIssuer.newKey("next");
        issuer.publish(next, issuer.key());
        pass(1);
        Identity late = signIn.withToken(issuer.sign(kim()), HERE);
        for (int i = 0; i < 5; i++) {
            String madeUp = TestIssuer.sign(kim(), TestIssuer.newKey("unknown " + i));
            assertFails(UNAUTHENTICATED, "no matching key", () -> signIn.withToken(madeUp, madeUp));
        }
        assertThat(signIn.confirm(early)).isEqualTo(early);
        assertThat(issuer.fetches()).isEqualTo(2);
        issuer.publish(next);
        pass(30);
        assertFails(UNAUTHENTICATED, "no matching key", () -> signIn.confirm(early));
        assertThat(signIn.confirm(late)).isEqualTo(late);
    }

    @Test
    void keysComeOnlyFromTheIssuerThatIsNamed() throws JOSEException {
        String token = issuer.sign(kim());
        for (String settings : List.of(
                issuer.settings().replace("oidc.ca-cert", "#"),
                issuer.settings().replace("127.0.0.1", "localhost"),
                issuer.settings().replace("/realm", "/realm/"))) {
            assertFails(UNAVAILABLE, "issuer", () -> signIn(settings).withToken(token, HERE));
        }
        assertThat(issuer.fetches()).isZero();
    }

    @Test
    void besideLdapATokenOnlyNamesTheUser() throws IOException, JOSEException {
        SignIn signIn = signIn(withLdap() + issuer.settings());
        String token = issuer.sign(kim().claim("groups", List.of("keepers")));
        Identity kim = signIn.withPassword("kim", token, HERE);
        assertThat(List.of(kim, signIn.lasting(kim)))
                .map(signIn::userOf)
                .containsOnly(new User("kim", false, Set.of("data team"), Set.of("analysts")));
        assertFails(UNAUTHENTICATED, "no user lee", () -> signIn.withToken(issuer.sign(kim().subject("lee")), HERE));
        assertThat(ldap.passwordsSeen()).doesNotContain(token);
    }

    @Test
    void aWrongSettingIsNamed() {
        Map.of(
                        ldap.settings("http://127.0.0.1"),
                        "ldap.url must be",
                        withLdap().replace("ldap.bind-password", "#"),
                        "ldap.bind-password must be set",
                        withLdap().replace("ldap.group-base", "#"),
                        "ldap.group-base must be set",
                        withLdap().replace("disabled=true", "disabled"),
                        "is no LDAP filter",
                        withLdap() + "ldap.group-filter = (cn=*)",
                        "{dn} or {user}",
                        withLdap().replace("server.pem", "gone.pem"),
                        "gone.pem",
                        withLdap() + issuer.settings() + "oidc.groups-claim = teams",
                        "all groups come from LDAP",
                        issuer.settings().replace("https", "http"),
                        "oidc.issuer must be an https URL",
                        issuer.settings().replace("oidc.audience", "#"),
                        "oidc.audience must be set",
                        ROLES,
                        "need groups")
                .forEach((settings, part) -> assertFails(INVALID_SETTING, part, () -> signIn(settings)));
    }
}

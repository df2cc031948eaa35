package io.carbide.governance.signin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.carbide.engine.statement.Identity;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.grant.Grants;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignInTest {
    private static final String HERE = "192.0.2.1";
    private static final Account ANN = Account.named("ann").withPassword("ann's pässword: 1");

    @TempDir
    Path folder;

    private final List<String> failures = new ArrayList<>();
    private Instant now = Instant.parse("2025-03-01T00:00:00Z");

    private UsersFile users() {
        return UsersFile.in(folder);
    }

    private SignIn signIn(String host) {
        return new SignIn(
                new SignInConfig(host, Optional.empty(), List.of(), 3, Duration.ofMinutes(5)),
                users(),
                () -> now,
                all -> {},
                (user, address) -> failures.add(user));
    }

    private static ErrorCode refusalOf(Runnable attempt) {
        return catchThrowableOfType(CarbideException.class, attempt::run).code();
    }

    @Test
    void theFirstUserEndsTheOwnersAccessAndLosingTheFileDoesNotBringItBack() throws IOException {
        SignIn signIn = signIn("127.0.0.1");
        assertThat(signIn.withHeader(null, HERE)).isEqualTo(Identity.OWNER);
        users().add(ANN);
        assertThat(refusalOf(() -> signIn.withHeader(null, HERE))).isEqualTo(ErrorCode.UNAUTHENTICATED);
        assertThat(refusalOf(() -> signIn.confirm(Identity.OWNER.claiming("ann"))))
                .isEqualTo(ErrorCode.UNAUTHENTICATED);
        Files.delete(users().file());
        assertThat(refusalOf(() -> signIn.confirm(Identity.OWNER))).isEqualTo(ErrorCode.UNAUTHENTICATED);
    }

    @Test
    void aLastingIdentityOutlivesThePasswordButNotTheAccount() {
        users().add(ANN);
        SignIn signIn = signIn("127.0.0.1");
        Identity lasting = signIn.lasting(signIn.withPassword("ann", "ann's pässword: 1", HERE));

        users().update("ann", account -> account.withPassword("a new password"));
        assertThat(signIn.confirm(lasting)).isEqualTo(lasting);
        assertThat(refusalOf(() -> signIn.withPassword("ann", lasting.credential(), HERE)))
                .isEqualTo(ErrorCode.UNAUTHENTICATED);

        users().remove("ann");
        users().add(Account.named("ann"));
        assertThat(refusalOf(() -> signIn.confirm(lasting))).isEqualTo(ErrorCode.UNAUTHENTICATED);
    }

    @Test
    void anotherAddressThanLoopbackNeedsAUser() {
        assertThatThrownBy(() -> signIn("0.0.0.0")).hasMessageContaining("carbide user add");
        users().add(ANN);
        assertThat(signIn("0.0.0.0").isOn()).isTrue();
    }

    @Test
    void aRememberedPasswordEndsWithAChangeAlsoForAnOpenConnection() throws IOException {
        users().add(ANN);
        SignIn signIn = signIn("127.0.0.1");
        String header = "Basic " + Base64.getEncoder().encodeToString("Ann:ann's pässword: 1".getBytes(UTF_8));
        Identity ann = signIn.withHeader(header, HERE);
        assertThat(signIn.withHeader(header, HERE)).isEqualTo(ann);
        assertThat(ann.claiming("root").user()).isEqualTo("ann");
        assertThat(refusalOf(() -> signIn.withPassword("ann", "another", HERE))).isEqualTo(ErrorCode.UNAUTHENTICATED);
        users().update("ann", Account::asAdministrator);
        assertThat(List.of(ann.isAdministrator(), signIn.confirm(ann).isAdministrator()))
                .containsExactly(false, true);

        users().update("ann", account -> account.withPassword("a new password"));
        assertThat(refusalOf(() -> signIn.withHeader(header, HERE))).isEqualTo(ErrorCode.UNAUTHENTICATED);
        assertThat(refusalOf(() -> signIn.confirm(ann))).isEqualTo(ErrorCode.UNAUTHENTICATED);
        assertThat(Files.readString(users().file())).contains("$2a$").doesNotContain("a new password");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(users().file())))
                .isEqualTo("rw-------");
    }

    @Test
    void aTokenHoldsUntilItExpiresOrIsRevoked() throws IOException {
        String brief = Account.Token.newSecret();
        String lasting = Account.Token.newSecret();
        users().add(ANN.withToken(Account.Token.of("brief", brief, Optional.of(now.plusSeconds(60))))
                .withToken(Account.Token.of("lasting", lasting, Optional.empty())));
        SignIn signIn = signIn("127.0.0.1");
        assertThat(signIn.withHeader("bearer " + brief, HERE).user()).isEqualTo("ann");
        Identity connection = signIn.withPassword("ann", lasting, HERE);
        assertThat(refusalOf(() -> signIn.withPassword("bob", lasting, HERE))).isEqualTo(ErrorCode.UNAUTHENTICATED);
        now = now.plusSeconds(60);
        assertThat(refusalOf(() -> signIn.withToken(brief, HERE))).isEqualTo(ErrorCode.UNAUTHENTICATED);
        assertThat(signIn.confirm(connection)).isEqualTo(connection);
        users().update("ann", account -> account.withoutToken("lasting"));
        assertThat(refusalOf(() -> signIn.confirm(connection))).isEqualTo(ErrorCode.UNAUTHENTICATED);
        assertThat(Files.readString(users().file())).doesNotContain(brief);
    }

    @Test
    void failuresLockOneUserOutFromOneAddressForATime() {
        users().add(ANN);
        SignIn signIn = signIn("127.0.0.1");
        assertThat(refusalOf(() -> signIn.withPassword("a password typed as the name", "", HERE)))
                .isEqualTo(ErrorCode.UNAUTHENTICATED);
        assertThat(IntStream.range(0, 8)
                        .parallel()
                        .mapToObj(guess -> refusalOf(() -> signIn.withPassword("ann", "guess " + guess, HERE))))
                .filteredOn(ErrorCode.UNAUTHENTICATED::equals)
                .hasSize(3);
        assertThat(refusalOf(() -> signIn.withPassword("ann", "ann's pässword: 1", HERE)))
                .isEqualTo(ErrorCode.TOO_MANY_REQUESTS);
        assertThat(signIn.withPassword("ann", "ann's pässword: 1", "192.0.2.2").user())
                .isEqualTo("ann");
        now = now.plus(Duration.ofMinutes(5));
        assertThat(signIn.withPassword("ann", "ann's pässword: 1", HERE).user()).isEqualTo("ann");
        assertThat(failures).containsExactly("", "ann", "ann", "ann");
    }

    @Test
    void aBrokenFileLetsNobodyIn() throws IOException {
        SignIn signIn = signIn("127.0.0.1");
        Files.writeString(users().file(), "[{\"passwordHash\": secret");
        assertThatThrownBy(signIn::isOn).hasMessageContaining("users.json").hasMessageNotContaining("secret");
    }

    @Test
    void theStateDatabaseBringsTheUsersToAnotherFolder() {
        try (StateDatabase state = new StateDatabase(folder.resolve("state"))) {
            users().add(ANN);
            new UsersCopy(state, users()).save(users().read().values());
            UsersFile restored = UsersFile.in(folder.resolve("other"));
            new UsersCopy(state, restored).restore();
            assertThat(restored.read()).isEqualTo(Map.of("ann", ANN));
            restored.remove("ann");
            new UsersCopy(state, restored).restore();
            assertThat(restored.read()).isEmpty();
        }
    }

    @Test
    void aUserWhoIsAddedAgainStartsWithNoGrants() {
        try (StateDatabase state = new StateDatabase(folder.resolve("state"))) {
            state.write(handle ->
                    handle.execute("INSERT INTO access_grant VALUES ('USER', 'ann', 'SELECT', 'sales', '', '', '')"));
            Grants grants = new Grants(state);
            grants.forgetReplaced(List.of(ANN));
            grants.forgetReplaced(List.of(ANN.asAdministrator()));
            assertThat(grants.rightsOf(User.of(ANN)).reveal(DataName.ofDatabase("sales")))
                    .isTrue();
            grants.forgetReplaced(List.of(Account.named("ann")));
            assertThat(new Grants(state).rightsOf(User.of(ANN)).reveal(DataName.ofDatabase("sales")))
                    .isFalse();
        }
    }
}

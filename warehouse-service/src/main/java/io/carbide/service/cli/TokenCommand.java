package io.carbide.service.cli;

import io.carbide.governance.signin.Account;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "token",
        synopsisSubcommandLabel = "COMMAND",
        description = "Manage users' tokens. Run it on the server's machine; 'carbide user list' shows them.")
final class TokenCommand {
    private final Terminal terminal;

    @Mixin
    private UsersLocation location;

    TokenCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(description = "Make a token and print it. Only its hash is kept, so it cannot be shown again.")
    void create(
            @Parameters(paramLabel = "USER") String user,
            @Option(
                            names = "--name",
                            paramLabel = "NAME",
                            defaultValue = "default",
                            description = "To revoke it by (default: ${DEFAULT-VALUE}).")
                    String name,
            @Option(names = "--days", paramLabel = "N", description = "How long it is valid (default: until revoked).")
                    @Nullable
                    Integer days)
            throws IOException {
        if (days != null && days < 1) {
            throw ErrorCode.INVALID_REQUEST.error("--days must be at least 1, but is %d", days);
        }
        String secret = Account.Token.newSecret();
        Optional<Instant> expires = Optional.ofNullable(days)
                .map(count -> Instant.now().truncatedTo(ChronoUnit.SECONDS).plus(count, ChronoUnit.DAYS));
        location.file().update(user, account -> account.withToken(Account.Token.of(name, secret, expires)));
        terminal.out().append(secret).append('\n').flush();
    }

    @Command(description = "Revoke a token.")
    void revoke(
            @Parameters(paramLabel = "USER") String user,
            @Option(
                            names = "--name",
                            paramLabel = "NAME",
                            defaultValue = "default",
                            description = "Which (default: ${DEFAULT-VALUE}).")
                    String name) {
        location.file().update(user, account -> account.withoutToken(name));
        terminal.err().println("Revoked the token " + name + " of " + user);
    }
}

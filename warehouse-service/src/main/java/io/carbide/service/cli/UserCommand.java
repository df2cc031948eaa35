package io.carbide.service.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbide.governance.signin.Account;
import io.carbide.governance.signin.UsersFile;
import io.carbide.state.error.ErrorCode;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "user",
        synopsisSubcommandLabel = "COMMAND",
        description = {
            "Manage who can sign in. Run it on the server's machine; a running server follows at once.",
            "A password is asked for, or read from the first line of standard input."
        })
final class UserCommand {
    private static final String GROUPS = "The user's groups, for Ranger's policies.";

    private final Terminal terminal;

    @Mixin
    private UsersLocation location;

    UserCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(description = "Add a user. The first turns sign-in on.")
    void add(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--admin", description = "May do all that the allow-list permits, and grant.")
                    boolean isAdministrator,
            @Option(names = "--groups", split = ",", paramLabel = "GROUP", description = GROUPS) @Nullable
                    List<String> groups,
            @Option(names = "--no-password", description = "For a program, which signs in with tokens.")
                    boolean hasNoPassword)
            throws IOException {
        Account account = Account.named(name).withGroups(Objects.requireNonNullElse(groups, List.of()));
        account = hasNoPassword ? account : account.withPassword(readPassword());
        location.file().add(isAdministrator ? account.asAdministrator() : account);
        done("Added " + name);
    }

    @Command(description = "Give a user a new password.")
    void password(@Parameters(paramLabel = "NAME") String name) throws IOException {
        String password = readPassword();
        location.file().update(name, account -> account.withPassword(password));
        done("Changed the password of " + name);
    }

    @Command(description = "Change whether a user is an administrator, or the user's groups.")
    void set(
            @Parameters(paramLabel = "NAME") String name,
            @Option(
                            names = "--admin",
                            negatable = true,
                            description = "Make the user an administrator, or no longer one.")
                    @Nullable
                    Boolean isAdministrator,
            @Option(names = "--groups", split = ",", arity = "0..1", paramLabel = "GROUP", description = GROUPS)
                    @Nullable
                    List<String> groups) {
        location.file().update(name, old -> {
            Account account = groups == null ? old : old.withGroups(groups);
            if (isAdministrator == null) {
                return account;
            }
            return isAdministrator ? account.asAdministrator() : account.asOrdinaryUser();
        });
        done("Changed " + name);
    }

    @Command(description = "Remove a user and the user's tokens.")
    void remove(@Parameters(paramLabel = "NAME") String name) {
        location.file().remove(name);
        done("Removed " + name);
    }

    @Command(description = "List the users and the names of their tokens.")
    void list() throws IOException {
        for (Account account : location.file().read().values()) {
            List<String> facts =
                    new ArrayList<>(List.of(account.name(), account.administrator() ? "administrator" : "user"));
            account.groups().forEach(group -> facts.add("group " + Terminal.printable(group)));
            account.tokens()
                    .forEach(token -> facts.add(
                            "token " + token.name() + (token.expires() == null ? "" : " until " + token.expires())));
            terminal.out().append(String.join("\t", facts)).append('\n').flush();
        }
    }

    private void done(String what) {
        UsersFile file = location.file();
        terminal.err().println(what + " in " + file.file().toAbsolutePath().normalize());
        Collection<Account> accounts = file.read().values();
        if (accounts.isEmpty()) {
            terminal.warn("No user is left. A running server lets nobody in; after a restart it is its owner's again");
        } else if (accounts.stream().noneMatch(Account::administrator)) {
            terminal.warn(
                    "No user is an administrator, so nobody can grant. Make one with 'carbide user set NAME --admin'");
        }
    }

    private String readPassword() throws IOException {
        Console console = terminal.interactive() ? System.console() : null;
        if (console == null) {
            return Objects.requireNonNullElse(
                    new BufferedReader(new InputStreamReader(terminal.in(), UTF_8)).readLine(), "");
        }
        char[] password = console.readPassword("Password: ");
        if (password == null || !Arrays.equals(password, console.readPassword("Once more: "))) {
            throw ErrorCode.INVALID_REQUEST.error("The two passwords differ");
        }
        return new String(password);
    }
}

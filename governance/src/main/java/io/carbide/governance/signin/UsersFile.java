package io.carbide.governance.signin;

import com.google.common.base.Throwables;
import io.carbide.state.Json;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The users of a data folder. They are kept in a file, so that the command line can change
 * them whether or not a server is running, and with no right but that to write the folder.
 */
public record UsersFile(Path file) {
    public static UsersFile in(Path dataFolder) {
        return new UsersFile(dataFolder.resolve("users.json"));
    }

    /** Has commands refused, in the folder of a read-only server: that has the writer's users. */
    void disown(CarbideException refusal) {
        try {
            Files.writeString(refusalFile(), String.valueOf(refusal.getMessage()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void own() {
        try {
            Files.deleteIfExists(refusalFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** This file, unless its server would ignore it. */
    public UsersFile requireOwn() {
        if (!Files.exists(refusalFile())) {
            return this;
        }
        try {
            throw ErrorCode.READ_ONLY.error(
                    "%s. Users and tokens are managed in that server's data folder", Files.readString(refusalFile()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path refusalFile() {
        return file.resolveSibling("read-only");
    }

    public SortedMap<String, Account> read() {
        SortedMap<String, Account> accounts = new TreeMap<>();
        try {
            Arrays.stream(Json.read(Files.readString(file), Account[].class))
                    .forEach(account -> accounts.put(account.name(), account));
        } catch (NoSuchFileException none) {
            return accounts;
        } catch (IOException | RuntimeException e) {
            // A parser's message would quote the hashes.
            throw ErrorCode.UNAVAILABLE.error(
                    "Cannot read the users in %s (%s). Remove the file and start the server, which writes it again from its own copy",
                    file.getFileName(), Throwables.getRootCause(e).getClass().getSimpleName());
        }
        return accounts;
    }

    public void add(Account account) {
        change(this::read, accounts -> {
            if (accounts.putIfAbsent(account.name(), account) != null) {
                throw ErrorCode.ALREADY_EXISTS.error("There already is a user %s", account.name());
            }
        });
    }

    public void update(String name, UnaryOperator<Account> update) {
        change(this::read, accounts -> accounts.put(name, update.apply(existing(name, accounts.get(name)))));
    }

    public void remove(String name) {
        change(this::read, accounts -> existing(name, accounts.remove(name)));
    }

    void replace(List<Account> all) {
        change(TreeMap::new, accounts -> all.forEach(account -> accounts.put(account.name(), account)));
    }

    private Account existing(String name, @Nullable Account account) {
        if (account == null) {
            throw ErrorCode.INVALID_REQUEST.error("There is no user %s in %s", name, file);
        }
        return account;
    }

    /** Replaces the file in one step, by one that only its owner can read. */
    private void change(Supplier<Map<String, Account>> start, Consumer<Map<String, Account>> change) {
        try {
            Path folder = Files.createDirectories(file.toAbsolutePath().getParent());
            try (FileChannel lock = FileChannel.open(
                    folder.resolve("users.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                lock.lock();
                Map<String, Account> accounts = start.get();
                change.accept(accounts);
                Path next = Files.createTempFile(folder, "users", ".next");
                Files.writeString(
                        next, Json.write(accounts.values()), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
                Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw ErrorCode.INVALID_REQUEST.error("Cannot write %s: %s", file, e);
        }
    }
}

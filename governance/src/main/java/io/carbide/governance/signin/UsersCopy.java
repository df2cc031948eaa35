package io.carbide.governance.signin;

import static java.util.Objects.requireNonNull;

import io.carbide.state.Json;
import io.carbide.state.database.Follower;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.database.Subject;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** Keeps the users in the state database too, so that they come along with a backup and reach other servers. */
public record UsersCopy(StateDatabase state, UsersFile file) {
    /** Writes the file again if it is missing, or older than the copy. */
    public void restore() {
        file.own();
        state.read(handle -> handle.select("SELECT content FROM users_copy WHERE changed_at > ?", changedAt())
                        .mapTo(String.class)
                        .findOne())
                .ifPresent(json -> file.replace(List.of(Json.read(json, Account[].class))));
    }

    public void save(Collection<Account> accounts) {
        long changedAt = changedAt();
        if (changedAt > 0) {
            state.write(handle -> {
                handle.execute("DELETE FROM users_copy");
                handle.execute("INSERT INTO users_copy VALUES (?, ?)", changedAt, Json.write(accounts));
                state.readOnlyServers().tell(handle, Subject.USERS);
            });
        }
    }

    /**
     * For a read-only server: the users as the writer last saved them. None can be had once its lease has lapsed, since
     * it would not learn of a revocation.
     */
    public Supplier<Map<String, Account>> followed(Follower follower) {
        AtomicReference<Map<String, Account>> latest = new AtomicReference<>(state.read(UsersCopy::accountsIn));
        state.follow(Subject.USERS, moment -> latest.set(accountsIn(moment)));
        file.disown(follower.refusal());
        state.follow(Subject.WRITER, moment -> file.disown(follower.refusal()));
        return () -> {
            state.requireLease();
            return requireNonNull(latest.get());
        };
    }

    private static Map<String, Account> accountsIn(Handle handle) {
        return handle.select("SELECT content FROM users_copy").mapTo(String.class).findOne().stream()
                .flatMap(json -> Arrays.stream(Json.read(json, Account[].class)))
                .collect(Collectors.toMap(Account::name, account -> account));
    }

    /** Zero if there is no file. */
    private long changedAt() {
        return file.file().toFile().lastModified();
    }
}

package io.carbide.governance.signin;

import io.carbide.state.Json;
import io.carbide.state.database.StateDatabase;
import java.util.Collection;
import java.util.List;

/** Keeps the users in the state database too, so that they come along with a backup and reach a server that takes over. */
public record UsersCopy(StateDatabase state, UsersFile file) {
    /** Writes the file again if it is missing, or older than the copy. */
    public void restore() {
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
            });
        }
    }

    /** Zero if there is no file. */
    private long changedAt() {
        return file.file().toFile().lastModified();
    }
}

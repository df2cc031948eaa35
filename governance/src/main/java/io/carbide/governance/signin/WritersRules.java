package io.carbide.governance.signin;

import io.carbide.state.database.ChangeLog;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.database.Subject;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jdbi.v3.core.Handle;

/**
 * Lets a read-only server compare its rules for a directory with the writer's. With other rules, a user could have the
 * writer's grants there, but lack a role that restricts them.
 */
public record WritersRules(StateDatabase state, DirectoryConfig own) {
    /** For the writer. */
    public void announce() {
        state.readOnlyServers().announce(Subject.DIRECTORY, own.digestOfRules());
    }

    /** For a read-only server: whether the latest writer has the same. */
    public BooleanSupplier followed() {
        AtomicBoolean agree = new AtomicBoolean(state.read(this::agreeIn));
        state.follow(Subject.DIRECTORY, moment -> agree.set(agreeIn(moment)));
        return agree::get;
    }

    private boolean agreeIn(Handle handle) {
        return ChangeLog.latest(handle, Subject.DIRECTORY, "")
                .filter(announced -> announced.detail().equals(own.digestOfRules()))
                .isPresent();
    }
}

package io.carbide.hive.script;

import io.carbide.state.error.ErrorCode;
import java.util.List;

/**
 * What becomes of one statement of a Hive script.
 *
 * @param sql with its variables expanded
 * @param rows of the one column {@code set}, for a statement that needs no server
 * @param unset the references that have no value, and so are still in the text
 */
public record Step(Kind kind, String sql, List<String> rows, List<String> warnings, List<String> unset) {
    /** Who deals with the statement. */
    public enum Kind {
        FOR_THE_SERVER,
        /** SET or RESET of one of Hive's own keys, which the session has dealt with. */
        HIVE_SETTING,
        /** Anything else that the session has dealt with. */
        DONE
    }

    /** Hive would read these from its own process. */
    public void refuseServersVariables() {
        unset.stream()
                .filter(name -> name.startsWith("env:") || name.startsWith("system:"))
                .findFirst()
                .ifPresent(name -> {
                    throw ErrorCode.INVALID_REQUEST.error(
                            "${%s} is not expanded, since it would read the server's environment. Pass the value with --hivevar",
                            name);
                });
    }
}

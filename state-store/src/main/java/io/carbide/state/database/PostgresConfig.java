package io.carbide.state.database;

import java.time.Duration;
import org.apache.commons.lang3.StringUtils;

/**
 * How to reach the PostgreSQL server that holds the state database.
 *
 * @param lease how long a silent server keeps the warehouse from a standby, or files from being deleted
 * @param isReadOnly whether this server follows the one that writes, rather than wait to take its place
 */
public record PostgresConfig(String url, String user, String password, Duration lease, boolean isReadOnly) {
    public PostgresConfig readOnly() {
        return new PostgresConfig(url, user, password, lease, true);
    }

    /** Without the password, which the URL's query may hold too. */
    @Override
    public String toString() {
        return StringUtils.substringBefore(url, "?");
    }
}

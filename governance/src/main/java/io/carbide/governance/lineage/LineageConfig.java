package io.carbide.governance.lineage;

import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;

/**
 * How much lineage is kept, and where else it is sent.
 *
 * @param maxStatements kept one by one, of writes, of queries and of lookups each; zero turns lineage off
 * @param endpoint takes OpenLineage events by POST, with {@code token} as a bearer token
 * @param file takes them one a line
 * @param sendsQueries whether statements that write nothing make events too
 */
public record LineageConfig(
        int maxStatements,
        Optional<URI> endpoint,
        Optional<String> token,
        Optional<Path> file,
        String namespace,
        boolean sendsQueries) {
    public static final LineageConfig DEFAULT =
            new LineageConfig(5000, Optional.empty(), Optional.empty(), Optional.empty(), "carbide", false);

    /** Leaves the token out of logs and messages. */
    @Override
    public String toString() {
        return "LineageConfig[" + namespace + "]";
    }
}

package io.carbide.service.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbide.service.client.RemoteResult;
import java.io.IOException;
import java.util.Locale;

/** Prints a statement's rows as a result, and its warnings and a one-line summary as messages. */
record ResultPrinter(Terminal terminal, RowFormat format) {
    void print(RemoteResult result) throws IOException {
        String summary = printRows(result);
        // A program that asked for CSV or JSON hears only of trouble.
        if (format instanceof ReadableFormat) {
            terminal.err().println(summary);
        }
    }

    /** Prints all but the summary, and returns that. */
    String printRows(RemoteResult result) throws IOException {
        try {
            if (!result.columns().isEmpty()) {
                format.print(result, terminal);
            }
        } finally {
            terminal.out().flush();
        }
        for (JsonNode warning : result.trailer("warnings")) {
            terminal.warn(warning.asText());
        }
        return summary(result);
    }

    static String summary(RemoteResult result) {
        JsonNode stats = result.trailer("stats");
        String summary = String.format(
                Locale.ROOT,
                "%s in %,.1f ms",
                outcome(result),
                stats.path("elapsedMs").asDouble());
        if (!result.columns().isEmpty() && !result.trailer("rowsWritten").isNumber()) {
            summary += ", route " + stats.path("route").asText();
        }
        if (stats.path("partitionsTotal").asInt() > 0) {
            summary +=
                    ", " + stats.path("partitionsRead") + " of " + stats.path("partitionsTotal") + " partitions read";
        }
        for (JsonNode name : stats.path("summaries")) {
            summary += ", from " + name.asText();
        }
        return summary;
    }

    private static String outcome(RemoteResult result) {
        JsonNode written = result.trailer("rowsWritten");
        if (written.isNumber()) {
            return rows(written.asLong()) + " written";
        }
        return result.columns().isEmpty() ? "Done" : rows(result.rowsRead());
    }

    private static String rows(long count) {
        return String.format(Locale.ROOT, count == 1 ? "%,d row" : "%,d rows", count);
    }
}

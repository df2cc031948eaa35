package io.carbide.service.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbide.sample.DemoScript;
import io.carbide.service.client.ApiClient;
import io.carbide.service.client.RemoteResult;
import java.io.IOException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Loads the sample tables and shows the demo's queries, through the HTTP API like any other client. */
record Tour(ApiClient client, Terminal terminal) {
    /** The timings are to be those of real work. */
    private static final Map<String, String> UNCACHED = Map.of("carbide.result_cache", "false");

    private static final int EARLIER_RUNS = 4;

    void give(DemoScript script) throws IOException {
        Set<String> existing = new HashSet<>();
        try (RemoteResult tables = client.query("SHOW TABLES", Map.of())) {
            int name = tables.columnNames().indexOf("tableName");
            tables.forEachRemaining(row -> existing.add(row.get(name).asText()));
        }
        for (DemoScript.Table table : script.tables()) {
            if (existing.contains(table.name())) {
                terminal.err().println("Table " + table.name() + " exists already, and is left as it is");
            } else {
                load(table);
            }
        }
        for (DemoScript.Query query : DemoScript.tour()) {
            show(query);
        }
    }

    private void load(DemoScript.Table table) {
        terminal.err().append("Loading " + table.name() + ": ").flush();
        run(table.create());
        table.mapping().ifPresent(this::run);
        table.summary().ifPresent(this::run);
        try (RemoteResult result = client.query("INSERT INTO " + table.name() + " " + table.rows(), Map.of())) {
            terminal.err().println(ResultPrinter.summary(result));
        }
        run("ANALYZE TABLE " + table.name() + " COMPUTE STATISTICS FOR ALL COLUMNS");
    }

    private void show(DemoScript.Query query) throws IOException {
        terminal.out().write("\n-- " + query.title() + "\n" + query.sql() + ";\n\n");
        terminal.out().flush();
        double firstMillis = run(query.sql());
        for (int run = 1; run < EARLIER_RUNS; run++) {
            run(query.sql());
        }
        try (RemoteResult result = client.query(query.sql(), UNCACHED)) {
            String summary = new ResultPrinter(terminal, ReadableFormat.TABLE).printRows(result);
            terminal.out()
                    .write(String.format(
                            Locale.ROOT, "%s (the first, cold run took %,.0f ms)\n", summary, firstMillis));
            for (JsonNode predicate : result.trailer("stats").path("derivedPredicates")) {
                terminal.out().write("Derived: " + predicate.asText() + "\n");
            }
        }
        terminal.out().flush();
    }

    /** Returns the milliseconds that the server took. */
    private double run(String sql) {
        try (RemoteResult result = client.query(sql, UNCACHED)) {
            return result.trailer("stats").path("elapsedMs").asDouble();
        }
    }
}

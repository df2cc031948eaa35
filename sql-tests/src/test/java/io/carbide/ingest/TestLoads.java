package io.carbide.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbide.engine.spi.Result;
import io.carbide.engine.statement.Identity;
import io.carbide.engine.statement.StatementContext;
import io.carbide.ingest.file.InputFile;
import io.carbide.router.Request;
import io.carbide.router.Warehouse;
import io.carbide.store.table.TableName;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs loads of files and of records on the shared warehouse. Options are written as name=value. */
final class TestLoads {
    private TestLoads() {}

    static Map<String, List<String>> parameters(String... options) {
        Map<String, List<String>> parameters = new HashMap<>();
        for (String option : options) {
            String[] parts = option.split("=", 2);
            parameters.put(parts[0], List.of(parts.length == 1 ? "" : parts[1]));
        }
        return parameters;
    }

    static LoadReport load(String table, String text, String... options) {
        return load(Identity.OWNER, table, text.getBytes(UTF_8), options);
    }

    static LoadReport load(Identity sender, String table, byte[] content, String... options) {
        return run(sender, table, content, options).report();
    }

    static Load run(Identity sender, String table, byte[] content, String... options) {
        Map<String, List<String>> parameters = parameters(options);
        parameters.put("table", List.of(table));
        Path file = TestWarehouse.newFolder().resolve("in");
        try {
            Files.write(file, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Warehouse warehouse = TestWarehouse.shared();
        Load load = new Loads(warehouse.store())
                .prepare(LoadOptions.parse(parameters), List.of(InputFile.local("in", file)), Instant.now());
        warehouse.execute(Request.of("LOAD").withIdentity(sender), load).close();
        return load;
    }

    static RecordLoad feed(String table, String... options) {
        return new RecordLoad(TestWarehouse.shared().store(), new TableName("default", table), parameters(options));
    }

    static List<byte[]> records(String... texts) {
        return new ArrayList<>(
                Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList());
    }

    static RecordLoad.Outcome write(RecordLoad feed, List<byte[]> records) {
        return inStatement(context -> {
            feed.authorize(context);
            return feed.write(records, context, (transaction, bad) -> {});
        });
    }

    static <T> T inStatement(Function<StatementContext, T> work) {
        List<T> made = new ArrayList<>();
        TestWarehouse.shared()
                .execute(Request.of("FEED"), context -> {
                    made.add(work.apply(context));
                    return Result.written(0);
                })
                .close();
        return made.get(0);
    }

    /** The table's rows as text, sorted. */
    static List<String> rowsOf(String table) {
        return TestWarehouse.sql("SELECT * FROM " + table).stream()
                .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining("|")))
                .sorted()
                .toList();
    }

    static long versionOf(String table) {
        return TestWarehouse.shared()
                .store()
                .peek(new TableName("default", table))
                .orElseThrow()
                .version();
    }
}

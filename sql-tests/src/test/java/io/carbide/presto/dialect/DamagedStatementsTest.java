package io.carbide.presto.dialect;

import static io.carbide.testing.Outcomes.assertNoneHangsOrBreaks;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.failure.Failures;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import io.carbide.presto.ChosenDialect;
import io.carbide.presto.function.Flavor;
import io.carbide.router.Request;
import io.carbide.router.result.Reply;
import io.carbide.scripts.SqlScript;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.testing.Mutations;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Damages the statements of the dialect tests and the scripts. {@code -Drounds=N} tries N times as many. */
@Tag("random")
class DamagedStatementsTest {
    private static final Path FOLDER = Path.of("src/test/resources/dialect");
    private static final int ROUNDS = Integer.getInteger("rounds", 1);
    private static final Set<String> QUERIES = Set.of("SELECT", "WITH", "VALUES", "TABLE", "(");
    private static final List<String> VALUES = List.of(
            "NULL",
            "1",
            "-1",
            "1.5",
            "nan()",
            "true",
            "'a'",
            "'day'",
            "'[1]'",
            "X'00'",
            "DATE '2024-02-29'",
            "now()",
            "localtimestamp",
            "localtime",
            "uuid()",
            "JSON '[1]'",
            "INTERVAL '1' DAY",
            "ARRAY[1, NULL]",
            "ARRAY[]",
            "ARRAY[now()]",
            "MAP()",
            "MAP(ARRAY['a'], ARRAY[1])",
            "ROW(1, 'a')",
            "x -> x");

    private final Random random = new Random(Long.getLong("seed", 1));
    private final Translator translator = new Translator();

    /** Those that Trino has answered. */
    private static List<String> queries() throws IOException {
        return Files.readAllLines(FOLDER.resolve("trino-answers.tsv")).stream()
                .filter(line -> !line.contains("\terror\t") && !line.startsWith("DESCRIBE"))
                .map(line -> StringUtils.removeStart(StringUtils.substringBefore(line, '\t'), "paris: "))
                .map(sql -> sql.matches("\\(*(SELECT|WITH|VALUES|TABLE) .*") ? sql : "SELECT " + sql)
                .toList();
    }

    private Stream<String> damaged(List<String> corpus, int count) {
        Mutations mutations = new Mutations(corpus, random);
        return Stream.generate(() -> mutations.of(mutations.any(corpus))).limit((long) count * ROUNDS);
    }

    @Test
    void aTranslationFailsWithAMessageOrIsSparksSyntax() throws IOException {
        List<String> corpus = new ArrayList<>(SqlScript.allStatements());
        corpus.addAll(queries());
        Files.readAllLines(Path.of("src/test/resources/statement-kinds.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .forEach(line -> corpus.add(StringUtils.substringBefore(line, " => ")));
        List<String> whole =
                queries().stream().filter(sql -> sql.contains(" FROM ")).toList();
        assertNoneHangsOrBreaks(Stream.concat(damaged(corpus, 3000), damaged(whole, 3000)), sql -> {
            Environment environment =
                    new Environment(random.nextBoolean() ? Flavor.TRINO : Flavor.PRESTO, false, "tester", "default");
            if (translator.read(sql, environment) instanceof Translation translation
                    && QUERIES.contains(translation.effect().verb())) {
                parse(translation.bind(
                        Collections.nCopies(translation.parameterCount(), new Argument.Value(1)), table -> "[]"));
            }
        });
    }

    private static void parse(Translation.Bound query) {
        try {
            SparkGrammar.parse(
                    new Tokens(query.sql()),
                    query.parameters().stream().map(Expressions::literalOf).toList());
        } catch (Exception e) {
            CarbideException failure = Failures.classify(e);
            if (failure.code() == ErrorCode.SYNTAX_ERROR) {
                throw new AssertionError(failure.getMessage() + " in " + query.sql());
            }
            throw failure;
        }
    }

    @Test
    void aQueryRunsOrFailsWithAMessage() throws IOException {
        TestWarehouse.sql("CREATE DATABASE damaged_queries");
        for (String sql : Files.readAllLines(FOLDER.resolve("setup.sql"))) {
            runOnCalls(sql);
        }
        Stream<String> queries = damaged(queries(), 2000).filter(this::isQuery).limit(40L * ROUNDS);
        assertNoneHangsOrBreaks(queries, this::runOnCalls);
    }

    @Test
    void aFunctionTakesOrRefusesAnyArguments() {
        List<String> names =
                List.copyOf(CallTemplates.allFunctions(Flavor.TRINO).keySet());
        Mutations choices = new Mutations(List.of(), random);
        Stream<String> calls = Stream.generate(() -> Stream.generate(() -> choices.any(VALUES))
                .limit(choices.any(List.of(0, 1, 1, 1, 2, 2, 2, 3, 4)))
                .collect(Collectors.joining(", ", "SELECT " + choices.any(names) + "(", ")")));
        assertNoneHangsOrBreaks(calls.limit(150L * ROUNDS), sql -> run(Request.of(sql)));
    }

    private boolean isQuery(String sql) {
        try {
            return translator.read(sql, new Environment(Flavor.TRINO, false, "tester", "default"))
                            instanceof Translation translation
                    && QUERIES.contains(translation.effect().verb());
        } catch (CarbideException refused) {
            return false;
        }
    }

    private void runOnCalls(String sql) {
        run(Request.of(sql).withDatabase("damaged_queries"));
    }

    private void run(Request given) {
        Request request = given.withSettings(Map.of("carbide.dialect", random.nextInt(3) == 0 ? "presto" : "trino"));
        try (Reply reply =
                new ChosenDialect(TestWarehouse.shared()).newQuery(request).run()) {
            reply.rows().forEachRemaining(row -> {});
        }
    }
}

package io.carbide.presto;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.carbide.presto.dialect.CallTemplates;
import io.carbide.presto.function.Flavor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Compares Carbide's answers with those that {@code record-answers} took from the real Presto and Trino. */
@Tag("slow")
class DialectTest {
    private static final Path FOLDER = Path.of("src/test/resources/dialect");
    private static final int EXPRESSIONS_PER_STATEMENT = 40;
    private static final int INTERNAL_ERROR = 0x10000;
    /** Where the recorded answer is plainly wrong, or a needless refusal. Carbide gives the other engine's. */
    private static final Set<String> ENGINE_FAULTS = Set.of(
            "presto: CAST(BIGINT '-9223372036854775808' AS DECIMAL(18,0))",
            "presto: json_parse('1 2')",
            "presto: CAST(UUID '12151fd2-7586-11e9-8f9e-2a86e4085a59' AS VARBINARY)",
            "presto: CAST(X'12151fd2758611e98f9e2a86e4085a59' AS UUID)",
            "presto: UUID '00000000-0000-0001-0000-000000000000' < UUID '01000000-0000-0000-0000-000000000000'",
            "presto: greatest(UUID '00000000-0000-0000-0000-000000000001', UUID '00000000-0000-0000-8000-000000000000')",
            "trino: CAST(TIMESTAMP '1969-12-31 23:59:59.999' AS TIME)",
            "presto: round(1.25e0, 30)",
            "presto: array_join(ARRAY[BIGINT '-1', NULL], 'ab')",
            "presto: SELECT x FROM LATERAL (SELECT 1 AS x)",
            "trino: SELECT id FROM calls ORDER BY id OFFSET 3 LIMIT 2147483647",
            "trino: to_base(BIGINT '-9223372036854775808', BIGINT '2')");

    private static final Question QUERY = (connection, batch) -> List.of(DialectCases.query(connection, batch.get(0)));

    @BeforeAll
    static void createTable() throws Exception {
        try (Connection connection = TestServer.connect("trino")) {
            for (String sql : new DialectCases(FOLDER, "trino").setup()) {
                TestServer.update(connection, sql);
            }
        }
    }

    @WithEachDriver
    void expressionsGiveTheEnginesAnswers(String driver) throws IOException {
        DialectCases cases = new DialectCases(FOLDER, driver);
        Map<String, String> recorded = recorded(cases);
        Map<Boolean, List<String>> byFailure = cases.expressions().stream()
                .filter(sql -> !ENGINE_FAULTS.contains(driver + ": " + sql))
                .collect(Collectors.partitioningBy(sql -> DialectCases.ERROR.equals(recorded.get(sql))));
        List<List<String>> batches = new ArrayList<>(Lists.partition(byFailure.get(false), EXPRESSIONS_PER_STATEMENT));
        batches.addAll(Lists.partition(byFailure.get(true), 1));
        assertThat(differences(driver, batches, recorded, DialectCases::evaluate))
                .isEmpty();
    }

    @Test
    void queriesGiveTrinosAnswers() throws IOException {
        DialectCases cases = new DialectCases(FOLDER, "trino");
        List<String> queries = cases.queries().stream()
                .filter(sql -> !ENGINE_FAULTS.contains("trino: " + sql))
                .toList();
        assertThat(differences("trino", Lists.partition(queries, 1), recorded(cases), QUERY))
                .isEmpty();
    }

    /** Queries take long, and are planned alike for both engines unless times or BETWEEN are involved. */
    @Test
    void queriesGivePrestosAnswersWhereTheyMayDiffer() throws IOException {
        DialectCases cases = new DialectCases(FOLDER, "presto");
        Map<String, String> recorded = recorded(cases);
        Map<String, String> trinos = recorded(new DialectCases(FOLDER, "trino"));
        List<String> queries = cases.queries().stream()
                .filter(sql -> !ENGINE_FAULTS.contains("presto: " + sql))
                .filter(sql -> StringUtils.containsAny(sql, "started", "BETWEEN")
                        || !Objects.equals(recorded.get(sql), trinos.get(sql)))
                .toList();
        assertThat(queries).isNotEmpty();
        assertThat(differences("presto", Lists.partition(queries, 1), recorded, QUERY))
                .isEmpty();
    }

    @Test
    void everyScalarFunctionWithArgumentsHasEdgeCases() throws IOException {
        String edges = Files.readString(FOLDER.resolve("edges.sql"));
        assertThat(Maps.filterValues(CallTemplates.allFunctions(Flavor.TRINO), "scalar"::equals)
                        .keySet())
                .filteredOn(name ->
                        !Pattern.compile("\\b" + name + "\\(").matcher(edges).find())
                .containsExactlyInAnyOrder("current_timezone", "e", "infinity", "nan", "now", "pi", "rand", "uuid");
    }

    @Test
    void everyFunctionHasACase() throws IOException {
        DialectCases cases = new DialectCases(FOLDER, "trino");
        String statements = String.join("\n", Iterables.concat(cases.expressions(), cases.queries()));
        assertThat(CallTemplates.allFunctions(Flavor.TRINO).keySet())
                .filteredOn(name -> !Pattern.compile("(?i)\\b" + name + "\\(")
                        .matcher(statements)
                        .find())
                .isEmpty();
    }

    private static Map<String, String> recorded(DialectCases cases) throws IOException {
        return Files.readAllLines(cases.answers()).stream()
                .map(line -> line.split("\t"))
                .collect(Collectors.toMap(fields -> fields[0], fields -> fields[1], (first, second) -> first));
    }

    private interface Question {
        List<String> ask(Connection connection, List<String> batch) throws SQLException;
    }

    private static String differences(
            String driver, List<List<String>> batches, Map<String, String> recorded, Question question) {
        return batches.parallelStream()
                .flatMap(batch -> Streams.zip(
                        batch.stream(),
                        answers(driver, batch, question).stream(),
                        (sql, answer) -> StringUtils.substringBefore(answer, '\t')
                                        .equals(recorded.get(sql))
                                ? ""
                                : "%n%s%n  engine:  %s%n  Carbide: %s".formatted(sql, recorded.get(sql), answer)))
                .collect(Collectors.joining());
    }

    /** Only a failure that blames the statement counts as the engines' error. */
    private static List<String> answers(String driver, List<String> batch, Question question) {
        try (Connection connection = TestServer.connect(driver)) {
            return question.ask(connection, batch);
        } catch (SQLException e) {
            String kind = e.getErrorCode() == INTERNAL_ERROR ? "internal error" : DialectCases.ERROR;
            return Collections.nCopies(batch.size(), kind + "\t" + e.getMessage());
        }
    }
}

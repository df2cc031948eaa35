package io.carbide.scripts;

import static io.carbide.testing.Outcomes.assertNoneHangsOrBreaks;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.Identity;
import io.carbide.router.Request;
import io.carbide.router.copy.CopyStatement;
import io.carbide.testing.Mutations;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Damages the statements of Carbide's own grammar. {@code -Drounds=N} tries N times as many. */
@Tag("random")
class DamagedCommandsTest {
    private static final Path FOLDER = Path.of("src/test/resources/damaged");
    private static final int ROUNDS = Integer.getInteger("rounds", 1);
    /** Has rights in one database only, so that no damage reaches the other tests. */
    private static final Identity USER = new Identity("damager", false, "");

    private final Random random = new Random(Long.getLong("seed", 1));

    private static List<String> lines(String file) throws IOException {
        return Files.readAllLines(FOLDER.resolve(file)).stream()
                .filter(line -> !line.startsWith("--"))
                .toList();
    }

    @Test
    void eachIsReadOrRefusedWithAMessage() throws IOException {
        List<String> corpus = new ArrayList<>(lines("run.sql"));
        corpus.addAll(lines("read.sql"));
        List<String> scripts = SqlScript.allStatements().stream()
                .filter(sql -> sql.matches("(?s)(?!SELECT|INSERT|CREATE TABLE|DESCRIBE|SET|WITH|UPDATE|MERGE).*"))
                .toList();
        Mutations mutations = new Mutations(corpus, random);
        assertNoneHangsOrBreaks(
                Stream.generate(() -> mutations.of(mutations.any(random.nextBoolean() ? corpus : scripts)))
                        .limit(1500L * ROUNDS),
                DamagedCommandsTest::read);
    }

    @Test
    void eachRunsOrIsRefusedWithAMessage() throws IOException {
        List<String> corpus = lines("run.sql");
        Mutations mutations = new Mutations(corpus, random);
        for (int round = 0; round < ROUNDS; round++) {
            onNewTables(() -> assertNoneHangsOrBreaks(
                    Stream.generate(() -> mutations.of(mutations.any(corpus))).limit(150), DamagedCommandsTest::run));
        }
    }

    @Test
    void theUndamagedStatementsAreValid() throws IOException {
        lines("read.sql").forEach(sql -> assertThat(read(sql)).as(sql).isPresent());
        List<String> corpus = lines("run.sql");
        onNewTables(() -> assertThat(corpus)
                .allSatisfy(sql -> assertThatCode(() -> run(sql)).doesNotThrowAnyException()));
    }

    private static Optional<?> read(String sql) {
        return TestWarehouse.shared()
                .dryRun(
                        Request.of(sql),
                        steps -> steps.tokens().isAt("COPY")
                                ? Optional.of(CopyStatement.parse(new Tokens(sql), List.of()))
                                : steps.own());
    }

    private static void onNewTables(Runnable work) throws IOException {
        TestWarehouse.sql("CREATE DATABASE damaged_commands");
        try {
            TestWarehouse.sql("GRANT ALL ON DATABASE damaged_commands TO USER damager");
            lines("setup.sql").forEach(DamagedCommandsTest::run);
            work.run();
        } finally {
            TestWarehouse.sql("DROP DATABASE IF EXISTS damaged_commands CASCADE");
        }
    }

    private static void run(String sql) {
        Identity sender = StringUtils.startsWithAny(sql, "GRANT ", "REVOKE ", "SHOW ") ? Identity.OWNER : USER;
        TestWarehouse.rows(Request.of(sql).withDatabase("damaged_commands").withIdentity(sender));
    }
}

package io.carbide.presto.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.carbide.presto.function.Flavor;
import io.carbide.state.error.CarbideException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Cuts pieces out of the dialect tests' queries. */
class DamagedStatementsTest {
    private static final Environment PRESTO = new Environment(Flavor.PRESTO, false, "tester", "default");

    private final Translator translator = new Translator();

    @Test
    @Tag("random")
    void damagedStatementsFailOnlyWithAMessage() throws IOException {
        Random random = new Random(Long.getLong("seed", 5));
        int refused = 0;
        for (String sql : Files.readAllLines(Path.of("src/test/resources/dialect/queries.sql"))) {
            for (int attempt = 0; attempt < 40 && !sql.isEmpty(); attempt++) {
                int from = random.nextInt(sql.length());
                String damaged =
                        sql.substring(0, from) + sql.substring(Math.min(sql.length(), from + random.nextInt(30)));
                Throwable failure = catchThrowable(() -> translator.read(damaged, PRESTO));
                if (failure != null) {
                    assertThat(failure).as(damaged).isInstanceOf(CarbideException.class);
                    refused++;
                }
            }
        }
        assertThat(refused).isPositive();
    }
}

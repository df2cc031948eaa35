package io.carbide.presto;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.StringUtils;

/** Writes down a real engine's answers for {@code DialectTest}. The script {@code record-answers} runs it. */
final class RecordAnswers {
    private RecordAnswers() {}

    public static void main(String[] arguments) throws IOException, SQLException {
        DialectCases cases = new DialectCases(Path.of(arguments[2]), arguments[0]);
        List<String> lines = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection(arguments[1], "tester", null);
                Statement statement = connection.createStatement()) {
            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .until(() -> statement.executeUpdate("CREATE TABLE IF NOT EXISTS ready AS SELECT 1 AS x") >= 0);
            for (String sql : cases.setup()) {
                statement.execute(sql);
            }
            for (String sql : cases.expressions()) {
                lines.add(line(sql, () -> DialectCases.evaluate(connection, List.of(sql))
                        .get(0)));
            }
            for (String sql : cases.queries()) {
                lines.add(line(sql, () -> DialectCases.query(connection, sql)));
            }
        }
        Files.write(cases.answers(), lines);
    }

    private static String line(String sql, Callable<String> answer) {
        try {
            return sql + "\t" + answer.call();
        } catch (Exception e) {
            String reason = String.valueOf(e.getMessage()).replaceFirst("^Query failed \\(.*?\\): ", "");
            return sql + "\t" + DialectCases.ERROR + "\t"
                    + StringUtils.abbreviate(StringUtils.normalizeSpace(reason), 90);
        }
    }
}

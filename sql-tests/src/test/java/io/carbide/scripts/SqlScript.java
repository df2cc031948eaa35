package io.carbide.scripts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.collect.Streams;
import io.carbide.engine.statement.Identity;
import io.carbide.router.Request;
import io.carbide.router.Warehouse;
import io.carbide.router.fallback.Fallback;
import io.carbide.router.result.Reply;
import io.carbide.router.result.Stats;
import io.carbide.state.error.CarbideException;
import io.carbide.testing.ExecutedPlans;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.DynamicTest;

/**
 * A script of statements, each ending in a semicolon and followed by what to expect of it.
 *
 * <pre>
 * a|b            a row; the rows must be these, in this order if the statement has ORDER BY or is no SELECT
 * !empty         no rows
 * !first text    a row of which only the first column is compared
 * !has text      some value holds the text
 * !lacks text    no value does
 * !error CODE t  the statement fails with this code, and a message that holds the text
 * !warning text  there is a warning that holds the text
 * !quiet         there is no warning
 * !partitions 2/13, !scanned 1024, !route lookup, !derived text, !underived    the reply's figures
 * !summaries a, b    the materialized views that served, without their database; none if it names none
 * !plan text, !noplan text    what the executed plan does or does not hold
 * !as name       a user with no more than grants sends the statement, in place of the owner
 * </pre>
 *
 * A script runs in a session and a database of its own.
 */
public final class SqlScript {
    private record Step(int line, String sql, List<String> expectations) {}

    private SqlScript() {}

    /** One test for each script in the features' folders. {@code -Dscripts=REGEX} picks by a script's name or its folder's. */
    public static Stream<DynamicTest> testsIn(String folder) throws Exception {
        Path root = Path.of(SqlScript.class.getResource("/" + folder).toURI());
        Pattern wanted = Pattern.compile(System.getProperty("scripts", ".*"));
        try (Stream<Path> files = Files.walk(root)) {
            return files.filter(Files::isRegularFile).sorted().toList().stream()
                    .filter(file -> wanted.matcher(nameOf(file)).matches()
                            || wanted.matcher(nameOf(file.getParent())).matches())
                    .map(file -> dynamicTest(root.relativize(file).toString(), () -> run(file)));
        }
    }

    /** Those of every script, without their semicolons. */
    public static List<String> allStatements() throws IOException {
        List<String> statements = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Path.of("src/test/resources/sql"))) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                parse(Files.readAllLines(file)).forEach(step -> statements.add(StringUtils.chop(step.sql())));
            }
        }
        return statements;
    }

    private static String nameOf(Path path) {
        return path.getFileName().toString().replace(".sql", "");
    }

    private static void run(Path file) throws IOException {
        Warehouse warehouse = TestWarehouse.shared();
        String database = "script_" + nameOf(file).replace('-', '_');
        String session = warehouse.openSession();
        TestWarehouse.sql("CREATE DATABASE " + database);
        TestWarehouse.rows(Request.of("USE " + database).withSession(session));
        List<String> failures = new ArrayList<>();
        for (Step step : parse(Files.readAllLines(file))) {
            try {
                Identity sender = argumentsOf(step, "!as").stream()
                        .map(user -> new Identity(user, false, ""))
                        .findAny()
                        .orElse(Identity.OWNER);
                check(step, Request.of(step.sql()).withSession(session).withIdentity(sender));
            } catch (AssertionError | CarbideException e) {
                failures.add(file.getFileName() + ":" + step.line() + ": "
                        + step.sql().lines().findFirst().orElseThrow() + "\n  "
                        + e.getMessage().strip().replaceAll("\\s*\n\\s*", " "));
            }
        }
        warehouse.closeSession(session);
        if (!failures.isEmpty()) {
            throw new AssertionError(String.join("\n", failures));
        }
    }

    private static List<Step> parse(List<String> lines) {
        List<Step> steps = new ArrayList<>();
        for (int at = 0; at < lines.size(); at++) {
            if (lines.get(at).isBlank() || lines.get(at).startsWith("--")) {
                continue;
            }
            int start = at;
            while (!lines.get(at).endsWith(";")) {
                at++;
            }
            String sql = String.join("\n", lines.subList(start, at + 1));
            List<String> expectations = new ArrayList<>();
            while (at + 1 < lines.size() && !lines.get(at + 1).isBlank() && !startsStatement(lines.get(at + 1))) {
                expectations.add(lines.get(++at));
            }
            steps.add(new Step(start + 1, sql, expectations));
        }
        return steps;
    }

    private static boolean startsStatement(String line) {
        return line.startsWith("--")
                || line.matches(
                        "(SELECT|INSERT|CREATE|ALTER|DROP|UPDATE|DELETE|SET|SHOW|DESCRIBE|EXPLAIN|TRUNCATE|USE|WITH|ANALYZE|PURGE|RESTORE|UNDROP|CHECK|REPLACE|RESET|REFRESH|LOAD|CLEAN|CACHE|MERGE|GRANT|REVOKE|COMMENT) .*");
    }

    private static void check(Step step, Request request) {
        List<String> errors = argumentsOf(step, "!error");
        if (!errors.isEmpty()) {
            CarbideException failure = catchThrowableOfType(CarbideException.class, () -> TestWarehouse.rows(request));
            assertThat(failure).as("the expected failure").isNotNull();
            String[] expected = errors.get(0).split(" ", 2);
            assertThat(failure.code() + ": " + failure.getMessage())
                    .startsWith(expected[0] + ":")
                    .contains(expected[1]);
            return;
        }
        try (Reply reply = TestWarehouse.shared().execute(request)) {
            List<String> rows =
                    Streams.stream(reply.rows()).map(SqlScript::format).toList();
            checkRows(step, rows);
            Stats stats = reply.stats();
            // A rewrite that breaks a query must not hide behind the fallback.
            assertThat(stats.route()).as("%s", reply.warnings()).isNotEqualTo(Fallback.CAUTIOUS);
            argumentsOf(step, "!has")
                    .forEach(text -> assertThat(String.join("\n", rows)).contains(text));
            argumentsOf(step, "!lacks")
                    .forEach(text -> assertThat(String.join("\n", rows)).doesNotContain(text));
            argumentsOf(step, "!warning")
                    .forEach(text -> assertThat(reply.warnings().toString()).contains(text));
            argumentsOf(step, "!quiet")
                    .forEach(none -> assertThat(reply.warnings()).isEmpty());
            argumentsOf(step, "!partitions")
                    .forEach(text -> assertThat(stats.partitionsRead() + "/" + stats.partitionsTotal())
                            .isEqualTo(text));
            argumentsOf(step, "!scanned")
                    .forEach(text -> assertThat(stats.rowsScanned()).isEqualTo(Long.parseLong(text)));
            argumentsOf(step, "!route")
                    .forEach(text -> assertThat(stats.route()).isEqualTo(text));
            argumentsOf(step, "!summaries").forEach(text -> assertThat(
                            stats.summaries().stream().map(name -> StringUtils.substringAfter(name, '.')))
                    .containsExactlyInAnyOrder(StringUtils.split(text, ", ")));
            argumentsOf(step, "!derived")
                    .forEach(text -> assertThat(stats.derivedPredicates()).contains(text));
            argumentsOf(step, "!underived")
                    .forEach(none -> assertThat(stats.derivedPredicates()).isEmpty());
        }
        if (!argumentsOf(step, "!plan").isEmpty()
                || !argumentsOf(step, "!noplan").isEmpty()) {
            String plan = ExecutedPlans.textOf(request);
            argumentsOf(step, "!plan").forEach(text -> assertThat(plan).contains(text));
            argumentsOf(step, "!noplan").forEach(text -> assertThat(plan).doesNotContain(text));
        }
    }

    private static void checkRows(Step step, List<String> rows) {
        List<String> expected = step.expectations().stream()
                .filter(line -> !line.startsWith("!"))
                .toList();
        List<String> firsts = argumentsOf(step, "!first");
        if (!firsts.isEmpty()) {
            assertThat(rows.stream().map(row -> row.split("\\|")[0])).containsExactlyElementsOf(firsts);
        } else if (!expected.isEmpty() || step.expectations().contains("!empty")) {
            boolean isOrdered = step.sql().contains("ORDER BY") || !step.sql().startsWith("SELECT");
            assertThat(isOrdered ? rows : rows.stream().sorted().toList())
                    .isEqualTo(isOrdered ? expected : expected.stream().sorted().toList());
        }
    }

    private static List<String> argumentsOf(Step step, String directive) {
        return step.expectations().stream()
                .filter(line -> (line + " ").startsWith(directive + " "))
                .map(line -> line.substring(directive.length()).strip())
                .toList();
    }

    /** A row as scripts write it. */
    public static String format(List<Object> row) {
        return row.stream().map(SqlScript::formatValue).collect(Collectors.joining("|"));
    }

    private static String formatValue(Object value) {
        if (value instanceof byte[] bytes) {
            return "X'" + HexFormat.of().formatHex(bytes) + "'";
        }
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : Objects.toString(value, "NULL");
    }
}

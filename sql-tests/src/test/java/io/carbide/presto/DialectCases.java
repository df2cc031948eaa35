package io.carbide.presto;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The dialect tests' statements, and the form in which any server's answers to them are written down. */
final class DialectCases {
    static final String ERROR = "error";

    private static final String IN_PARIS = "paris: ";
    private static final String LENGTH = "(varchar|timestamp|time)\\(\\d+\\)";

    /** In a case the statement to be prepared stands in place of its name. */
    private static final Pattern DESCRIBE = Pattern.compile("(DESCRIBE \\w+) (.+ .+)");

    private final Path folder;
    private final String engine;

    DialectCases(Path folder, String engine) {
        this.folder = folder;
        this.engine = engine;
    }

    List<String> setup() throws IOException {
        return lines("setup.sql");
    }

    List<String> expressions() throws IOException {
        return Stream.concat(calls("expressions.sql"), calls("edges.sql").flatMap(EdgeValues::casesOf))
                .distinct()
                .toList();
    }

    private Stream<String> calls(String file) throws IOException {
        return lines(file).stream().flatMap(line -> Arrays.stream(line.split(" ; ")));
    }

    List<String> queries() throws IOException {
        return lines("queries.sql");
    }

    Path answers() {
        return folder.resolve(engine + "-answers.tsv");
    }

    private List<String> lines(String file) throws IOException {
        String other = engine.equals("presto") ? "trino: " : "presto: ";
        return Files.readAllLines(folder.resolve(file)).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("--") && !line.startsWith(other))
                .map(line -> StringUtils.removeStart(line, engine + ": "))
                .toList();
    }

    /** The type and value of each expression, all asked for in one statement. */
    static List<String> evaluate(Connection connection, List<String> expressions) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT " + String.join(", ", expressions))) {
            row.next();
            List<String> answers = new ArrayList<>();
            for (int column = 1; column <= expressions.size(); column++) {
                answers.add(type(row, column) + " " + value(row, column));
            }
            return answers;
        }
    }

    /** The names and types of a query's columns, then its rows. */
    static String query(Connection connection, String sql) throws SQLException {
        setZone(connection, sql.startsWith(IN_PARIS) ? "Europe/Paris" : "UTC");
        Matcher describe = DESCRIBE.matcher(sql);
        if (describe.matches()) {
            try (Statement statement = connection.createStatement()) {
                statement.execute("PREPARE described FROM " + describe.group(2));
            }
            String rows = StringUtils.substringAfter(query(connection, describe.group(1) + " described"), " | ");
            return rows.replace("'memory'", "'carbide'").replaceAll(LENGTH + "|(decimal)\\(.*?\\)", "$1$2");
        }
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(StringUtils.removeStart(sql, IN_PARIS))) {
            int width = rows.getMetaData().getColumnCount();
            StringJoiner answer = new StringJoiner(" | ");
            StringJoiner header = new StringJoiner(", ");
            for (int column = 1; column <= width; column++) {
                header.add(rows.getMetaData().getColumnLabel(column) + " " + type(rows, column));
            }
            answer.add(header.toString());
            while (rows.next()) {
                StringJoiner row = new StringJoiner(", ");
                for (int column = 1; column <= width; column++) {
                    row.add(value(rows, column));
                }
                answer.add(row.toString());
            }
            return answer.toString();
        }
    }

    static void setZone(Connection connection, String zone) {
        if (connection instanceof io.trino.jdbc.TrinoConnection trino) {
            trino.setTimeZoneId(zone);
        } else {
            ((com.facebook.presto.jdbc.PrestoConnection) connection).setTimeZoneId(zone);
        }
    }

    /** Carbide's varchar has no length and its times two precisions, so neither is compared. */
    private static String type(ResultSet rows, int column) throws SQLException {
        return rows.getMetaData()
                .getColumnTypeName(column)
                .replace(", ", ",")
                .replace("\"", "")
                .toLowerCase(Locale.ROOT)
                .replaceAll(LENGTH, "$1");
    }

    private static String value(ResultSet rows, int column) throws SQLException {
        String type = type(rows, column);
        if (type.equals("date") || type.startsWith("time")) {
            String time = rows.getString(column);
            return time == null ? "null" : time.replaceFirst("(:\\d\\d:\\d\\d)(\\.\\d*[1-9])?\\.?0*", "$1$2");
        }
        return text(rows.getObject(column));
    }

    private static String text(Object value) throws SQLException {
        if (value instanceof java.sql.Array array) {
            List<String> elements = new ArrayList<>();
            for (Object element : (Object[]) array.getArray()) {
                elements.add(text(element));
            }
            return elements.toString();
        }
        if (value instanceof byte[] bytes) {
            return "0x" + HexFormat.of().formatHex(bytes);
        }
        if (value instanceof String string) {
            return "'"
                    + string.replace("\n", "<newline>").replace("\t", "<tab>").replace("\0", "<nul>") + "'";
        }
        return String.valueOf(value);
    }
}

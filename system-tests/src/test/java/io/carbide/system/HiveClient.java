package io.carbide.system;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;

/** Sends statements through Hive's JDBC driver, and prints what became of each. The first argument is the address. */
public final class HiveClient {
    private HiveClient() {}

    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection(arguments[0], "ann", "");
                Statement statement = connection.createStatement()) {
            for (String sql : Arrays.asList(arguments).subList(1, arguments.length)) {
                try {
                    statement.execute(sql);
                    System.out.println("> done");
                } catch (SQLException e) {
                    System.out.println("> " + e.getSQLState() + " " + e.getMessage());
                }
            }
        }
    }
}

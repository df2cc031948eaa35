package io.carbide.store.table;

import io.carbide.engine.sql.SqlText;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.ErrorCode;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.SparkSession;

/** A table's full name, in lower case. */
public record TableName(String database, String table) implements Serializable {
    public TableName {
        database = database.toLowerCase(Locale.ROOT);
        table = table.toLowerCase(Locale.ROOT);
    }

    /** Completes a name of one, two or three parts with the session's current database. */
    public static TableName of(List<String> parts, StatementContext context) {
        return of(parts, context.session());
    }

    public static TableName of(List<String> parts, SparkSession session) {
        int size = parts.size();
        if (size > 3 || (size == 3 && !parts.get(0).equalsIgnoreCase("spark_catalog"))) {
            throw ErrorCode.TABLE_NOT_FOUND.error(
                    "%s is not a table's name; write database.table", String.join(".", parts));
        }
        String database = size == 1 ? session.sessionState().catalog().getCurrentDatabase() : parts.get(size - 2);
        return new TableName(database, parts.get(size - 1));
    }

    public String sql() {
        return SqlText.identifier(database) + "." + SqlText.identifier(table);
    }

    @Override
    public String toString() {
        return database + "." + table;
    }
}

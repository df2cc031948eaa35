package io.carbide.benchmark;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Rows from any peer in one spelling, that of Carbide's HTTP API, so that they can be compared exactly. */
final class Answers {
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private Answers() {}

    static String text(@Nullable Object value) {
        if (value instanceof Timestamp time) {
            return TIMESTAMP.format(time.toLocalDateTime());
        }
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : String.valueOf(value);
    }

    static List<List<String>> read(ResultSet result) throws SQLException {
        int columns = result.getMetaData().getColumnCount();
        List<List<String>> rows = new ArrayList<>();
        while (result.next()) {
            List<String> row = new ArrayList<>(columns);
            for (int column = 1; column <= columns; column++) {
                row.add(text(result.getObject(column)));
            }
            rows.add(row);
        }
        return rows;
    }

    static void requireSame(String first, List<List<String>> firstRows, String second, List<List<String>> secondRows) {
        Multiset<List<String>> left = HashMultiset.create(firstRows);
        Multiset<List<String>> right = HashMultiset.create(secondRows);
        if (!left.equals(right)) {
            throw new IllegalStateException("The answers differ. Only " + first + " has "
                    + Multisets.difference(left, right) + "; only " + second + " has "
                    + Multisets.difference(right, left));
        }
    }
}

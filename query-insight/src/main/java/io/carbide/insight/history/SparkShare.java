package io.carbide.insight.history;

import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.SystemTable;
import io.carbide.engine.statement.Viewer;
import io.carbide.router.fallback.Fallback;
import io.carbide.router.result.Answer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** {@code system.spark_share}: for each application, how many of its statements ran on Carbide and how many left it. */
public record SparkShare(History history) {
    private static final Set<String> OWN_ROUTES =
            Set.of(Answer.SPARK, Fallback.CAUTIOUS, Answer.LOOKUP, Answer.DIRECT, Answer.CACHE);

    /** These never leave Carbide, and would flatter a job that has many. */
    private static final Set<String> NOT_COUNTED = Set.of("SET", "RESET", "USE", "SHOW", "DESC", "DESCRIBE");

    private static final class Tally {
        private long onSpark;
        private long elsewhere;
        private long failed;
    }

    public List<SystemTable> systemTables() {
        return List.of(SystemTable.forEveryUser("spark_share", this::contents));
    }

    private Result contents(Viewer viewer) {
        Result statements = history.contents(viewer);
        Map<String, Tally> tallies = new TreeMap<>();
        statements.rows().forEachRemaining(row -> count(row, statements.schema(), tallies));
        Result.Builder table = Result.table("application STRING, statements BIGINT, on_spark BIGINT,"
                + " on_fallback BIGINT, failed BIGINT, spark_share DOUBLE");
        tallies.forEach((application, tally) -> {
            long all = tally.onSpark + tally.elsewhere + tally.failed;
            table.row(application, all, tally.onSpark, tally.elsewhere, tally.failed, (double) tally.onSpark / all);
        });
        return table.build();
    }

    private static void count(InternalRow row, StructType schema, Map<String, Tally> tallies) {
        String firstWord = StringUtils.substringBefore(row.getString(schema.fieldIndex("statement")), ' ');
        if (NOT_COUNTED.contains(firstWord.toUpperCase(Locale.ROOT))) {
            return;
        }
        Tally tally = tallies.computeIfAbsent(row.getString(schema.fieldIndex("application")), any -> new Tally());
        if (!row.isNullAt(schema.fieldIndex("error_code"))) {
            tally.failed++;
        } else if (OWN_ROUTES.contains(row.getString(schema.fieldIndex("route")))) {
            tally.onSpark++;
        } else {
            tally.elsewhere++;
        }
    }
}

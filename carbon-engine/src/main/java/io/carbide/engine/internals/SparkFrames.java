package io.carbide.engine.internals;

import java.util.Arrays;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.errors.QueryExecutionErrors;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.joins.HashedRelation;
import org.apache.spark.sql.execution.joins.LongToUnsafeRowMap;
import org.apache.spark.sql.types.DataType;

/** Tells where in Spark a failure arose, which Spark says only through the names in its stack trace. */
public final class SparkFrames {
    static final String STAGE_HIVE_ROWS = "saveAsHiveFile";

    /** A private method. Its closures have this in their names too. */
    private static final String RESOLVE_VIEWS = "resolveViews";

    private static final String SQL = "org.apache.spark.sql.";
    private static final String ERRORS = QueryExecutionErrors.class.getPackageName() + ".";
    private static final String EXECUTION = SparkPlan.class.getPackageName() + ".";
    private static final String[] EVALUATION = {
        InternalRow.class.getPackageName() + ".", DataType.class.getPackageName() + "."
    };
    /** Parts of names, since each has companions and subclasses. */
    private static final String[] JOIN_TABLES = {
        HashedRelation.class.getSimpleName(),
        LongToUnsafeRowMap.class.getSimpleName(),
        BroadcastExchangeExec.class.getSimpleName()
    };

    private SparkFrames() {}

    /** Whether the analyzer was in the text of a view. */
    public static boolean aroseInView(Throwable failure) {
        return Arrays.stream(failure.getStackTrace())
                .anyMatch(frame -> frame.getMethodName().contains(RESOLVE_VIEWS));
    }

    /** Whether Spark was still writing a Hive table's rows to the staging folder, which it then deletes. */
    public static boolean aroseInHiveStaging(Throwable failure) {
        return Arrays.stream(failure.getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals(STAGE_HIVE_ROWS));
    }

    /** Whether the innermost code of Carbide, CarbonData or Spark SQL was evaluating an expression. */
    public static boolean aroseInExpression(Throwable failure) {
        for (StackTraceElement frame : failure.getStackTrace()) {
            String name = frame.getClassName();
            if (StringUtils.startsWithAny(name, "io.carbide.", "org.apache.carbondata.", SQL)
                    && !name.startsWith(ERRORS)) {
                return StringUtils.startsWithAny(name, EVALUATION);
            }
        }
        return false;
    }

    /** Only the innermost operator counts, since the one that fills a join's table may itself be at fault. */
    public static boolean aroseInJoinTable(Throwable failure) {
        for (StackTraceElement frame : failure.getStackTrace()) {
            String name = frame.getClassName();
            if (name.startsWith(EXECUTION) && !name.contains("." + SparkPlan.class.getSimpleName())) {
                return StringUtils.containsAny(name, JOIN_TABLES);
            }
        }
        return false;
    }
}

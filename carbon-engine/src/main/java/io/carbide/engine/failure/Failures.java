package io.carbide.engine.failure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Throwables;
import com.google.common.io.Resources;
import io.carbide.engine.internals.SparkFrames;
import io.carbide.state.Json;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.CarbideException.Position;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.datasketches.common.SketchesArgumentException;
import org.apache.spark.SparkRuntimeException;
import org.apache.spark.SparkThrowable;
import org.apache.spark.SparkUpgradeException;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.analysis.NoSuchFunctionException;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.jdbi.v3.core.ConnectionException;
import org.jspecify.annotations.Nullable;

/** Turns whatever Spark threw into a {@link CarbideException} that names the cause and holds no plan or stack trace. */
public final class Failures {
    private static final String UNRESOLVED_COLUMN = "UNRESOLVED_COLUMN";

    /** By Spark's error class, without its subclass. */
    static final Map<String, ErrorCode> CODES = Map.ofEntries(
            Map.entry("TABLE_OR_VIEW_NOT_FOUND", ErrorCode.TABLE_NOT_FOUND),
            Map.entry("VIEW_NOT_FOUND", ErrorCode.TABLE_NOT_FOUND),
            Map.entry("SCHEMA_NOT_FOUND", ErrorCode.DATABASE_NOT_FOUND),
            Map.entry(UNRESOLVED_COLUMN, ErrorCode.COLUMN_NOT_FOUND),
            Map.entry("UNRESOLVED_MAP_KEY", ErrorCode.COLUMN_NOT_FOUND),
            Map.entry("CANNOT_RESOLVE_STAR_EXPAND", ErrorCode.COLUMN_NOT_FOUND),
            Map.entry("UNRESOLVED_ROUTINE", ErrorCode.FUNCTION_NOT_FOUND),
            Map.entry("ROUTINE_NOT_FOUND", ErrorCode.FUNCTION_NOT_FOUND));

    /** The SQL standard's classes for a wrong number of rows, a bad value and a violated constraint. */
    private static final Pattern STATE_OF_BAD_VALUE = Pattern.compile("2[123]...");

    private static final Pattern ERROR_CLASS = Pattern.compile("^\\[[A-Z][A-Z_0-9.]+] ");

    private static final Pattern PLAN_PARAMETER = Pattern.compile("(?i)plan|node|operator");

    private Failures() {}

    /** Whether Spark's analyzer has found no column of some name. */
    public static boolean isUnresolvedColumn(Exception failure) {
        return failure instanceof AnalysisException analysis
                && StringUtils.startsWith(analysis.getErrorClass(), UNRESOLVED_COLUMN);
    }

    /** Spark's error classes, with their messages. */
    public static JsonNode sparksCatalogue() throws IOException {
        return Json.read(Resources.toString(Resources.getResource("error/error-classes.json"), UTF_8), JsonNode.class);
    }

    public static CarbideException classify(Throwable failure) {
        return ObjectStoreFailures.describe(failure).orElseGet(() -> classifyOther(failure));
    }

    private static CarbideException classifyOther(Throwable failure) {
        List<Throwable> chain = Throwables.getCausalChain(failure);
        for (Throwable cause : chain) {
            if (cause instanceof CarbideException known) {
                return known;
            }
        }
        if (MemoryFailures.isOne(failure)) {
            return MemoryFailures.describe(failure);
        }
        for (Throwable cause : chain) {
            if (cause instanceof AnalysisException analysis) {
                return SparkFrames.aroseInView(analysis)
                        ? inView(analysis, failure)
                        : new CarbideException(codeOf(analysis), messageOf(analysis), positionOf(analysis), failure);
            }
        }
        Throwable root = chain.get(chain.size() - 1);
        if (chain.stream().anyMatch(Failures::isFullDisk)) {
            return new CarbideException(
                    ErrorCode.STORAGE_FULL,
                    "The server's storage is full: " + firstLine(root.getMessage()),
                    null,
                    failure);
        }
        if (chain.stream().anyMatch(Failures::isLostDatabase)) {
            return new CarbideException(ErrorCode.UNAVAILABLE, "The state database is unavailable", null, failure);
        }
        for (Throwable cause : chain) {
            if (cause instanceof SketchesArgumentException && SparkFrames.aroseInExpression(cause)) {
                return new CarbideException(
                        ErrorCode.INVALID_VALUE, "Invalid sketch: " + firstLine(cause.getMessage()), null, failure);
            }
            if (isRaisedByValue(cause)
                    || (cause instanceof SparkUpgradeException upgrade
                            && StringUtils.contains(upgrade.getErrorClass(), "ANCIENT_DATETIME"))) {
                String message = cause instanceof SparkUpgradeException
                        ? withDetails(cause.getMessage(), cause)
                        : firstLine(cause.getMessage());
                return new CarbideException(ErrorCode.INVALID_VALUE, message, null, failure);
            }
        }
        return new CarbideException(ErrorCode.INTERNAL_ERROR, firstLine(root.toString()), null, failure);
    }

    /** Spark would blame a name that the statement does not hold, at its position in the view's text. */
    private static CarbideException inView(AnalysisException analysis, Throwable failure) {
        ErrorCode code = codeOf(analysis);
        boolean isMissing = code == ErrorCode.TABLE_NOT_FOUND || code == ErrorCode.COLUMN_NOT_FOUND;
        String message = "%s. A view that this statement reads has that %s; fix it with ALTER VIEW ... AS"
                .formatted(StringUtils.removeEnd(messageOf(analysis), "."), isMissing ? "name" : "fault");
        return new CarbideException(code, message, null, failure);
    }

    /** A failure to start, for the terminal. */
    public static CarbideException atStart(Exception failure) {
        CarbideException known = classify(failure);
        return known.code() == ErrorCode.INTERNAL_ERROR
                ? new CarbideException(ErrorCode.UNAVAILABLE, "Cannot start: " + known.getMessage(), null, failure)
                : known;
    }

    /** The SQL standard's class for a broken connection, and PostgreSQL's for a server that is stopping or starting. */
    private static boolean isLostDatabase(Throwable cause) {
        return cause instanceof ConnectionException
                || (cause instanceof SQLException sql && StringUtils.startsWithAny(sql.getSQLState(), "08", "57P"));
    }

    /** The JDK gives only the system's words for it. */
    private static boolean isFullDisk(Throwable cause) {
        return cause instanceof org.apache.hadoop.hdfs.protocol.QuotaExceededException
                || (cause instanceof IOException
                        && StringUtils.containsAny(
                                cause.getMessage(), "No space left on device", "Disk quota exceeded"));
    }

    /** Not every bad value has an error class yet: some surface as a plain JDK exception thrown by an expression. */
    private static boolean isRaisedByValue(Throwable cause) {
        if (cause instanceof SparkThrowable known
                && STATE_OF_BAD_VALUE
                        .matcher(String.valueOf(known.getSqlState()))
                        .matches()) {
            return true;
        }
        boolean plain = cause instanceof ArithmeticException
                || cause instanceof IllegalArgumentException
                || cause instanceof DateTimeException
                || cause instanceof SparkUpgradeException
                || cause instanceof SparkRuntimeException
                || cause instanceof ArrayIndexOutOfBoundsException
                || cause instanceof NoSuchElementException
                || cause.getClass() == RuntimeException.class;
        return plain && SparkFrames.aroseInExpression(cause);
    }

    /** Clients look for these words to learn that a table is missing. */
    private static String messageOf(AnalysisException failure) {
        String table = failure.getMessageParameters().get("relationName");
        return table != null && codeOf(failure) == ErrorCode.TABLE_NOT_FOUND
                ? "Table or view not found: " + StringUtils.removeStart(table.replace("`", ""), "spark_catalog.")
                : withDetails(failure.message(), failure);
    }

    /** What a colon at the end of the first line announces is kept, unless it is a plan. */
    private static String withDetails(@Nullable String message, Throwable failure) {
        String first = firstLine(message);
        if (!first.stripTrailing().endsWith(":")) {
            return first;
        }
        boolean hasDetails = failure instanceof SparkThrowable known
                && known.getErrorClass() != null
                && known.getMessageParameters().keySet().stream().noneMatch(PLAN_PARAMETER.asPredicate());
        return hasDetails ? firstLine(StringUtils.normalizeSpace(message)) : StringUtils.stripEnd(first, ": ");
    }

    private static ErrorCode codeOf(AnalysisException failure) {
        String message = failure.message();
        if (failure instanceof ParseException) {
            return message.startsWith("Operation not allowed") ? ErrorCode.NOT_SUPPORTED : ErrorCode.SYNTAX_ERROR;
        }
        String errorClass = StringUtils.substringBefore(String.valueOf(failure.getErrorClass()), ".");
        if (failure instanceof NoSuchFunctionException) {
            return ErrorCode.FUNCTION_NOT_FOUND;
        }
        // What Hive's metastore says comes without a class.
        if (errorClass.contains("ALREADY_EXIST") && !errorClass.startsWith("COLUMN")
                || message.contains("AlreadyExistsException")) {
            return ErrorCode.ALREADY_EXISTS;
        }
        // And so it passes on a failure of the storage, without its cause.
        if (message.contains("MetaException(message:Got exception:")) {
            return ErrorCode.UNAVAILABLE;
        }
        return CODES.getOrDefault(errorClass, ErrorCode.INVALID_STATEMENT);
    }

    private static @Nullable Position positionOf(AnalysisException failure) {
        // A place in a view's text is none in the statement.
        if (failure.line().isEmpty()
                || failure.startPosition().isEmpty()
                || Arrays.stream(failure.getQueryContext())
                        .anyMatch(place -> place.objectType().equals("VIEW"))) {
            return null;
        }
        return new Position(
                (Integer) failure.line().get(),
                (Integer) failure.startPosition().get() + 1);
    }

    /** Spark puts its error class in front, where clients go by Carbide's code, and the plan after the first line. */
    static String firstLine(@Nullable String message) {
        String line = ERROR_CLASS
                .matcher(String.valueOf(message).strip().lines().findFirst().orElse(""))
                .replaceFirst("");
        // The parser would list hundreds of keywords.
        int alternatives = line.lastIndexOf(" expecting {");
        if (alternatives >= 0 && line.length() - alternatives > 120) {
            line = line.substring(0, alternatives);
        }
        return line.endsWith(";") ? line.substring(0, line.length() - 1) : line;
    }
}

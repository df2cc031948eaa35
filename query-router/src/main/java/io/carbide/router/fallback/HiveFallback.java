package io.carbide.router.fallback;

import com.google.common.base.Throwables;
import io.carbide.engine.internals.SparkFrames;
import io.carbide.engine.spi.Result;
import io.carbide.engine.sql.CutOffStatements;
import io.carbide.engine.sql.DoubledQuotes;
import io.carbide.engine.sql.StatementText;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.TableStore;
import io.carbide.store.table.TableName;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.SparkUpgradeException;

/**
 * Gives the team's Hive a Hive client's statement that Spark cannot run, and after repeated failures gives it there first.
 *
 * <p>A write runs at most once: it goes to Hive only if Spark touched no data, and once it has been sent to an engine it
 * goes nowhere else. One instance serves one statement.
 */
public final class HiveFallback {
    private static final String SPARK = "spark";

    /** With these Spark says that it cannot. A refusal, a missing table and a bad value have other codes. */
    private static final Set<ErrorCode> BEYOND_SPARK = EnumSet.of(
            ErrorCode.SYNTAX_ERROR,
            ErrorCode.INVALID_STATEMENT,
            ErrorCode.COLUMN_NOT_FOUND,
            ErrorCode.FUNCTION_NOT_FOUND,
            ErrorCode.NOT_SUPPORTED,
            ErrorCode.INTERNAL_ERROR);

    /** The pipeline's part in a statement's way to Hive. */
    public interface Gate {
        /** Whether this may be sent. Throws if the sender lacks a privilege; a table that is read counts with all its columns. */
        boolean allows(HiveStatement statement, Set<TableName> read, Set<String> functions);

        /** Called before an engine is tried; false if it has been tried already. */
        boolean enter(String engine);
    }

    /** What an engine gave. */
    public record Answered(String engine, Result result) {}

    private final List<JdbcEngine> engines;
    private final Blacklist blacklist;
    private final Blacklist.Shape shape;
    private final StatementText text;
    private final StatementContext context;
    private final HiveTables tables;
    private final Gate gate;
    private final List<String> enginesSaid = new ArrayList<>();

    HiveFallback(
            List<JdbcEngine> engines,
            Blacklist blacklist,
            Blacklist.Shape shape,
            StatementText text,
            TableStore store,
            Gate gate,
            StatementContext context) {
        this.engines = engines;
        this.blacklist = blacklist;
        this.shape = shape;
        this.text = text;
        this.context = context;
        this.tables = new HiveTables(store, context);
        this.gate = gate;
    }

    /** Whether Hive would be given the statement after this failure, were there an engine and the sender's right. */
    public static boolean wouldTake(String sql, CarbideException failure, TableStore store, StatementContext context) {
        return isBeyondSpark(failure)
                && HiveStatement.parse(sql)
                        .flatMap(new HiveTables(store, context)::reachOf)
                        .isPresent();
    }

    /** Hive's answer, if the blacklist sends the statement there first and Hive gives one. */
    public Optional<Answered> beforeSpark() {
        if (answeredInSparksPlace().isEmpty() || !blacklist.bars(shape, SPARK)) {
            return Optional.empty();
        }
        Optional<HiveStatement> statement;
        try {
            statement = statementForHive();
        } catch (CarbideException denied) {
            // Spark needs only the columns that are used, and so may yet answer.
            return Optional.empty();
        }
        return statement.flatMap(this::ask);
    }

    /** Ends the count of failures in a row. */
    public void sparkAnswered() {
        if (answeredInSparksPlace().isPresent()) {
            blacklist.note(shape, List.of(), SPARK);
        }
    }

    /** Hive's answer, or else Spark's failure with whatever Hive had to say. */
    public Answered afterSpark(CarbideException failure) {
        Optional<Answered> answered = askAfter(failure);
        if (answered.isEmpty()) {
            throw enginesSaid.isEmpty()
                    ? failure
                    : new CarbideException(
                            failure.code(),
                            failure.getMessage() + ". " + String.join(". ", enginesSaid),
                            null,
                            failure);
        }
        context.warn("The statement failed on spark: " + failure.getMessage());
        blacklist.note(shape, List.of(SPARK), answered.get().engine());
        return answered.get();
    }

    private Optional<Answered> askAfter(CarbideException failure) {
        if (!isBeyondSpark(failure)) {
            return Optional.empty();
        }
        Optional<HiveStatement> statement = statementForHive();
        if (statement.isEmpty() || !touchedNoData(statement.get(), failure)) {
            return Optional.empty();
        }
        return ask(statement.get());
    }

    private Optional<String> answeredInSparksPlace() {
        return blacklist
                .answeredBy(shape, SPARK)
                .filter(name -> engines.stream().map(JdbcEngine::name).anyMatch(name::equals));
    }

    private static boolean isBeyondSpark(CarbideException failure) {
        // Spark 3 gives up on some dates and patterns that Hive and Spark 2 read.
        return (BEYOND_SPARK.contains(failure.code()) && !CutOffStatements.isRefusal(failure))
                || Throwables.getCausalChain(failure).stream().anyMatch(SparkUpgradeException.class::isInstance);
    }

    private Optional<HiveStatement> statementForHive() {
        // The text that is checked is the one that is sent.
        return HiveStatement.parse(DoubledQuotes.escaped(text.sql())).filter(statement -> tables.reachOf(statement)
                .filter(reach -> gate.allows(statement, reach.read(), reach.functions()))
                .isPresent());
    }

    /** A table to be created does not exist, or is left as it is. */
    private boolean touchedNoData(HiveStatement statement, CarbideException failure) {
        return statement.kind() == HiveStatement.Kind.QUERY
                || statement.kind() == HiveStatement.Kind.CREATE
                || statement.kind() == HiveStatement.Kind.CREATE_IF_ABSENT
                || !context.hasRun()
                || Throwables.getCausalChain(failure).stream().anyMatch(SparkFrames::aroseInHiveStaging);
    }

    private Optional<Answered> ask(HiveStatement statement) {
        boolean isQuery = statement.kind() == HiveStatement.Kind.QUERY;
        for (JdbcEngine engine : engines) {
            if (!gate.enter(engine.name())) {
                continue;
            }
            JdbcCall call = engine.newCall(text, isQuery ? JdbcCall.ITS_OWN_COLUMNS : JdbcCall.NO_ROWS, context);
            try {
                return Optional.of(new Answered(engine.name(), engine.run(call, context.cancellation())));
            } catch (CarbideException failure) {
                context.cancellation().check();
                if (!isQuery && call.wasSent()) {
                    throw failure;
                }
                enginesSaid.add(String.valueOf(failure.getMessage()));
                if (failure.code() != ErrorCode.INTERNAL_ERROR) {
                    break;
                }
            }
        }
        return Optional.empty();
    }
}

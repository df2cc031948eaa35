package io.carbide.table.history;

import com.google.common.base.Strings;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.spi.SystemTable;
import io.carbide.engine.sql.Excerpt;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.Guard;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.scheme.Level;
import io.carbide.partition.scheme.Levels;
import io.carbide.partition.scheme.Scheme;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Author;
import io.carbide.store.SideFileUpkeep;
import io.carbide.store.TableHistory;
import io.carbide.store.TableStore;
import io.carbide.store.Transaction;
import io.carbide.store.manifest.Version;
import io.carbide.store.scan.TableScan;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.table.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;

/**
 * A table's versions, and the undoing of mistakes.
 *
 * <pre>
 * SHOW VERSIONS { FOR TABLE | ON } t
 * RESTORE TABLE t TO { VERSION AS OF number | TIMESTAMP AS OF time }
 * UNDROP TABLE t
 * </pre>
 */
public record VersionStatements(TableStore store) implements StatementParser {
    @Override
    public Optional<Command> parse(Tokens tokens) {
        if (tokens.accept("SHOW", "VERSIONS")) {
            if (!tokens.accept("ON")) {
                tokens.expect("FOR", "TABLE");
            }
            List<String> table = tokens.qualifiedName();
            tokens.expectEnd();
            return Optional.of(
                    Command.needing(Privilege.SELECT, table, context -> show(TableName.of(table, context), context)));
        }
        if (tokens.accept("UNDROP", "TABLE")) {
            List<String> table = tokens.qualifiedName();
            tokens.expectEnd();
            return Optional.of(Command.forEveryUser(Command.changing(table, context -> undrop(table, context))));
        }
        return tokens.accept("RESTORE", "TABLE") ? Optional.of(restore(tokens)) : Optional.empty();
    }

    private Result show(TableName name, StatementContext context) {
        Result.Builder result = Result.table(
                "version BIGINT, committed_at TIMESTAMP, operation STRING, user STRING, rows_added BIGINT, rows_removed BIGINT");
        for (Version version : store.history().versions(store.pins(context).get(name))) {
            result.row(
                    version.number(),
                    version.committedAt(),
                    version.kind().name(),
                    Strings.emptyToNull(version.user()),
                    version.rowsAdded(),
                    version.rowsRemoved());
        }
        return result.build();
    }

    private Command restore(Tokens tokens) {
        List<String> table = tokens.qualifiedName();
        tokens.expect("TO");
        if (tokens.accept("VERSION", "AS", "OF")) {
            String version = tokens.isAtString() ? tokens.string() : String.valueOf(tokens.integer());
            tokens.expectEnd();
            return restore(
                    table,
                    (relation, context) ->
                            context.analyze(new RelationTimeTravel(relation, Option.empty(), Option.apply(version))));
        }
        if (tokens.accept("TIMESTAMP", "AS", "OF")) {
            Excerpt written = tokens.remainingText();
            Expression time = written.readAsExpression(SparkGrammar::parseExpression);
            return restore(
                    table,
                    (relation, context) -> written.readAsExpression(parsedAlready ->
                            context.analyze(new RelationTimeTravel(relation, Option.apply(time), Option.empty()))));
        }
        throw tokens.unexpected("VERSION AS OF or TIMESTAMP AS OF");
    }

    /** The version is found as a query finds it, which also pins it and checks that the sender may read all of it. */
    private Command restore(List<String> table, BiFunction<LogicalPlan, StatementContext, LogicalPlan> travel) {
        Command restore = Command.changing(table, context -> {
            TableName name = TableName.of(table, context);
            try (Transaction transaction = store.begin(name, Author.of(Version.Kind.RESTORE, context))) {
                LogicalPlan relation = new UnresolvedRelation(
                        Scala.seq(List.of(name.database(), name.table())), CaseInsensitiveStringMap.empty(), false);
                LogicalPlan rows = travel.apply(relation, context);
                transaction.restore(
                        Plans.find(rows, TableScan.class).get(0).source().snapshot());
                keepIdsTaken(transaction);
                transaction.commit();
                return Result.none();
            }
        });
        return new Command.Declared(guard -> guard.replaces(table), restore);
    }

    /** The id of a partition that the restore takes away is not given again. */
    private static void keepIdsTaken(Transaction transaction) {
        for (Level level : Level.values()) {
            long taken = level.schemeOf(transaction.base().definition())
                    .map(Scheme::lastId)
                    .orElse(0L);
            level.schemeOf(transaction.definition())
                    .filter(scheme -> scheme.kind() != Scheme.Kind.HASH && scheme.lastId() < taken)
                    .ifPresent(scheme ->
                            transaction.define(level.attach(scheme.withLastId(taken), transaction.definition())));
        }
    }

    private Result undrop(List<String> table, StatementContext context) {
        TableName name = TableName.of(table, context);
        Guard guard = context.guard();
        Optional<TableHistory.Dropped> last =
                store.history().dropped(name).stream().findFirst();
        if (last.filter(dropped -> guard.mayUndrop(table, dropped.id(), dropped.user()))
                .isEmpty()) {
            // Only then may the sender learn whether there is one.
            guard.require(Privilege.DROP, table);
            throw last.isEmpty()
                    ? TableHistory.noneDropped(name)
                    : ErrorCode.PERMISSION_DENIED.error(
                            "Permission denied: %s was dropped by another user. An administrator can bring it back",
                            name);
        }
        guard.undrops(table, last.orElseThrow().id());
        store.history().undrop(last.orElseThrow(), Author.of(Version.Kind.RESTORE, context));
        return Result.none();
    }

    /** {@code system.table_sizes}: what each table holds now and in its history, the dropped ones too. */
    public SystemTable sizes() {
        return new SystemTable("table_sizes", this::listSizes).showingReadableTables("database_name", "table_name");
    }

    private Result listSizes() {
        Result.Builder result = Result.table(
                """
                database_name STRING, table_name STRING, rows BIGINT, bytes BIGINT, files BIGINT, versions BIGINT,
                history_bytes BIGINT, history_files BIGINT, files_without_checksums BIGINT, dropped_at TIMESTAMP, kept_until TIMESTAMP,
                partitions BIGINT""");
        for (TableHistory.Size size : store.history().sizes()) {
            FileSet files = size.current().files();
            result.row(
                    size.current().name().database(),
                    size.current().name().table(),
                    files.rows(),
                    files.bytes(),
                    (long) files.size(),
                    size.versions(),
                    size.history().bytes(),
                    size.history().files(),
                    SideFileUpkeep.unsealed(files).count(),
                    size.droppedAt().orElse(null),
                    size.keptUntil().orElse(null),
                    Levels.of(size.current())
                            .map(levels -> (long) levels.leaves(files).size())
                            .orElse(null));
        }
        return result.build();
    }
}

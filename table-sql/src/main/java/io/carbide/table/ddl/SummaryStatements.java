package io.carbide.table.ddl;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.Viewer;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Pins;
import io.carbide.store.TableStore;
import io.carbide.store.manifest.Version;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.summary.Summary;
import io.carbide.store.summary.SummaryQuery;
import io.carbide.store.table.TableName;
import io.carbide.table.write.Alteration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Summaries, which SQL calls materialized views. One lies in its table's database, and belongs to that table as an index does.
 *
 * <pre>
 * CREATE MATERIALIZED VIEW [IF NOT EXISTS] name AS SELECT ... FROM t [WHERE ...] GROUP BY ...
 * DROP MATERIALIZED VIEW [IF EXISTS] name
 * REFRESH MATERIALIZED VIEW name
 * SHOW MATERIALIZED VIEWS [ON [TABLE] t]
 * </pre>
 */
public record SummaryStatements(TableStore store) implements StatementParser {
    @Override
    public Optional<Command> parse(Tokens tokens) {
        if (tokens.accept("CREATE", "MATERIALIZED", "VIEW")) {
            boolean ifNotExists = tokens.accept("IF", "NOT", "EXISTS");
            List<String> name = tokens.qualifiedName();
            tokens.expect("AS");
            if (tokens.all().stream().anyMatch(token -> token.getText().equals("?"))) {
                throw ErrorCode.INVALID_REQUEST.error("A materialized view is kept as text, and takes no parameters");
            }
            LogicalPlan query = SparkGrammar.parse(tokens, List.of());
            return Optional.of(new CreateSummary(
                    store, name, ifNotExists, query, tokens.remainingText().text()));
        }
        if (tokens.accept("DROP", "MATERIALIZED", "VIEW")) {
            boolean ifExists = tokens.accept("IF", "EXISTS");
            List<String> name = tokens.qualifiedName();
            tokens.expectEnd();
            return Optional.of(Command.forEveryUser(context -> drop(TableName.of(name, context), ifExists, context)));
        }
        if (tokens.accept("SHOW", "MATERIALIZED", "VIEWS")) {
            return Optional.of(show(tokens));
        }
        if (tokens.accept("REFRESH", "MATERIALIZED", "VIEW")) {
            List<String> name = tokens.qualifiedName();
            if (tokens.isAt("WHERE")) {
                throw ErrorCode.NOT_SUPPORTED.error("REFRESH MATERIALIZED VIEW with WHERE is not supported");
            }
            tokens.expectEnd();
            return Optional.of(Command.forEveryUser(context -> refresh(TableName.of(name, context), context)));
        }
        if (tokens.isAt("ALTER", "MATERIALIZED", "VIEW") || tokens.isAt("CREATE", "OR", "REPLACE", "MATERIALIZED")) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "A materialized view cannot be changed. Create another, and then drop the old one");
        }
        return Optional.empty();
    }

    private Optional<TableName> visibleTableOf(TableName summary, StatementContext context) {
        Viewer viewer = context.guard().viewer();
        return store.summarizedBy(summary)
                .map(Snapshot::name)
                .filter(found -> viewer.seesTable(found.database(), found.table()));
    }

    /** Tools send this after each load. A summary is up to date already. */
    private Result refresh(TableName name, StatementContext context) {
        return visibleTableOf(name, context).isPresent() ? Result.none() : notFound(name, false);
    }

    /** The privilege is on the table, which only the name's summary tells. */
    private Result drop(TableName name, boolean ifExists, StatementContext context) {
        Optional<TableName> table = visibleTableOf(name, context);
        if (table.isEmpty()) {
            return notFound(name, ifExists);
        }
        Command change = Alteration.of(
                store,
                List.of(table.get().database(), table.get().table()),
                Version.Kind.ALTER,
                (transaction, same) -> {
                    List<Summary> summaries = new ArrayList<>(Summary.of(transaction.definition()));
                    if (!summaries.removeIf(summary -> summary.fullName().equals(name))) {
                        notFound(name, ifExists);
                    }
                    transaction.define(Summary.attach(summaries, transaction.definition()));
                });
        change.authorize(context);
        return change.run(context);
    }

    private static Result notFound(TableName name, boolean isAllowed) {
        if (!isAllowed) {
            throw ErrorCode.TABLE_NOT_FOUND.error(
                    "There is no materialized view %s; see SHOW MATERIALIZED VIEWS", name);
        }
        return Result.none();
    }

    private Command show(Tokens tokens) {
        if (tokens.isAtEnd()) {
            return Command.forEveryUser(this::showAll);
        }
        List<String> table = Clauses.onTable(tokens);
        tokens.expectEnd();
        return Command.needing(
                Privilege.SELECT,
                table,
                context -> listOf(List.of(store.pins(context).get(TableName.of(table, context)))));
    }

    private Result showAll(StatementContext context) {
        Pins pins = store.pins(context);
        List<Snapshot> tables = store.tables().stream()
                .filter(table -> !Summary.of(table.definition()).isEmpty())
                .filter(table -> context.guard()
                        .viewer()
                        .readsTable(table.name().database(), table.name().table()))
                .toList();
        tables.forEach(pins::listsRecordsOf);
        return listOf(tables);
    }

    private static Result listOf(List<Snapshot> tables) {
        Result.Builder result = Result.table(
                "name STRING, table_name STRING, files INT, summarized_files INT, bytes BIGINT, time_zone STRING, definition STRING");
        for (Snapshot table : tables) {
            for (Summary summary : Summary.of(table.definition())) {
                LongSummaryStatistics bytes = table.files().stream()
                        .flatMapToLong(file -> summary.bytesFor(file).stream())
                        .summaryStatistics();
                result.row(
                        summary.fullName().toString(),
                        table.name().toString(),
                        table.files().size(),
                        (int) bytes.getCount(),
                        bytes.getSum(),
                        summary.zone(),
                        SummaryQuery.textFor(summary, table.definition()));
            }
        }
        return result.build();
    }
}

package io.carbide.table.upkeep;

import com.google.common.base.Strings;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.spi.SystemTable;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.Privilege;
import io.carbide.store.Author;
import io.carbide.store.TableCheck;
import io.carbide.store.TableStore;
import io.carbide.store.Transaction;
import io.carbide.store.manifest.LastChecks;
import io.carbide.store.manifest.Version;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableName;
import io.carbide.table.write.TableWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code CHECK TABLE t [REPAIR]}: a row for each damaged or missing file, and none if all is sound. */
public record CheckStatements(TableStore store) implements StatementParser {
    @Override
    public Optional<Command> parse(Tokens tokens) {
        if (!tokens.accept("CHECK", "TABLE")) {
            return Optional.empty();
        }
        List<String> table = tokens.qualifiedName();
        boolean repairs = tokens.accept("REPAIR");
        tokens.expectEnd();
        TableCheck files = new TableCheck(store);
        if (!repairs) {
            return Optional.of(Command.needing(
                    Privilege.SELECT,
                    table,
                    context -> resultOf(files.check(TableName.of(table, context), context), false)));
        }
        Command repair = Command.changing(table, context -> {
            TableName name = TableName.of(table, context);
            try (Transaction transaction = store.begin(name, Author.of(Version.Kind.REPAIR, context))) {
                Runnable commit = () -> new TableWriter(transaction, context).commit();
                return resultOf(files.repair(transaction, commit, context), true);
            }
        });
        // It may take rows out, and says how many.
        for (Privilege privilege : List.of(Privilege.SELECT, Privilege.DELETE, Privilege.ALTER)) {
            repair = Command.needing(privilege, table, repair);
        }
        return Optional.of(repair);
    }

    /** {@code system.table_checks}: the last check of each table that has had one. */
    public SystemTable lastChecks() {
        return new SystemTable("table_checks", this::listLastChecks)
                .showingReadableTables("database_name", "table_name");
    }

    private Result listLastChecks() {
        Result.Builder result = Result.table(
                """
                database_name STRING, table_name STRING, checked_at TIMESTAMP, user STRING, version BIGINT, problems BIGINT,
                repaired BOOLEAN, problems_left BIGINT, rows_lost BIGINT""");
        Map<String, LastChecks.Check> checks = new LastChecks(store.state()).byTableId();
        for (Snapshot table : store.tables()) {
            LastChecks.Check check = checks.get(table.definition().id());
            if (check != null) {
                LastChecks.Outcome outcome = check.outcome();
                result.row(
                        table.name().database(),
                        table.name().table(),
                        check.began(),
                        Strings.emptyToNull(outcome.user()),
                        outcome.version(),
                        outcome.problems(),
                        outcome.repaired(),
                        outcome.problemsLeft(),
                        outcome.rowsLost());
            }
        }
        return result.build();
    }

    private static Result resultOf(List<TableCheck.Finding> findings, boolean isDone) {
        Result.Builder result = Result.table(
                "file STRING, partition BIGINT, kind STRING, problem STRING, action STRING, rows_lost BIGINT");
        for (TableCheck.Finding finding : findings) {
            result.row(
                    finding.path(),
                    finding.partition().isPresent() ? finding.partition().getAsLong() : null,
                    finding.kind(),
                    finding.problem(),
                    actionOf(finding.remedy(), isDone),
                    finding.rowsLost());
        }
        return result.build();
    }

    private static String actionOf(TableCheck.Remedy remedy, boolean isDone) {
        return switch (remedy) {
            case REBUILD -> isDone ? "rebuilt" : "REPAIR rebuilds it";
            case REMOVE -> isDone ? "taken out" : "put it back from a backup, or REPAIR takes it out";
            case REMOVE_WITH_DATA -> isDone ? "taken out with its data file" : "REPAIR takes it out with its data file";
            case NONE -> "none: fix the storage, or delete the file so that REPAIR takes it out";
        };
    }
}

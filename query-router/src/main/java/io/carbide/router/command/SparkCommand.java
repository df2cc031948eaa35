package io.carbide.router.command;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.metastore.CatalogLock;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.sql.Parsed;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.views.FreezeStars;
import io.carbide.governance.allow.AllowList;
import io.carbide.governance.allow.StatementKinds;
import io.carbide.governance.usage.PlanUsage;
import io.carbide.router.session.OpenStatement;
import io.carbide.router.session.SessionLease;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.TableStore;
import io.carbide.store.Targets;
import io.carbide.store.scan.SessionTables;
import io.carbide.table.hive.HiveTableRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;
import org.apache.commons.lang3.function.FailableRunnable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.plans.logical.CreateNamespace;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LoadData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.command.AlterViewAsCommand;
import org.apache.spark.sql.execution.command.CreateViewCommand;
import org.apache.spark.sql.execution.command.DescribeQueryCommand;

/**
 * A statement that Spark runs as it is. Only kinds known not to touch Carbide's tables are let through: anything else
 * could write around the commit, or keep rows that a commit has replaced.
 */
public record SparkCommand(LogicalPlan parsed, CatalogLock catalogLock, SessionLease lease) implements Command {
    private static final Set<Integer> BEFORE_NAME = Set.of(SqlBaseLexer.WITH, SqlBaseLexer.FROM, SqlBaseLexer.UPDATE);

    public static SparkCommand of(
            LogicalPlan parsed, Tokens tokens, TableStore store, AllowList allowList, OpenStatement open) {
        LogicalPlan statement = StatementKinds.withoutCommonTables(parsed);
        if (statement instanceof Union) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "A statement with several INSERT clauses is not supported; write one statement for each INSERT");
        }
        String kind = kindOf(tokens);
        Targets.storedTable(statement, store, open.context()).ifPresent(table -> {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "This form of %s is not supported on the CarbonData table %s%s",
                    kind, table, statement instanceof LoadData ? "; use carbide load" : "");
        });
        if (!StatementKinds.isKnown(statement)) {
            throw ErrorCode.NOT_SUPPORTED.error("This form of %s is not supported", kind);
        }
        allowList.check(parsed);
        if (statement instanceof CreateNamespace create
                && Parsed.lastName(create.name()).equalsIgnoreCase(SessionTables.SYSTEM_DATABASE)) {
            throw ErrorCode.ALREADY_EXISTS.error("The database system holds Carbide's own tables");
        }
        return new SparkCommand(parsed, store.catalogLock(), open.lease());
    }

    /** The statement's first keywords, without the name that may follow the very first. */
    private static String kindOf(Tokens tokens) {
        List<Token> start = tokens.all().subList(0, 2);
        boolean isNamed =
                BEFORE_NAME.contains(start.get(0).getType()) || start.get(1).getType() == Token.EOF;
        return start.stream()
                .limit(isNamed ? 1 : 2)
                .map(token -> token.getText().toUpperCase(Locale.ROOT))
                .collect(Collectors.joining(" "));
    }

    @Override
    public Result run(StatementContext context) {
        return ReleasedListings.of(parsed, context, () -> runOnSpark(context));
    }

    private Result runOnSpark(StatementContext context) {
        QueryExecution execution = analyzeChecked(context);
        if (execution.analyzed() instanceof MergeIntoTable || execution.analyzed() instanceof UpdateTable) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "UPDATE and MERGE need a CarbonData table, and %s is none",
                    String.join(
                            ".",
                            Targets.nameIn(StatementKinds.withoutCommonTables(parsed))
                                    .orElseThrow()));
        }
        try {
            List<InternalRow> rows = new ArrayList<>();
            LogicalPlan statement = StatementKinds.withoutCommonTables(parsed);
            FailableRunnable<RuntimeException> work = () -> rows.addAll(execute(statement, execution, context));
            if (StatementKinds.changesStorage(statement)) {
                catalogLock.withSharedLock(context.control(), work);
            } else {
                work.run();
            }
            return Result.of(execution.analyzed().schema(), rows.iterator());
        } finally {
            lease.keepChanges(context);
        }
    }

    private static List<InternalRow> execute(
            LogicalPlan statement, QueryExecution execution, StatementContext context) {
        if (StatementKinds.changesFiles(statement)) {
            return context.runWrite(execution);
        }
        return context.withSettings(settingsToStore(execution), () -> context.collect(execution));
    }

    private static Map<String, String> settingsToStore(QueryExecution execution) {
        if (execution.analyzed() instanceof CreateViewCommand create) {
            return FreezeStars.settingsFor(create.plan());
        }
        return execution.analyzed() instanceof AlterViewAsCommand alter
                ? FreezeStars.settingsFor(alter.query())
                : Map.of();
    }

    /** The rows that are checked and noted as written are taken from the plan that will run. */
    private QueryExecution analyzeChecked(StatementContext context) {
        Optional<LogicalPlan> query = StatementKinds.queryIn(parsed);
        if (query.isEmpty()) {
            return analyze(parsed, context);
        }
        LogicalPlan statement = StatementKinds.withoutCommonTables(parsed);
        QueryExecution execution;
        if (statement instanceof InsertIntoStatement insert) {
            // DEFAULT has a meaning only beside the target.
            Optional<LogicalPlan> rows = namesDefault(insert.query()) ? Optional.empty() : query.map(context::analyze);
            // With the query analyzed already, the settings reach only the target.
            execution = context.withSettings(
                    insert.overwrite() ? HiveTableRules.STAGED_WRITES : Map.of(),
                    () -> analyze(
                            insert.overwrite() && rows.isPresent()
                                    ? insert.withNewChildren(Scala.seqOf(rows.get()))
                                    : parsed,
                            context));
            context.guard().writes(rowsOf(execution.analyzed()));
        } else {
            LogicalPlan rows = context.analyze(query.get());
            execution = analyze(parsed, context);
            context.guard().writes(statement instanceof DescribeQueryCommand ? rows : rowsOf(execution.analyzed()));
        }
        return execution;
    }

    private static boolean namesDefault(LogicalPlan query) {
        return Plans.find(query, LogicalPlan.class).stream()
                .flatMap(node -> Scala.list(node.expressions()).stream())
                .anyMatch(ResolveDefaultColumns::containsExplicitDefaultColumn);
    }

    private static LogicalPlan rowsOf(LogicalPlan analyzed) {
        return PlanUsage.rowsWrittenBy(analyzed).orElseThrow(() -> PlanUsage.unknownPart(analyzed.getClass()));
    }

    private static QueryExecution analyze(LogicalPlan statement, StatementContext context) {
        QueryExecution execution = context.session().sessionState().executePlan(statement, CommandExecutionMode.SKIP());
        execution.assertAnalyzed();
        return execution;
    }
}

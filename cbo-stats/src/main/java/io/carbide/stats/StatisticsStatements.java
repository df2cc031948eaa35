package io.carbide.stats;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementHandler;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.ErrorCode;
import io.carbide.stats.sketch.SketchKind;
import io.carbide.stats.sketch.StatisticsCache;
import io.carbide.store.TableStore;
import io.carbide.store.Targets;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.scan.TableScan;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableName;
import io.carbide.table.write.PartitionClause;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.AnalyzeColumn;
import org.apache.spark.sql.catalyst.plans.logical.AnalyzeTable;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;

/**
 * Takes and shows statistics.
 *
 * <pre>
 * ANALYZE TABLE t [PARTITION (c = v)] COMPUTE STATISTICS [NOSCAN | FOR COLUMNS a, b | FOR ALL COLUMNS]
 * SHOW [BRIEF] STATS FOR t
 * SHOW [BRIEF] STATS FOR (SELECT columns FROM t WHERE condition)
 * </pre>
 */
public final class StatisticsStatements implements StatementParser, StatementHandler {
    private final TableStore store;
    private final StatisticsCache statistics;

    public StatisticsStatements(TableStore store, StatisticsCache statistics) {
        this.store = store;
        this.statistics = statistics;
    }

    @Override
    public Optional<Command> parse(Tokens tokens) {
        boolean isBrief = tokens.accept("SHOW", "BRIEF", "STATS");
        if (!isBrief && !tokens.accept("SHOW", "STATS")) {
            return Optional.empty();
        }
        ShowStats.Form form = isBrief ? ShowStats::brief : ShowStats::full;
        tokens.expect("FOR");
        if (tokens.isAt("(")) {
            LogicalPlan query = SparkGrammar.parse(tokens, List.of());
            return Optional.of(Command.forEveryUser(context -> {
                QueryExecution execution = context.prepare(query);
                List<TableScan> scans = scansOf(execution);
                if (scans.size() != 1) {
                    throw ErrorCode.NOT_SUPPORTED.error(
                            "SHOW STATS takes a query that reads one CarbonData table once");
                }
                ScanSource read = scans.get(0).source();
                context.guard()
                        .require(
                                Privilege.SELECT,
                                List.of(
                                        read.snapshot().name().database(),
                                        read.snapshot().name().table()));
                return form.of(
                        read.snapshot(),
                        ShownColumn.selectedBy(execution, scans.get(0)),
                        read.files(),
                        statistics,
                        context);
            }));
        }
        List<String> name = tokens.qualifiedName();
        tokens.expectEnd();
        return Optional.of(Command.needing(Privilege.SELECT, name, context -> {
            Snapshot table = store.pins(context).get(TableName.of(name, context));
            return form.of(table, ShownColumn.allOf(table), table.files(), statistics, context);
        }));
    }

    @Override
    public Optional<Command> takeOver(LogicalPlan parsed, StatementContext context) {
        if (!(parsed instanceof AnalyzeTable || parsed instanceof AnalyzeColumn)) {
            return Optional.empty();
        }
        return Targets.storedTable(parsed, store, context)
                .map(name -> running -> analyze(parsed, store.pins(running).get(name), running));
    }

    /** Every form but NOSCAN takes all columns, so that a file either has statistics or has none. */
    private Result analyze(LogicalPlan statement, Snapshot table, StatementContext context) {
        List<DataFile> files = table.files();
        if (statement instanceof AnalyzeColumn columns) {
            Scala.optional(columns.columnNames())
                    .ifPresent(names -> Scala.list(names).forEach(table.definition()::column));
        } else if (statement instanceof AnalyzeTable whole) {
            Expression condition = PartitionClause.of(Scala.map(whole.partitionSpec()), table.definition(), context)
                    .condition();
            // NOSCAN asks for sizes and row counts, which every commit records.
            files = whole.noScan()
                    ? List.of()
                    : scansOf(context.prepare(new Filter(condition, TableScan.read(table, files)))).stream()
                            .flatMap(scan -> scan.source().files().stream())
                            .toList();
        }
        store.sideFiles()
                .build(table, SketchKind.INSTANCE, statistics.of(table, files).staleFiles());
        return Result.none();
    }

    private static List<TableScan> scansOf(QueryExecution query) {
        return Plans.findWithSubqueries(query.optimizedPlan(), TableScan.class);
    }
}

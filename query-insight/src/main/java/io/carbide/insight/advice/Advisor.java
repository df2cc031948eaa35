package io.carbide.insight.advice;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import io.carbide.governance.lineage.Lineage;
import io.carbide.insight.history.History;
import io.carbide.state.error.CarbideException;
import io.carbide.stats.sketch.StatisticsCache;
import io.carbide.store.TableStore;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/**
 * Proposes changes to tables from what recent statements did with them. It changes no table itself.
 *
 * <pre>
 * SHOW ADVICE [FOR TABLE t]
 * </pre>
 *
 * History is judged against each table as it is now, so a proposal is gone once it has been applied.
 */
public final class Advisor implements StatementParser {
    private static final Duration RECENT = Duration.ofDays(7);
    /** A smaller table is read whole in less time than a Spark job takes to start. */
    private static final long FEWEST_ROWS = 10_000;

    private final TableStore store;
    private final StatisticsCache statistics;
    private final History history;
    private final Lineage lineage;

    public Advisor(TableStore store, StatisticsCache statistics, History history, Lineage lineage) {
        this.statistics = statistics;
        this.store = store;
        this.history = history;
        this.lineage = lineage;
    }

    @Override
    public Optional<Command> parse(Tokens tokens) {
        if (!tokens.accept("SHOW", "ADVICE")) {
            return Optional.empty();
        }
        if (!tokens.accept("FOR", "TABLE")) {
            tokens.expectEnd();
            return Optional.of(Command.forEveryUser(context -> show(readableTables(context), context)));
        }
        List<String> name = tokens.qualifiedName();
        tokens.expectEnd();
        return Optional.of(Command.needing(
                Privilege.SELECT,
                name,
                context -> show(List.of(store.pins(context).get(TableName.of(name, context))), context)));
    }

    private List<Snapshot> readableTables(StatementContext context) {
        return store.tables().stream()
                .map(Snapshot::name)
                .filter(name -> context.guard().viewer().readsTable(name.database(), name.table()))
                .sorted(Comparator.comparing(TableName::toString))
                .flatMap(name -> pin(name, context).stream())
                .toList();
    }

    /** One damaged table must not keep the others from their advice. */
    private Optional<Snapshot> pin(TableName name, StatementContext context) {
        try {
            return store.pins(context).find(name);
        } catch (CarbideException e) {
            context.warn("Left out " + name + ": " + e.getMessage());
            return Optional.empty();
        }
    }

    private Result show(List<Snapshot> tables, StatementContext context) {
        Instant since = Instant.now().minus(RECENT);
        Map<String, Workload> workloads = Workload.of(history.entries().stream()
                .takeWhile(entry -> entry.startedAt() >= since.toEpochMilli())
                .toList());
        Map<TableName, ColumnRoles> lineages =
                ColumnRoles.byTable(lineage.usage(context.guard().viewer()), since);
        Map<String, Integer> buckets = store.tables().stream()
                .map(Snapshot::definition)
                .collect(Collectors.toMap(
                        TableDefinition::id, table -> table.layout().buckets(), (one, same) -> one));
        Result.Builder result = Result.table(
                "table_name STRING, kind STRING, proposal STRING, evidence STRING, statements INT, sql STRING");
        for (Snapshot table : tables) {
            AdvisedTable subject = new AdvisedTable(
                    table, statistics, store.sideFiles(), context.session().sparkContext());
            Workload workload = workloads.getOrDefault(table.definition().id(), Workload.NONE);
            ColumnRoles roles = lineages.getOrDefault(table.name(), ColumnRoles.NONE);
            adviceFor(subject, workload, roles, id -> buckets.getOrDefault(id, 0), context)
                    .forEach(advice -> result.row(
                            table.name().toString(),
                            advice.kind().name().toLowerCase(Locale.ROOT),
                            advice.proposal(),
                            advice.evidence(),
                            advice.statements(),
                            advice.sql()));
        }
        return result.build();
    }

    private List<Advice> adviceFor(
            AdvisedTable subject,
            Workload workload,
            ColumnRoles roles,
            ToIntFunction<String> bucketsOf,
            StatementContext context) {
        List<Advice> advice = new ArrayList<>();
        AdviseSummaries summaries = new AdviseSummaries(subject, workload, context.session());
        if (subject.rows() >= FEWEST_ROWS) {
            AdviseBuckets.of(subject, workload, roles, bucketsOf).ifPresent(advice::add);
            List<Advice> keys = AdviseKeys.of(subject, workload, roles);
            advice.addAll(keys);
            AdviseMappings.of(subject, workload).stream()
                    .filter(mapping ->
                            keys.stream().noneMatch(key -> key.columns().equals(mapping.columns())))
                    .forEach(advice::add);
            Set<Column> served = advice.stream()
                    .filter(other -> other.kind() != Advice.Kind.BUCKETS)
                    .flatMap(other -> other.columns().stream())
                    .collect(Collectors.toSet());
            new AdvisePartitions(subject, workload, served).proposal(roles).ifPresent(advice::add);
            advice.addAll(summaries.proposals(
                    name -> store.isTaken(name) || store.summarizedBy(name).isPresent()));
        }
        advice.addAll(summaries.unused());
        AdviseCompaction.of(subject, workload).ifPresent(advice::add);
        return advice;
    }
}

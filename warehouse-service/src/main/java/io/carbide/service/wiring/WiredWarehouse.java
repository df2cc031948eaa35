package io.carbide.service.wiring;

import io.carbide.engine.Engine;
import io.carbide.engine.EngineConfig;
import io.carbide.engine.spi.StatementHandler;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.spi.SystemTable;
import io.carbide.engine.spi.UpkeepPlanner;
import io.carbide.governance.Governance;
import io.carbide.governance.GovernanceConfig;
import io.carbide.ingest.LoadHistory;
import io.carbide.insight.advice.Advisor;
import io.carbide.insight.history.History;
import io.carbide.insight.history.RecordQueries;
import io.carbide.insight.history.SparkShare;
import io.carbide.optimizer.join.JoinPlanning;
import io.carbide.presto.function.Functions;
import io.carbide.router.Extensions;
import io.carbide.router.RouterConfig;
import io.carbide.router.Warehouse;
import io.carbide.router.event.HistoryConfig;
import io.carbide.state.database.Follower;
import io.carbide.stats.BackgroundAnalysis;
import io.carbide.stats.StatisticsStatements;
import io.carbide.stats.sketch.SketchKind;
import io.carbide.stats.sketch.StatisticsCache;
import io.carbide.store.Backups;
import io.carbide.store.TableStore;
import io.carbide.stream.StreamListings;
import io.carbide.stream.StreamStatements;
import io.carbide.stream.Streams;
import io.carbide.stream.kafka.Clusters;
import io.carbide.table.ddl.AlterStatements;
import io.carbide.table.ddl.CreateStatements;
import io.carbide.table.ddl.IndexStatements;
import io.carbide.table.ddl.MappingStatements;
import io.carbide.table.ddl.PartitionListings;
import io.carbide.table.ddl.RepartitionStatement;
import io.carbide.table.ddl.ReshapeStatements;
import io.carbide.table.ddl.ShowStatements;
import io.carbide.table.ddl.SummaryStatements;
import io.carbide.table.ddl.ViewComments;
import io.carbide.table.history.VersionStatements;
import io.carbide.table.hive.HiveTableRules;
import io.carbide.table.hive.WriteHiveBuckets;
import io.carbide.table.merge.MergeStatements;
import io.carbide.table.upkeep.CheckStatements;
import io.carbide.table.upkeep.UpkeepStatements;
import io.carbide.table.write.WriteStatements;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A running warehouse with all modules in it. This is the one place that knows them all. */
public record WiredWarehouse(Warehouse warehouse, History history, Streams streams) implements AutoCloseable {
    public static WiredWarehouse open(EngineConfig config, RouterConfig routing, GovernanceConfig governing) {
        return open(config, routing, governing, Clusters.NONE);
    }

    public static WiredWarehouse open(
            EngineConfig config, RouterConfig routing, GovernanceConfig governing, Clusters kafka) {
        Engine engine = Engine.start(config);
        try {
            Functions.register();
            TableStore store = new TableStore(engine, List.of(SketchKind.INSTANCE));
            Governance governance = new Governance(engine, store, governing);
            History history = new History(engine.state(), routing.history());
            Streams streams = new Streams(store, engine.state(), kafka);
            Extensions extensions = extensions(engine, store, governance, history, routing.history(), streams);
            Warehouse warehouse = new Warehouse(engine, store, governance, routing, extensions);
            streams.start(new StreamsInWarehouse(warehouse));
            engine.state().follower().ifPresent(Follower::start);
            return new WiredWarehouse(warehouse, history, streams);
        } catch (RuntimeException e) {
            engine.close();
            throw e;
        }
    }

    private static Extensions extensions(
            Engine engine,
            TableStore store,
            Governance governance,
            History history,
            HistoryConfig kept,
            Streams streams) {
        StatisticsCache statistics = new StatisticsCache();
        store.cache().onForget(statistics::forget);

        PartitionListings listings = new PartitionListings(store);
        AlterStatements alter = new AlterStatements(store);
        UpkeepStatements upkeep = new UpkeepStatements(store);
        VersionStatements versions = new VersionStatements(store);
        StatisticsStatements analyze = new StatisticsStatements(store, statistics);
        CheckStatements checks = new CheckStatements(store);
        List<StatementParser> parsers = List.of(
                listings,
                new ReshapeStatements(store),
                new RepartitionStatement(store),
                alter,
                new MappingStatements(store),
                new IndexStatements(store),
                new SummaryStatements(store),
                upkeep,
                versions,
                checks,
                new StreamStatements(streams),
                analyze,
                governance,
                new Backups(engine, store),
                new Advisor(store, statistics, history, governance.lineage()));
        List<StatementHandler> handlers = List.of(
                new CreateStatements(store),
                new ShowStatements(store),
                new ViewComments(store),
                listings,
                new WriteStatements(store),
                new MergeStatements(store),
                alter,
                analyze,
                new WriteHiveBuckets(store.catalogLock()));
        List<UpkeepPlanner> background = new ArrayList<>(store.upkeep());
        background.addAll(List.of(upkeep, streams, new BackgroundAnalysis(store, statistics)));

        LoadHistory loads = new LoadHistory(store);
        store.retainedResults().onPurge(loads::eraseValuesOf);

        List<SystemTable> systemTables = new ArrayList<>();
        systemTables.addAll(loads.systemTables());
        systemTables.add(versions.sizes());
        systemTables.add(checks.lastChecks());
        systemTables.add(new StreamListings(streams).badRecords());
        systemTables.addAll(governance.systemTables());
        systemTables.addAll(history.systemTables());
        systemTables.addAll(new SparkShare(history).systemTables());

        Map<String, String> sessionDefaults =
                new HashMap<>(JoinPlanning.sessionDefaults(engine.spark().defaultParallelism()));
        sessionDefaults.putAll(HiveTableRules.sessionDefaults());

        return new Extensions(
                parsers,
                handlers,
                systemTables,
                engine.state().isReadOnly() ? List.of() : background,
                new RuleOrder(governance.allowList(), governance.folders(), statistics),
                sessionDefaults,
                new RecordQueries(history, kept, engine.spark()));
    }

    /** Stops the streams, and waits for a time for the statements under way. */
    public void drain(Duration limit) {
        streams.close();
        warehouse.drain(limit);
    }

    @Override
    public void close() {
        streams.close();
        warehouse.close();
    }
}

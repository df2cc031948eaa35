package io.carbide.testing;

import com.google.common.collect.Lists;
import io.carbide.engine.EngineConfig;
import io.carbide.engine.statement.Setting;
import io.carbide.governance.GovernanceConfig;
import io.carbide.insight.history.History;
import io.carbide.objects.ObjectStore;
import io.carbide.router.Request;
import io.carbide.router.RouterConfig;
import io.carbide.router.Warehouse;
import io.carbide.router.result.Reply;
import io.carbide.service.wiring.WiredWarehouse;
import io.carbide.state.storage.Location;
import io.carbide.stream.kafka.Clusters;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The one warehouse of a test JVM, since an engine takes long to start. */
public final class TestWarehouse {
    /** Tests inject faults through {@code reflect}, and keep external tables in {@link #newFolder}s. */
    public static final GovernanceConfig GOVERNANCE = GovernanceConfig.DEFAULT.allowing(
            Set.of("reflect"),
            List.of(Path.of("target", "warehouses").toAbsolutePath().toString(), "s3a://bucket/allowed"));

    private static WiredWarehouse shared;

    private static ObjectStore objects;

    private TestWarehouse() {}

    /** Has the next shared warehouse keep its tables in this store, or on the local disk if it is null. */
    static synchronized void keepTablesIn(ObjectStore store) {
        if (shared != null) {
            discard();
        }
        objects = store;
    }

    public static synchronized Warehouse shared() {
        if (shared == null) {
            shared = WiredWarehouse.open(config(newFolder()), RouterConfig.DEFAULT, GOVERNANCE);
        }
        return shared.warehouse();
    }

    public static synchronized History history() {
        shared();
        return shared.history();
    }

    /** Opens another warehouse, which only a test that has stopped the shared one can do. */
    public static Warehouse open(EngineConfig config) {
        return WiredWarehouse.open(config, RouterConfig.DEFAULT, GovernanceConfig.DEFAULT)
                .warehouse();
    }

    /** Stops the shared warehouse, and starts it again on the same folder. */
    public static Warehouse restart() {
        return restart(RouterConfig.DEFAULT);
    }

    /** A test that calls this must restart the warehouse once more when it is done, for the tests after it. */
    public static Warehouse restart(RouterConfig routing) {
        return restart(routing, GOVERNANCE);
    }

    public static Warehouse restart(RouterConfig routing, GovernanceConfig governance) {
        return restart(routing, governance, Clusters.NONE).warehouse();
    }

    public static synchronized WiredWarehouse restart(
            RouterConfig routing, GovernanceConfig governance, Clusters kafka) {
        Path folder = shared().engine().folder().root();
        shared.close();
        shared = WiredWarehouse.open(config(folder), routing, governance, kafka);
        return shared;
    }

    /** Stops the shared warehouse. The next test gets an empty one. */
    public static synchronized void discard() {
        shared().close();
        shared = null;
    }

    /** Leaves the JVM to another engine for a while. */
    public static synchronized void whileStopped(Runnable work) {
        Path folder = shared().engine().folder().root();
        shared.close();
        try {
            work.run();
        } finally {
            shared = WiredWarehouse.open(config(folder), RouterConfig.DEFAULT, GOVERNANCE);
        }
    }

    public static EngineConfig config(Path folder) {
        // Tests need no power-loss safety from the metastore, and creating it is much quicker without.
        System.setProperty("derby.system.durability", "test");
        // Tests repeat queries to see how they are run, so the result cache is off until a session turns it on.
        Map<String, String> settings = new HashMap<>(Map.of(
                "spark.master",
                "local[2]",
                Setting.RESULT_CACHE.key(),
                "false",
                "spark.hadoop.hive.metastore.transactional.event.listeners",
                StuckDrop.class.getName()));
        if (objects == null) {
            return new EngineConfig(folder, settings);
        }
        settings.putAll(objects.settings());
        settings.putAll(OnObjectStore.SETTINGS);
        Location warehouse = Location.of(objects.url(folder.getFileName().toString()));
        return new EngineConfig(folder, settings, Optional.of(warehouse), Optional.empty(), Optional.empty());
    }

    /** A new folder under the module's build folder. */
    public static Path newFolder() {
        try {
            return Files.createTempDirectory(Files.createDirectories(Path.of("target", "warehouses")), "test")
                    .toAbsolutePath();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a statement on the shared warehouse, and gives its rows. */
    public static List<List<Object>> sql(String sql) {
        return rows(Request.of(sql));
    }

    public static List<List<Object>> rows(Request request) {
        try (Reply reply = shared().execute(request)) {
            return Lists.newArrayList(reply.rows());
        }
    }

    public static Object value(String sql) {
        return sql(sql).get(0).get(0);
    }
}

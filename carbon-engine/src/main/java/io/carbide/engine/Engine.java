package io.carbide.engine;

import com.google.common.io.Closer;
import io.carbide.engine.failure.Failures;
import io.carbide.engine.metastore.CatalogLock;
import io.carbide.engine.metastore.ConcurrentState;
import io.carbide.engine.metastore.Connections;
import io.carbide.engine.patch.CarbonSetup;
import io.carbide.engine.runaway.Watchdog;
import io.carbide.engine.session.CorrectedSession;
import io.carbide.engine.session.Corrections;
import io.carbide.state.DataFolder;
import io.carbide.state.DataFormat;
import io.carbide.state.Health;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.database.WarehouseId;
import io.carbide.state.storage.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Optional;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.util.Utils;
import org.slf4j.LoggerFactory;

/** Spark with its Hive metastore, a patched CarbonData and the state database. A JVM runs one at a time. */
public final class Engine implements AutoCloseable {
    /** Brings the state database and the warehouse to where a server can start on them. */
    @FunctionalInterface
    public interface Preparation {
        void run(Engine engine) throws IOException;
    }

    public static final String SCRATCH = ".scratch";

    /** The last one opened is closed first. */
    private final Closer parts = Closer.create();

    private final Health health = new Health();
    private final CatalogLock catalogLock = new CatalogLock();
    private final DataFolder folder;
    private final Location warehouse;
    private final ConcurrentState shared;
    private final StateDatabase state;
    private final boolean sharesMetastore;

    public Engine(EngineConfig config, Preparation preparation) {
        folder = DataFolder.lock(config.dataFolder());
        parts.register(folder::close);
        warehouse = config.warehouse().orElseGet(() -> Location.of(folder.warehouse()));
        sharesMetastore = config.metastoreUris().isPresent();
        try {
            prepareJvm(folder);
            CompletableFuture<StateDatabase> opening =
                    CompletableFuture.supplyAsync(() -> StateDatabase.open(folder.state(), config.postgres(), health));
            parts.register(() -> opening.thenAccept(StateDatabase::close)
                    .exceptionally(neverOpened -> null)
                    .join());
            if (config.postgres().isPresent()) {
                // A standby must not hold the cluster's executors.
                opening.join();
            }
            SparkContext spark = SparkSetup.start(folder, warehouse, config);
            parts.register(spark::stop);
            shared = new ConcurrentState(spark);
            parts.register(shared.connections()::close);
            state = opening.join();
            shared.connections().beforeChange(state::requireWriter);
            preparation.run(this);
            shared.connections().whileWaiting(state::requireLease);
            if (!state.isReadOnly()) {
                warehouse.resolve(SCRATCH).delete();
            }
        } catch (Exception e) {
            // Spark throws checked exceptions that it does not declare.
            close();
            throw Failures.atStart(e);
        }
        health.watch("The warehouse's storage", new WarehouseId(warehouse, state)::probe);
        health.watch("Spark", this::probeSpark);
    }

    public static Engine start(EngineConfig config) {
        return new Engine(config, engine -> {
            WarehouseId id = new WarehouseId(engine.warehouse, engine.state);
            if (engine.state.isReadOnly()) {
                id.check();
            } else {
                engine.state.migrateTo(DataFormat.CURRENT);
                id.claim();
                engine.abortUploads();
            }
            // Only one that has worked before may wait until it is needed.
            if (config.postgres().isPresent() || engine.sharesMetastore || Files.notExists(engine.folder.metastore())) {
                engine.openMetastore();
            }
        });
    }

    private static void prepareJvm(DataFolder folder) throws IOException {
        FileUtils.deleteDirectory(folder.temporary().toFile());
        Files.createDirectories(folder.temporary());
        System.setProperty("java.io.tmpdir", folder.temporary().toString());
        System.setProperty("org.xerial.snappy.tempdir", folder.temporary().toString());
        // Parts of Spark and CarbonData print and re-parse times in the JVM's zone, which loses an hour each autumn.
        TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
        // Or Derby would lock whole tables of the metastore for one long change.
        System.setProperty("derby.locks.escalationThreshold", String.valueOf(Integer.MAX_VALUE));
        Logs.writeTo(folder.logs());
        CarbonSetup.apply();
        Watchdog.start();
    }

    private void abortUploads() {
        try {
            warehouse.abortUploads();
        } catch (IOException e) {
            LoggerFactory.getLogger(Engine.class)
                    .warn("Cannot abort the uploads that a killed server may have left", e);
        }
    }

    private void probeSpark() {
        SparkContext spark = spark();
        if (spark.isStopped()) {
            health.fail("Spark has stopped");
        } else if (!spark.isLocal()
                && !Utils.isDynamicAllocationEnabled(spark.conf())
                && spark.getExecutorIds().isEmpty()) {
            throw new IllegalStateException("The cluster has given Carbide no executor");
        }
    }

    /** A session of its own settings, temporary views and rules, on the shared executors and metastore. */
    public SparkSession newSession(Consumer<SparkSessionExtensions> extensions) {
        SparkSessionExtensions rules = new SparkSessionExtensions();
        extensions.accept(rules);
        SparkSession session = new CorrectedSession(shared, rules);
        Corrections.SETTINGS.forEach(session.sessionState().conf()::setConfString);
        return session;
    }

    /** Opened by the first call to it, which takes seconds. Queries of Carbide's own tables do without it. */
    public ExternalCatalog metastore() {
        return shared.externalCatalog();
    }

    public void openMetastore() {
        metastore().databaseExists(SessionCatalog.DEFAULT_DATABASE());
    }

    /** For calls that Spark's catalog does not have. */
    public Connections metastoreConnections() {
        return shared.connections();
    }

    /** Whether the metastore is an existing one, which has other users. */
    public boolean sharesMetastore() {
        return sharesMetastore;
    }

    public SparkContext spark() {
        return shared.sparkContext();
    }

    public StateDatabase state() {
        return state;
    }

    public DataFolder folder() {
        return folder;
    }

    /** Where the tables' files lie. */
    public Location warehouse() {
        return warehouse;
    }

    /** Where to put files for executors that cannot see this machine's disk. It is emptied at each start. */
    public Optional<Location> executorScratch() {
        return spark().isLocal() ? Optional.empty() : Optional.of(warehouse.resolve(SCRATCH));
    }

    public Health health() {
        return health;
    }

    public CatalogLock catalogLock() {
        return catalogLock;
    }

    @Override
    public void close() {
        health.close();
        try {
            parts.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

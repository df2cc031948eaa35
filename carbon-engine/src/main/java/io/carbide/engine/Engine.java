package io.carbide.engine;

import io.carbide.engine.patch.CarbonSetup;
import io.carbide.engine.patch.PatchExecutors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.util.Utils;
import scala.Option;

/** Spark with its Hive metastore, a patched CarbonData and the state database. A JVM runs one at a time. */
public final class Engine implements AutoCloseable {
    private final DataFolder folder;
    private final SparkSession root;
    private final StateDatabase state;

    private Engine(DataFolder folder, SparkSession root, StateDatabase state) {
        this.folder = folder;
        this.root = root;
        this.state = state;
    }

    public static Engine start(EngineConfig config) {
        DataFolder folder = DataFolder.lock(config.dataFolder());
        try {
            prepareJvm(folder);
            CompletableFuture<StateDatabase> state =
                    CompletableFuture.supplyAsync(() -> new StateDatabase(folder.state()));
            SparkSession root = new SparkSession(new SparkContext(sparkConf(folder, config)));
            return new Engine(folder, root, state.join());
        } catch (IOException e) {
            folder.close();
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    private static void prepareJvm(DataFolder folder) throws IOException {
        FileUtils.deleteDirectory(folder.temporary().toFile());
        Files.createDirectories(folder.temporary());
        System.setProperty("java.io.tmpdir", folder.temporary().toString());
        System.setProperty("org.xerial.snappy.tempdir", folder.temporary().toString());
        // Parts of Spark and CarbonData print and re-parse times in the JVM's zone, which loses an hour each autumn.
        TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
        Logs.writeTo(folder.logs());
        CarbonSetup.apply();
    }

    private static SparkConf sparkConf(DataFolder folder, EngineConfig config) {
        String temporary = folder.temporary().toString();
        SparkConf conf = new SparkConf(false)
                .setAppName("Carbide")
                .setMaster("local[*]")
                .set("spark.driver.host", "127.0.0.1")
                .set("spark.driver.bindAddress", "127.0.0.1")
                .set("spark.ui.enabled", "false")
                .set("spark.local.dir", temporary)
                .set("spark.plugins", PatchExecutors.class.getName())
                .set("spark.scheduler.mode", "FAIR")
                .set("spark.sql.catalogImplementation", "hive")
                .set("spark.sql.warehouse.dir", folder.warehouse().toString())
                .set("spark.sql.session.timeZone", "UTC")
                .set("spark.sql.runSQLOnFiles", "false")
                // A session would not see what another has written to a Parquet table whose files it had listed.
                .set("spark.sql.filesourceTableRelationCacheSize", "0")
                .set("spark.sql.hive.filesourcePartitionFileCacheSize", "0")
                .set("spark.sql.variable.substitute", "false")
                // Spark keeps these for its web pages, which are off.
                .set("spark.sql.ui.retainedExecutions", "10")
                .set("spark.ui.retainedJobs", "10")
                .set("spark.ui.retainedStages", "10")
                .set("spark.ui.retainedTasks", "100")
                .set("spark.hadoop.javax.jdo.option.ConnectionURL", "jdbc:derby:" + folder.metastore() + ";create=true")
                // Hive compares columns by position, and so takes a dropped column for a change of type.
                .set("spark.hadoop.hive.metastore.disallow.incompatible.col.type.changes", "false")
                .set("spark.hadoop.hadoop.tmp.dir", temporary)
                .set("spark.hadoop.hive.exec.scratchdir", temporary + "/hive")
                .set("spark.hadoop.hive.exec.local.scratchdir", temporary + "/hive-local")
                .set("spark.hadoop.hive.downloaded.resources.dir", temporary + "/hive-resources");
        config.sparkSettings().forEach(conf::set);
        if (conf.get("spark.master").startsWith("local")) {
            Utils.setCustomHostname("127.0.0.1");
        }
        return conf;
    }

    /** A session of its own settings, temporary views and rules, on the shared executors and metastore. */
    public SparkSession newSession(List<? extends Consumer<SparkSessionExtensions>> extensions) {
        SparkSessionExtensions rules = new SparkSessionExtensions();
        extensions.forEach(extension -> extension.accept(rules));
        return new SparkSession(
                root.sparkContext(), Option.apply(root.sharedState()), Option.empty(), rules, Scala.scalaMap(Map.of()));
    }

    public ExternalCatalog metastore() {
        return root.sharedState().externalCatalog();
    }

    public SparkContext spark() {
        return root.sparkContext();
    }

    public StateDatabase state() {
        return state;
    }

    public DataFolder folder() {
        return folder;
    }

    public boolean isRunning() {
        return !root.sparkContext().isStopped();
    }

    @Override
    public void close() {
        try (folder;
                state) {
            root.stop();
        }
    }
}

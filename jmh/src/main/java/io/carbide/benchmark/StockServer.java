package io.carbide.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbide.engine.patch.CarbonSetup;
import io.carbide.service.http.HttpServer;
import io.javalin.http.Context;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The stock peer: Spark with {@code CarbonExtensions} and the one patch that Java 17 needs, behind the least HTTP that
 * Carbide's client can talk to. None of Carbide's rules or other patches are in this JVM.
 */
public final class StockServer implements Runnable {
    /** Carbide's own start-up command, which this takes too. */
    @Parameters
    private String command = "serve";

    @Option(names = "--data")
    private Path folder = Path.of("");

    @Option(names = "--port")
    private int port;

    private StockServer() {}

    public static void main(String[] arguments) {
        new CommandLine(new StockServer()).execute(arguments);
    }

    @Override
    public void run() {
        LogManager.getRootLogger().setLevel(Level.ERROR);
        CarbonSetup.applyJava17Patch();
        SparkSession spark = startSpark();
        spark.sql("SHOW TABLES").collect();
        HttpServer server =
                HttpServer.start(port, List.of(app -> app.post("/api/v1/sql", context -> answer(spark, context))));
        System.out.println("Stock CarbonData is serving at " + server.url() + " until it is stopped");
    }

    private SparkSession startSpark() {
        String temporary = folder.resolve("tmp").toString();
        folder.resolve("tmp").toFile().mkdirs();
        System.setProperty("java.io.tmpdir", temporary);
        Utils.setCustomHostname("127.0.0.1");
        return SparkSession.builder()
                .appName("stock")
                .master("local[*]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.local.dir", temporary)
                .config("spark.scheduler.mode", "FAIR")
                .config("spark.sql.extensions", "org.apache.spark.sql.CarbonExtensions")
                .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString())
                .config("spark.sql.shuffle.partitions", Runtime.getRuntime().availableProcessors())
                .config("spark.hadoop.hive.exec.scratchdir", temporary + "/hive")
                .enableHiveSupport()
                .getOrCreate();
    }

    /** Settings are the shared session's while the statement runs, which suits benchmarks with one client. */
    private static void answer(SparkSession spark, Context context) {
        JsonNode request = context.bodyAsClass(JsonNode.class);
        JsonNode settings = request.path("settings");
        SparkSession.setActiveSession(spark);
        settings.properties().forEach(setting -> spark.conf()
                .set(setting.getKey(), setting.getValue().asText()));
        try {
            List<List<String>> rows = spark.sql(request.path("sql").asText()).collectAsList().stream()
                    .map(row -> IntStream.range(0, row.size())
                            .mapToObj(column -> Answers.text(row.get(column)))
                            .toList())
                    .toList();
            context.json(Map.of("rows", rows));
        } finally {
            settings.fieldNames().forEachRemaining(spark.conf()::unset);
        }
    }
}

package io.carbide.stock;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/**
 * The Spark that is on the class path, 3.1 or 3.5, behind the least HTTP that Carbide's client can talk to.
 *
 * <p>It keeps its tables and its metastore in the working folder, and prints its address once statements can run. It
 * checks nothing and knows no users, so it is only for tests and benchmarks.
 */
public final class SparkServer {
    private static final String LOOPBACK = "127.0.0.1";
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private final SparkSession spark;

    private SparkServer(SparkSession spark) {
        this.spark = spark;
    }

    /** @param settings Spark's, each as {@code key=value} */
    public static void main(String[] settings) throws IOException {
        LogManager.getRootLogger().setLevel(Level.ERROR);
        SparkServer server = new SparkServer(startSpark(settings));
        // Spark 3.5 sets a level of its own as it starts.
        server.spark.sparkContext().setLogLevel("ERROR");
        server.query("SHOW TABLES");

        // Otherwise each reply waits 40 ms between its head and its body.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HttpServer http = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
        http.createContext("/api/v1/sql", server::answer);
        http.setExecutor(Executors.newCachedThreadPool());
        http.start();
        System.out.printf(
                Locale.ROOT,
                "Spark %s is serving at http://%s:%d until it is stopped%n",
                server.spark.version(),
                LOOPBACK,
                http.getAddress().getPort());
    }

    private static SparkSession startSpark(String[] settings) throws IOException {
        String temporary =
                Files.createDirectories(Path.of("tmp").toAbsolutePath()).toString();
        System.setProperty("java.io.tmpdir", temporary);
        Utils.setCustomHostname(LOOPBACK);
        SparkConf conf = new SparkConf()
                .setAppName("stock")
                .setMaster("local[*]")
                .set("spark.driver.host", LOOPBACK)
                .set("spark.driver.bindAddress", LOOPBACK)
                .set("spark.ui.enabled", "false")
                .set("spark.local.dir", temporary)
                .set("spark.scheduler.mode", "FAIR")
                .set(
                        "spark.sql.warehouse.dir",
                        Path.of("warehouse").toAbsolutePath().toString())
                .set(
                        "spark.sql.shuffle.partitions",
                        String.valueOf(Runtime.getRuntime().availableProcessors()))
                .set("spark.hadoop.hive.exec.scratchdir", temporary + "/hive");
        for (String setting : settings) {
            String[] keyAndValue = setting.split("=", 2);
            if (keyAndValue.length != 2) {
                throw new IllegalArgumentException("Expected a setting as key=value, but found " + setting);
            }
            conf.set(keyAndValue[0], keyAndValue[1]);
        }
        return SparkSession.builder().config(conf).enableHiveSupport().getOrCreate();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try {
            reply(exchange, HttpURLConnection.HTTP_OK, Map.of("rows", run(JSON.readTree(exchange.getRequestBody()))));
        } catch (Exception | LinkageError e) {
            // Scala throws checked exceptions undeclared.
            e.printStackTrace();
            reply(exchange, HttpURLConnection.HTTP_BAD_REQUEST, Map.of("error", Map.of("message", e.toString())));
        }
    }

    /** Settings are the shared session's while the statement runs, which suits one client at a time. */
    private List<List<String>> run(JsonNode request) {
        JsonNode settings = request.path("settings");
        Map<String, String> before = new HashMap<>();
        try {
            settings.properties().forEach(setting -> {
                before.put(setting.getKey(), spark.conf().get(setting.getKey(), null));
                spark.conf().set(setting.getKey(), setting.getValue().asText());
            });
            return query(request.path("sql").asText());
        } finally {
            before.forEach((key, value) -> {
                if (value == null) {
                    spark.conf().unset(key);
                } else {
                    spark.conf().set(key, value);
                }
            });
        }
    }

    private List<List<String>> query(String sql) {
        SparkSession.setActiveSession(spark);
        return spark.sql(sql).collectAsList().stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(column -> text(row.get(column)))
                        .toList())
                .toList();
    }

    /** As Carbide's HTTP API spells whole seconds and decimals. */
    private static String text(Object value) {
        if (value instanceof Timestamp time) {
            return TIMESTAMP.format(time.toLocalDateTime());
        }
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : String.valueOf(value);
    }

    private static void reply(HttpExchange exchange, int status, Object body) throws IOException {
        byte[] bytes = JSON.writeValueAsBytes(body);
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(status, bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }
}

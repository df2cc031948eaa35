package io.carbide.system;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The process of the module {@code stock-carbon}: stock CarbonData on its own Spark. */
final class StockReader implements AutoCloseable {
    private static final String READY = " until it is stopped";

    private final Daemon process;

    /** @param metastore Hive settings as {@code key=value} */
    StockReader(Path folder, String... metastore) throws IOException {
        Path built = Path.of(System.getProperty("carbide.root"), "stock-carbon", "target");
        String classPath = String.join(
                ":",
                built.resolve("classes").toString(),
                Files.readString(built.resolve("classpath.txt")).strip(),
                Distribution.library("postgresql").toString());
        String[] arguments = Stream.concat(
                        Stream.of("io.carbide.stock.StockServer", "spark.master=local[1]"),
                        Stream.of(metastore).map(setting -> "spark.hadoop." + setting))
                .toArray(String[]::new);
        process = Daemon.java(folder.resolve("stock.out"), classPath, Map.of(), arguments)
                .awaitOutput(READY);
    }

    List<String> rows(String sql) {
        URI url = URI.create(StringUtils.substringBetween(process.output(), "serving at ", READY) + "/api/v1/sql");
        HttpRequest.BodyPublisher body = HttpRequest.BodyPublishers.ofString(Server.statement(sql, Map.of()));
        return Server.rowsOf(
                Server.json(Server.send(HttpRequest.newBuilder(url).POST(body)).join()));
    }

    @Override
    public void close() {
        process.close();
    }
}

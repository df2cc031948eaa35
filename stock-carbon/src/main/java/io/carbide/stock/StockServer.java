package io.carbide.stock;

import io.carbide.engine.patch.CarbonSetup;
import java.io.IOException;
import java.util.stream.Stream;

/**
 * A {@link SparkServer} on Spark 3.1 with {@code CarbonExtensions} and the one patch that Java 17 needs. None of Carbide's
 * rules or other patches are active in this JVM.
 */
public final class StockServer {
    private StockServer() {}

    /** @param settings Spark's, each as {@code key=value} */
    public static void main(String[] settings) throws IOException {
        CarbonSetup.applyJava17Patch();
        SparkServer.main(Stream.concat(
                        Stream.of("spark.sql.extensions=org.apache.spark.sql.CarbonExtensions"), Stream.of(settings))
                .toArray(String[]::new));
    }
}

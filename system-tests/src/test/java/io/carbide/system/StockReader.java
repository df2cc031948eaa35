package io.carbide.system;

import io.carbide.engine.patch.CarbonSetup;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Prints a query's rows from stock Spark and CarbonData, with only the patch that Java 17 needs. */
public final class StockReader {
    private StockReader() {}

    /** @param arguments the query, then Hadoop settings as {@code key=value} */
    public static void main(String[] arguments) {
        CarbonSetup.applyJava17Patch();
        SparkSession.Builder builder = SparkSession.builder()
                .master("local[1]")
                .config("spark.ui.enabled", "false")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.sql.shuffle.partitions", "1")
                .config("spark.sql.extensions", "org.apache.spark.sql.CarbonExtensions")
                .enableHiveSupport();
        Stream.of(arguments)
                .skip(1)
                .map(setting -> setting.split("=", 2))
                .forEach(setting -> builder.config("spark.hadoop." + setting[0], setting[1]));
        builder.getOrCreate()
                .sql(arguments[0])
                .collectAsList()
                .forEach(row -> System.out.println("row " + row.mkString("|")));
        System.exit(0);
    }
}

package io.carbide.router.result;

import io.carbide.engine.spi.Result;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.scan.TableScan;
import java.util.List;
import org.apache.spark.sql.execution.QueryExecution;

/**
 * A statement's result and where it came from.
 *
 * @param scans what was read of Carbide's tables
 */
public record Answer(String route, Result result, List<ScanSource> scans) {
    public static final String SPARK = "spark";
    public static final String LOOKUP = "lookup";
    public static final String DIRECT = "direct";
    public static final String CACHE = "cache";

    public static Answer of(String route, Result result, List<QueryExecution> executions) {
        return new Answer(
                route,
                result,
                executions.stream()
                        .flatMap(execution -> TableScan.sourcesIn(execution).stream())
                        .toList());
    }
}

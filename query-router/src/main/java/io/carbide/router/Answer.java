package io.carbide.router;

import io.carbide.engine.sql.Result;
import io.carbide.store.scan.ScanSource;
import java.util.List;

/**
 * A statement's result and where it came from.
 *
 * @param scans what was read of Carbide's tables
 */
record Answer(String route, Result result, List<ScanSource> scans) {
    static final String SPARK = "spark";
    static final String LOOKUP = "lookup";
}

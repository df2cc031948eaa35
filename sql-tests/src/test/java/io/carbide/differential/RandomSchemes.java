package io.carbide.differential;

import io.carbide.engine.sql.SqlText;
import io.carbide.partition.scheme.Level;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** Seeded partition schemes on the {@link TestColumn}s. */
record RandomSchemes(Random random) {
    enum Kind {
        RANGE,
        INTERVAL,
        LIST,
        HASH
    }

    /** One level of a table's partitions. */
    record Drawn(TestColumn column, Map<String, String> properties) {
        String sqlAt(Level level) {
            return properties.entrySet().stream()
                    .map(property -> SqlText.string(level.property(property.getKey())) + "="
                            + SqlText.string(property.getValue()))
                    .collect(Collectors.joining(", "));
        }
    }

    /** @param taken the columns of other levels */
    Drawn draw(Kind kind, List<TestColumn> taken) {
        List<TestColumn> fit = TestColumn.ALL.stream()
                .filter(column -> !taken.contains(column) && column.values().size() > 2)
                .filter(column ->
                        kind != Kind.INTERVAL || column.type().matches("TIMESTAMP.*|DATE|INT|SMALLINT|BIGINT"))
                .toList();
        TestColumn column = fit.get(random.nextInt(fit.size()));
        // Few partitions at each level keep the files few.
        List<Integer> positions = new ArrayList<>(column.oddPositions());
        Collections.shuffle(positions, random);
        String values =
                positions.stream().limit(2).sorted().map(column.values()::get).collect(Collectors.joining(", "));
        return new Drawn(
                column,
                switch (kind) {
                    case RANGE, LIST -> Map.of("PARTITION_TYPE", kind.name(), kind + "_INFO", values);
                    case HASH -> Map.of("PARTITION_TYPE", "HASH", "NUM_PARTITIONS", "3");
                    case INTERVAL -> Map.of("PARTITION_INTERVAL", column.type().endsWith("INT") ? "100" : "1 year");
                });
    }
}

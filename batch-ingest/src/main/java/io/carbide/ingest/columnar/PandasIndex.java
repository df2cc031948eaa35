package io.carbide.ingest.columnar;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Serializable;
import java.util.Optional;

/** An index of evenly spaced numbers, which pandas does not store as a column: it only notes the first and the step. */
public record PandasIndex(String name, long start, long step, long rows) implements Serializable {
    /** Empty also for an index with no name, which only numbers the rows. */
    public static Optional<PandasIndex> of(ColumnarReader file) {
        for (JsonNode index : Notes.json(file.properties().get("pandas")).path("index_columns")) {
            long step = index.path("step").asLong();
            if (index.path("kind").asText().equals("range")
                    && index.path("name").isTextual()
                    && step != 0) {
                long start = index.path("start").asLong();
                long rows = -Math.floorDiv(start - index.path("stop").asLong(), step);
                return Optional.of(new PandasIndex(index.path("name").asText(), start, step, Math.max(0, rows)));
            }
        }
        return Optional.empty();
    }

    /** @param row from 1 */
    public long valueAt(long row) {
        return start + step * (row - 1);
    }
}

package io.carbide.ingest;

import io.carbide.engine.meter.LiveCounter;
import io.carbide.engine.meter.Meter;
import io.carbide.engine.statement.StatementContext;
import io.carbide.ingest.file.MeteredPart;
import io.carbide.ingest.file.Part;
import java.util.List;
import org.apache.spark.SparkContext;

/** How far a load is in its passes over the rows, which count alike: inferring a new table's types, reading, and writing. */
final class LoadPasses {
    /** The commit is still to come. */
    private static final double MOST = 0.99;

    private final List<Part> parts;
    private final double bytes;
    private final LiveCounter bytesInferred;
    private final LiveCounter bytesRead;
    private final LiveCounter rowsRead;
    private final LiveCounter rowsWritten;
    private int count = 2;
    private double furthest;

    private LoadPasses(List<Part> parts, SparkContext spark) {
        this.parts = parts;
        this.bytes = Math.max(1, parts.stream().mapToLong(Part::bytes).sum());
        this.bytesInferred = new LiveCounter(spark);
        this.bytesRead = new LiveCounter(spark);
        this.rowsRead = new LiveCounter(spark);
        this.rowsWritten = new LiveCounter(spark);
    }

    /** Follows the statement's work on these parts until it ends. */
    static LoadPasses over(List<Part> parts, StatementContext context) {
        LoadPasses passes = new LoadPasses(parts, context.session().sparkContext());
        context.onClose(passes::close);
        context.writes().meterRowsWith(passes.rowsWritten.meter());
        return passes;
    }

    synchronized List<Part> toInfer() {
        count = 3;
        return metered(bytesInferred.meter(), Meter.NONE);
    }

    List<Part> toRead() {
        return metered(bytesRead.meter(), rowsRead.meter());
    }

    private List<Part> metered(Meter ofBytes, Meter ofRows) {
        return parts.stream()
                .<Part>map(part -> new MeteredPart(part, ofBytes, ofRows))
                .toList();
    }

    /** From 0 to nearly 1, and never less than before. */
    synchronized double share() {
        double inferred = Math.min(1, bytesInferred.value() / bytes);
        double read = Math.min(1, bytesRead.value() / bytes);
        double written = read * Math.min(1, rowsWritten.value() / Math.max(1.0, rowsRead.value()));
        furthest = Math.max(furthest, MOST * (inferred + read + written) / count);
        return furthest;
    }

    private void close() {
        List.of(bytesInferred, bytesRead, rowsRead, rowsWritten).forEach(LiveCounter::close);
    }
}

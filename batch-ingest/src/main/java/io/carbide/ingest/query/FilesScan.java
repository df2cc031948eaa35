package io.carbide.ingest.query;

import io.carbide.engine.statement.TaskWarning;
import io.carbide.ingest.file.Part;
import io.carbide.ingest.file.Shares;
import io.carbide.ingest.row.RowRecipe;
import io.carbide.ingest.value.TargetColumn;
import java.util.List;
import java.util.OptionalLong;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.types.StructType;

/** Reads some columns of files in Spark's tasks, each of which takes a run of parts. */
record FilesScan(QueriedFiles table, List<TargetColumn> columns) implements Batch, SupportsReportStatistics {
    private record Share(List<Part> parts) implements InputPartition {}

    private record Size(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {}

    @Override
    public StructType readSchema() {
        return QueriedFiles.schemaOf(columns);
    }

    @Override
    public Batch toBatch() {
        return this;
    }

    @Override
    public InputPartition[] planInputPartitions() {
        return Shares.of(table.files().parts(), table.cores()).stream()
                .map(Share::new)
                .toArray(InputPartition[]::new);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
        RowRecipe whole = table.files().recipe();
        RowRecipe recipe = new RowRecipe(whole.match().readingOnly(columns), whole.spelling(), whole.check());
        TaskWarning remarks = table.remarks();
        List<TargetColumn> wanted = columns;
        return share -> new FilesReader(((Share) share).parts(), recipe, wanted, remarks);
    }

    @Override
    public Statistics estimateStatistics() {
        return new Size(OptionalLong.of(bytes()), OptionalLong.empty());
    }

    private long bytes() {
        return table.files().parts().stream().mapToLong(Part::bytes).sum();
    }

    @Override
    public String description() {
        long files = table.files().parts().stream()
                .map(part -> part.header().file())
                .distinct()
                .count();
        return "Files: %d, Bytes: %d".formatted(files, bytes());
    }
}

package io.carbide.ingest.query;

import io.carbide.engine.spi.FilesTable;
import io.carbide.engine.statement.TaskWarning;
import io.carbide.ingest.ExaminedFiles;
import io.carbide.ingest.file.Part;
import io.carbide.ingest.value.TargetColumn;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * Some files as a table of Spark's.
 *
 * @param remarks is told of values that a load would warn of
 * @param cores how many tasks can run at once
 */
record QueriedFiles(String path, ExaminedFiles files, TaskWarning remarks, int cores)
        implements FilesTable, SupportsRead {
    QueriedFiles keeping(List<Part> parts) {
        return new QueriedFiles(path, new ExaminedFiles(files.inputs(), parts, files.recipe()), remarks, cores);
    }

    @Override
    public String name() {
        return path;
    }

    /** Spark still asks for this, though it has deprecated it. */
    @Override
    @SuppressWarnings("deprecation")
    public StructType schema() {
        return schemaOf(files.columns());
    }

    static StructType schemaOf(List<TargetColumn> columns) {
        return DataTypes.createStructType(
                columns.stream().map(TargetColumn::toField).toList());
    }

    @Override
    public Set<TableCapability> capabilities() {
        return Set.of(TableCapability.BATCH_READ);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
        return new SupportsPushDownRequiredColumns() {
            private List<TargetColumn> needed = files.columns();

            @Override
            public void pruneColumns(StructType required) {
                Set<String> names = Set.of(required.fieldNames());
                needed = files.columns().stream()
                        .filter(column -> names.contains(column.name()))
                        .toList();
            }

            @Override
            public Scan build() {
                return new FilesScan(QueriedFiles.this, needed);
            }
        };
    }

    /** Spark hashes a plan often, and there may be thousands of parts. */
    @Override
    public int hashCode() {
        return path.hashCode();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof QueriedFiles table && path.equals(table.path) && files.equals(table.files);
    }

    @Override
    public String toString() {
        return path;
    }
}

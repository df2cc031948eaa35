package io.carbide.ingest.carbon;

import io.carbide.engine.patch.CarbonSetup;
import io.carbide.ingest.file.Format;
import io.carbide.ingest.file.Header;
import io.carbide.ingest.file.InputFile;
import io.carbide.ingest.file.Part;
import io.carbide.ingest.value.TargetColumn;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.TableFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.carbondata.core.util.path.CarbonTablePath;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.BinaryType;

/** One committed state of a table that stock CarbonData wrote. Nothing here writes to its folder, or locks it. */
public final class StockTable {
    private final InputFile schemaFile;
    private final StockSchema schema;
    private final List<StockFile> files;
    private final Header header;

    private StockTable(String name, InputFile schemaFile, StockSchema schema, List<StockFile> files) {
        this.schemaFile = schemaFile;
        this.schema = schema;
        this.files = files;
        this.header = new Header(
                name,
                Format.CARBONDATA,
                schema.columns().stream().map(StockColumn::name).toList(),
                schema.columns().stream().map(StockColumn::type).toList());
    }

    /** @param stopIfAsked is run between the steps, which may be many */
    public static StockTable read(StockFolder folder, Runnable stopIfAsked, Consumer<String> warnings) {
        CarbonSetup.apply();
        InputFile schemaFile = folder.require(StockFolder.METADATA, StockFolder.SCHEMA);
        StockSchema schema = StockSchema.read(schemaFile);
        if (schema.layout().partitionColumns().contains(TableFolder.PARTITION_COLUMN)) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "%s is a table of Carbide's, whose folder alone does not tell its types and partitions. Use CREATE TABLE ... AS SELECT, or a backup",
                    folder.name());
        }
        for (StockColumn column : schema.columns()) {
            if (column.type().existsRecursively(BinaryType.class::isInstance)) {
                warnings.accept(
                        "CarbonData stores NULL and an empty BINARY value alike. In the column %s, both are loaded as NULL"
                                .formatted(column.name()));
            }
            if (column.name().equalsIgnoreCase(schema.spatialIndex())) {
                warnings.accept("The spatial index %s is loaded as an ordinary column, which Carbide does not compute"
                        .formatted(column.name()));
            }
        }
        return new StockTable(
                folder.name(), schemaFile, schema, StockSegments.liveFiles(folder, stopIfAsked, warnings));
    }

    /** Refuses CarbonData's files among those of an ordinary load, since they do not tell which of their rows count. */
    public static void refuseLooseFiles(List<InputFile> files) {
        for (InputFile file : files) {
            if (StringUtils.endsWithAny(
                    file.name(),
                    CarbonTablePath.CARBON_DATA_EXT,
                    CarbonTablePath.INDEX_FILE_EXT,
                    CarbonTablePath.MERGE_INDEX_FILE_EXT)) {
                throw ErrorCode.INVALID_FILE.error(
                        "%s is a file of CarbonData's. Load one table's whole folder, which has Metadata/schema, and nothing beside it. If there is no such file, first copy the rows to a new table with stock CarbonData",
                        file.name());
            }
        }
    }

    public List<TargetColumn> columns() {
        return schema.columns().stream()
                .map(column -> new TargetColumn(column.name(), column.type(), true, column.isLongText()))
                .toList();
    }

    public StockLayout layout() {
        return schema.layout();
    }

    /** The files that decide its rows. */
    public List<InputFile> files() {
        return Stream.concat(
                        Stream.of(schemaFile),
                        files.stream().flatMap(file -> Stream.concat(Stream.of(file.data()), file.deltas().stream())))
                .toList();
    }

    public List<Part> parts() {
        List<Part> parts = new ArrayList<>();
        long rows = 0;
        for (StockFile file : files) {
            for (int blocklet = 0; blocklet < file.rows().size(); blocklet++) {
                parts.add(new BlockletPart(header, schema, file, blocklet, rows + 1));
                rows += file.rows().get(blocklet);
            }
        }
        return parts;
    }
}

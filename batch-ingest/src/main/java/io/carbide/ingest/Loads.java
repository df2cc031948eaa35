package io.carbide.ingest;

import io.carbide.ingest.carbon.StockFolder;
import io.carbide.ingest.carbon.StockTable;
import io.carbide.ingest.carbon.UploadedFolder;
import io.carbide.ingest.file.FileOptions;
import io.carbide.ingest.file.InputFile;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.TableStore;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Makes the loads of one warehouse. */
public final class Loads {
    private final TableStore store;

    public Loads(TableStore store) {
        this.store = store;
    }

    /**
     * A load to be run once as a statement.
     *
     * @param started when the request arrived, which the reported time counts from
     */
    public Load prepare(LoadOptions options, List<InputFile> files, Instant started) {
        if (files.isEmpty()) {
            throw ErrorCode.INVALID_REQUEST.error("A load needs at least one file");
        }
        Optional<StockFolder> table = options.serverPaths().isEmpty() ? UploadedFolder.of(files) : Optional.empty();
        if (table.isPresent()) {
            return prepare(options, table.get(), started);
        }
        StockTable.refuseLooseFiles(files);
        return new Load(store, options, files, Optional.empty(), started);
    }

    /** The same for the folder of a table that stock CarbonData wrote. */
    public Load prepare(LoadOptions options, StockFolder table, Instant started) {
        FileOptions layout = options.files;
        if (layout.format() != null
                || !layout.columns().isEmpty()
                || layout.skipLines() != null
                || layout.skipFooter() != null) {
            throw ErrorCode.INVALID_REQUEST.error(
                    "--format, --columns, --skip-lines and --skip-footer do not apply to %s, which is a CarbonData table",
                    table.name());
        }
        return new Load(store, options, List.of(), Optional.of(table), started);
    }
}

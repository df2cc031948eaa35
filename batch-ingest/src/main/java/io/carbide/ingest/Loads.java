package io.carbide.ingest;

import io.carbide.ingest.file.InputFile;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.TableStore;
import java.time.Instant;
import java.util.List;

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
        return new Load(store, options, files, started);
    }
}

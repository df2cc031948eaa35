package io.carbide.ingest;

import com.google.common.util.concurrent.Striped;
import io.carbide.engine.ErrorCode;
import io.carbide.ingest.file.InputFile;
import io.carbide.store.TableStore;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.Lock;

/** Makes the loads of one warehouse. */
public final class Loads {
    private static final int CREATION_STRIPES = 1024;

    private final TableStore store;
    /** A table that is being created has no write lock yet for a retry to wait on. */
    private final Striped<Lock> creations = Striped.lazyWeakLock(CREATION_STRIPES);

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
        return new Load(store, creations, options, files, started);
    }
}

package io.carbide.partition.write;

import io.carbide.engine.sql.StatementContext;
import io.carbide.store.table.DataFile;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The data files that a statement has committed. */
public final class WrittenFiles {
    private final List<DataFile> files = new CopyOnWriteArrayList<>();

    public static WrittenFiles of(StatementContext context) {
        return context.resource(WrittenFiles.class, WrittenFiles::new);
    }

    void add(List<DataFile> committed) {
        files.addAll(committed);
    }

    public int count() {
        return files.size();
    }

    public long bytes() {
        return files.stream().mapToLong(DataFile::bytes).sum();
    }
}

package io.carbide.router.copy;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import com.google.common.io.CountingOutputStream;
import io.carbide.router.result.JavaValues;
import io.carbide.router.result.ResultColumn;
import io.carbide.state.storage.Location;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.mutable.MutableLong;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Writes one task's rows, in a file for each folder that they go to.
 *
 * @param schema the keys of the folders, and then the columns of the files
 */
record CopyTask(StructType schema, PartitionFolders folders, FileFormat format, Target target)
        implements Function<Iterator<InternalRow>, CopyTask.Written[]> {
    private static final int BUFFER_BYTES = 64 << 10;

    /**
     * One file.
     *
     * @param path where it belongs, below the copy's folder
     * @param marked how many texts got an apostrophe
     */
    record Written(Location file, String path, long rows, long bytes, long marked) implements Serializable {}

    @Override
    public Written[] call(Iterator<InternalRow> input) {
        TaskContext task = TaskContext.get();
        int keys = folders.keys().size();
        PeekingIterator<List<@Nullable Object>> rows = Iterators.peekingIterator(Iterators.transform(input, row -> {
            task.killTaskIfInterrupted();
            return JavaValues.exactly(row, schema);
        }));
        List<Written> written = new ArrayList<>();
        try {
            while (rows.hasNext()) {
                PartitionFolders.checkCount(written.size() + 1);
                List<@Nullable Object> key = requireNonNull(rows.peek()).subList(0, keys);
                String attempt = task.taskAttemptId() + "-" + written.size();
                written.add(write(folders.pathOf(key), task.partitionId(), attempt, whileKeyIs(key, rows)));
            }
        } catch (IOException e) {
            throw target.unwritable(e);
        }
        return written.toArray(Written[]::new);
    }

    /** Where there are no rows, so that readers still learn the columns. */
    Written writeEmpty() throws IOException {
        return write("", 0, "empty", Collections.emptyIterator());
    }

    List<ResultColumn> columnsOfFiles() {
        return ResultColumn.of(schema).subList(folders.keys().size(), schema.size());
    }

    private static Iterator<List<@Nullable Object>> whileKeyIs(
            List<@Nullable Object> key, PeekingIterator<List<@Nullable Object>> rows) {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return rows.hasNext()
                        && requireNonNull(rows.peek()).subList(0, key.size()).equals(key);
            }

            @Override
            public List<@Nullable Object> next() {
                List<@Nullable Object> row = requireNonNull(rows.next());
                return row.subList(key.size(), row.size());
            }
        };
    }

    private Written write(String folder, int part, String attempt, Iterator<List<@Nullable Object>> rows)
            throws IOException {
        String path = String.format(Locale.ROOT, "%spart-%05d-%s%s", folder, part, target.id(), format.suffix());
        Location file = target.placeOf(path, attempt);
        MutableLong count = new MutableLong();
        MutableLong marked = new MutableLong();
        Iterator<List<@Nullable Object>> counted = Iterators.transform(rows, row -> {
            count.increment();
            return row;
        });
        try (Location.NewFile created = file.create()) {
            CountingOutputStream stored = new CountingOutputStream(created);
            OutputStream out = new BufferedOutputStream(stored, BUFFER_BYTES);
            format.writer(marked::increment).write(columnsOfFiles(), counted, out);
            out.flush();
            created.finish();
            return new Written(file, path, count.longValue(), stored.getCount(), marked.longValue());
        }
    }
}

package io.carbide.stats.sketch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbide.engine.patch.CarbonSetup;
import io.carbide.state.Json;
import io.carbide.store.file.BatchReader;
import io.carbide.store.file.FileCache;
import io.carbide.store.file.FileIndex;
import io.carbide.store.file.FilePart;
import io.carbide.store.file.ReadRequest;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.Domain;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The sketches of some data files. Those of one file are kept in a side file, so they never go out of date, and they are
 * deleted with the rows that they describe.
 *
 * @param analyzedAt when the oldest was made, in milliseconds since 1970
 * @param columns by id; a column that was added after the files were written has none
 */
record FileSketches(long rows, long analyzedAt, Map<Integer, ColumnSketch> columns) {
    private static final Logger LOG = LoggerFactory.getLogger(FileSketches.class);
    private static final String SUFFIX = "statistics";

    static boolean existFor(DataFile file) {
        return file.sidePath(SUFFIX).exists();
    }

    /** Reads a data file and writes its side file. The file must be pinned. */
    static void write(DataFile file, TableDefinition table, FileCache cache) {
        CarbonSetup.apply();
        Set<Integer> stored = FileIndex.of(file, cache).columnIds();
        List<Column> columns = table.columns().stream()
                .filter(column -> stored.contains(column.id()))
                .toList();
        List<ColumnSketch.Builder> builders = columns.stream()
                .map(column -> new ColumnSketch.Builder(file.rows()))
                .toList();
        try (BatchReader batches = BatchReader.forScan(
                ReadRequest.of(table, columns, Constraint.TRUE, cache),
                FilePart.matching(List.of(file), Constraint.TRUE, cache))) {
            batches.forEachRemaining(batch -> IntStream.range(0, columns.size())
                    .forEach(position ->
                            add(batch, position, columns.get(position).domain(), builders.get(position))));
            Map<Integer, ColumnSketch> sketches = new TreeMap<>();
            IntStream.range(0, columns.size())
                    .forEach(position -> sketches.put(
                            columns.get(position).id(), builders.get(position).build()));
            file.sidePath(SUFFIX)
                    .replace(Json.write(new FileSketches(file.rows(), System.currentTimeMillis(), sketches))
                            .getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write the statistics of " + file.location(), e);
        }
    }

    private static void add(ColumnarBatch batch, int position, Domain domain, ColumnSketch.Builder builder) {
        for (int number = 0; number < batch.numRows(); number++) {
            InternalRow row = batch.getRow(number);
            if (!row.isNullAt(position)) {
                builder.add(domain.keyOf(row.get(position, domain.type())));
            }
        }
    }

    /** A damaged side file must not fail a query: it is removed, to be made again. */
    static Optional<FileSketches> read(DataFile file) {
        try {
            return Optional.of(Json.read(file.sidePath(SUFFIX).readText(), FileSketches.class));
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot read the statistics of {}", file.location(), e);
            file.sidePath(SUFFIX).deleteQuietly();
            return Optional.empty();
        }
    }

    static FileSketches merge(List<FileSketches> parts) {
        Map<Integer, ColumnSketch> columns = parts.stream()
                .flatMap(part -> part.columns.keySet().stream())
                .distinct()
                .collect(Collectors.toMap(id -> id, id -> mergeColumn(parts, id)));
        return new FileSketches(
                parts.stream().mapToLong(FileSketches::rows).sum(),
                parts.stream().mapToLong(FileSketches::analyzedAt).min().orElse(Long.MAX_VALUE),
                columns);
    }

    static ColumnSketch mergeColumn(List<FileSketches> parts, int columnId) {
        return ColumnSketch.merge(parts.stream()
                .flatMap(part -> Stream.ofNullable(part.columns.get(columnId)))
                .toList());
    }

    int weight() {
        return columns.values().stream().mapToInt(ColumnSketch::weight).sum();
    }
}

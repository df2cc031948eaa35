package io.carbide.store.file;

import io.carbide.state.storage.Location;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Index;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Builds the side files of one data file from its rows, taken in order. */
public final class SideFilesBuilder {
    /** Collects one column's values for one side file. */
    interface Collector {
        void add(@Nullable Key key);

        byte[] toBytes() throws IOException;
    }

    private record Part(String suffix, int position, Domain domain, Collector collector) {}

    private final List<Part> parts = new ArrayList<>();

    /** @param columns the leading columns of the rows, which include the indexed ones */
    public SideFilesBuilder(List<Index> indexes, List<Column> columns) {
        List<Integer> ids = columns.stream().map(Column::id).toList();
        for (Index index : indexes) {
            int position = ids.indexOf(index.column());
            Collector collector =
                    switch (index.kind()) {
                        case VALUES -> new ValueSummary.Builder();
                        case ROWS -> new RowIndex.Builder();
                    };
            parts.add(new Part(
                    suffixOf(index.kind(), index.column()),
                    position,
                    columns.get(position).domain(),
                    collector));
        }
    }

    public static String suffixOf(Index.Kind kind, int column) {
        return column + "." + kind.name().toLowerCase(Locale.ROOT);
    }

    public void add(InternalRow row) {
        for (Part part : parts) {
            part.collector()
                    .add(
                            row.isNullAt(part.position())
                                    ? null
                                    : part.domain()
                                            .keyOf(row.get(
                                                    part.position(),
                                                    part.domain().type())));
        }
    }

    public void writeBeside(Location dataFile) throws IOException {
        for (Part part : parts) {
            DataFile.sidePathOf(dataFile, part.suffix())
                    .replace(part.collector().toBytes());
        }
    }
}

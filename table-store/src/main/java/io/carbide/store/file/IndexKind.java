package io.carbide.store.file;

import io.carbide.store.table.Column;
import io.carbide.store.table.Index;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collector;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** The side files of a learned mapping, a second-key index or a text index. */
public record IndexKind(Index.Kind kind, int column) implements SideKind {
    /** Takes one column's values, in the order of the rows. */
    interface KeyCollector {
        void add(@Nullable Key key);

        byte[] toBytes() throws IOException;
    }

    public static IndexKind of(Index index) {
        return new IndexKind(index.kind(), index.column());
    }

    /** The kinds that each of the table's data files is to have. */
    public static List<SideKind> allOf(TableDefinition table) {
        return table.indexes().stream().<SideKind>map(IndexKind::of).distinct().toList();
    }

    @Override
    public String name() {
        return column + "." + kind.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public List<Column> sources(TableDefinition table) {
        return List.of(table.column(column));
    }

    @Override
    public Collector newCollector(List<Column> columns, long maxRows) {
        int position = columns.stream().map(Column::id).toList().indexOf(column);
        Domain domain = columns.get(position).domain();
        KeyCollector keys =
                switch (kind) {
                    case VALUES -> new ValueSummary.Builder();
                    case ROWS -> new RowIndex.Builder();
                    case TEXT -> new TextIndexBuilder();
                };
        return new Collector() {
            @Override
            public void add(InternalRow row) {
                keys.add(row.isNullAt(position) ? null : domain.keyOf(row.get(position, domain.type())));
            }

            @Override
            public byte[] toBytes() throws IOException {
                return keys.toBytes();
            }
        };
    }
}

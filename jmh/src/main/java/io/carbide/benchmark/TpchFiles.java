package io.carbide.benchmark;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** The TPC-H tables as Parquet files, which every peer loads. Each is generated once and kept. */
record TpchFiles(double scale, Path folder, Peer duckDb) {
    static List<String> tables() {
        return TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
    }

    static String columnsOf(String table) {
        return TpchTable.getTable(table).getColumns().stream()
                .map(column -> column.getColumnName() + " " + typeOf(column))
                .collect(Collectors.joining(", "));
    }

    private static String typeOf(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INT";
            case DATE -> "DATE";
            case DOUBLE -> "DECIMAL(12,2)";
            case VARCHAR -> "STRING";
        };
    }

    /** A folder that holds the table's one file. */
    Path parquet(String table) {
        Path target = folder.resolve(table);
        if (Files.notExists(target)) {
            try {
                Path partial = Files.createDirectories(folder.resolve(table + "-partial"));
                Path text = folder.resolve(table + ".tbl");
                writeText(TpchTable.getTable(table), text);
                String types = TpchTable.getTable(table).getColumns().stream()
                        .map(column -> "'" + column.getColumnName() + "': '" + typeOf(column) + "', ")
                        .collect(Collectors.joining());
                // Each line ends with the delimiter.
                duckDb.query(
                        "COPY (SELECT * EXCLUDE (rest) FROM read_csv(%s, delim = '|', header = false, auto_detect = false, columns = {%s'rest': 'STRING'})) TO %s"
                                .formatted(
                                        JdbcPeer.quoted(text),
                                        types,
                                        JdbcPeer.quoted(partial.resolve("rows.parquet"))));
                Files.delete(text);
                Files.move(partial, target);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return target;
    }

    private void writeText(TpchTable<?> table, Path file) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
                out.write(row.toLine() + "\n");
            }
        }
    }
}

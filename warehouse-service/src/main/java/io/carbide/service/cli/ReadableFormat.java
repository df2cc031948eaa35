package io.carbide.service.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbide.service.client.RemoteResult;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The formats for people. The first rows of a result decide its layout. */
enum ReadableFormat implements RowFormat {
    /** A table where the screen has room for one, and blocks otherwise. */
    AUTO,
    TABLE,
    VERTICAL;

    private static final int MEASURED_ROWS = 1000;

    @Override
    public void print(RemoteResult result, Terminal terminal) throws IOException {
        List<List<String>> measured = new ArrayList<>();
        while (measured.size() < MEASURED_ROWS && result.hasNext()) {
            measured.add(valuesOf(result.next()));
        }
        RowLayout layout = layoutOf(result.columns(), measured, terminal.width().orElse(Integer.MAX_VALUE));
        write(layout.heading(), terminal);
        for (int i = 0; i < measured.size(); i++) {
            write(layout.linesOf(measured.get(i), i + 1), terminal);
        }
        while (result.hasNext()) {
            write(layout.linesOf(valuesOf(result.next()), result.rowsRead()), terminal);
        }
    }

    RowLayout layoutOf(List<RemoteResult.Column> columns, List<List<String>> rows, int screenWidth) {
        RowLayout blocks = new RowBlocks(
                columns.stream()
                        .map(column -> Terminal.printable(column.name()))
                        .toList(),
                screenWidth);
        return switch (this) {
            case AUTO -> AlignedColumns.of(columns, rows).within(screenWidth).orElse(blocks);
            case TABLE -> AlignedColumns.of(columns, rows);
            case VERTICAL -> blocks;
        };
    }

    private static List<String> valuesOf(JsonNode row) {
        List<String> values = new ArrayList<>();
        row.forEach(value -> values.add(value.isNull() ? "NULL" : Terminal.printable(RowFormat.text(value))));
        return values;
    }

    private static void write(List<String> lines, Terminal terminal) throws IOException {
        for (String line : lines) {
            terminal.out().write(line + "\n");
        }
    }
}

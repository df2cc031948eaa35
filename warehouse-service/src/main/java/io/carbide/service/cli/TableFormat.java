package io.carbide.service.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbide.service.client.RemoteResult;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Aligned columns for people. The first rows set the widths; a wider value further down pushes its line out. */
final class TableFormat implements RowFormat {
    private static final int MEASURED_ROWS = 1000;
    private static final List<String> NUMERIC_TYPES =
            List.of("tinyint", "smallint", "int", "bigint", "float", "double");

    @Override
    public void print(RemoteResult result, Terminal terminal) throws IOException {
        List<RemoteResult.Column> columns = result.columns();
        List<List<String>> measured = new ArrayList<>(lines(result.columnNames()));
        int headerLines = measured.size();
        while (result.rowsRead() < MEASURED_ROWS && result.hasNext()) {
            measured.addAll(lines(result.next()));
        }
        int[] widths = IntStream.range(0, columns.size())
                .map(i -> measured.stream()
                        .mapToInt(line -> width(line.get(i)))
                        .max()
                        .orElse(0))
                .toArray();

        Writer out = terminal.out();
        write(measured.subList(0, headerLines), columns, widths, out);
        out.write(Arrays.stream(widths).mapToObj("-"::repeat).collect(Collectors.joining("-+-", "", "\n")));
        write(measured.subList(headerLines, measured.size()), columns, widths, out);
        while (result.hasNext()) {
            write(lines(result.next()), columns, widths, out);
        }
    }

    private static List<List<String>> lines(JsonNode row) {
        List<String> cells = new ArrayList<>();
        row.forEach(value -> cells.add(value.isNull() ? "NULL" : RowFormat.text(value)));
        return lines(cells);
    }

    /** A row is as tall as its tallest value, so that plans and DDL keep their shape. */
    private static List<List<String>> lines(List<String> cells) {
        List<List<String>> split = cells.stream()
                .map(cell -> Terminal.printable(cell).lines().toList())
                .toList();
        int height = split.stream().mapToInt(List::size).reduce(1, Math::max);
        return IntStream.range(0, height)
                .mapToObj(line -> split.stream()
                        .map(cell -> line < cell.size() ? cell.get(line) : "")
                        .toList())
                .toList();
    }

    private static void write(List<List<String>> lines, List<RemoteResult.Column> columns, int[] widths, Writer out)
            throws IOException {
        for (List<String> cells : lines) {
            StringJoiner line = new StringJoiner(" | ");
            for (int i = 0; i < widths.length; i++) {
                String padding = " ".repeat(Math.max(0, widths[i] - width(cells.get(i))));
                line.add(isNumeric(columns.get(i).type()) ? padding + cells.get(i) : cells.get(i) + padding);
            }
            out.write(line.toString().stripTrailing() + "\n");
        }
    }

    private static boolean isNumeric(String type) {
        return NUMERIC_TYPES.contains(type) || type.startsWith("decimal");
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }
}

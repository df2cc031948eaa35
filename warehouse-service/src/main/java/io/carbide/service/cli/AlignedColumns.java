package io.carbide.service.cli;

import io.carbide.service.client.RemoteResult.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table, in which a row is as tall as its tallest value, so that plans and DDL keep their shape.
 *
 * @param widest values are wrapped at this width. One that is only wider than its column pushes its line out
 */
record AlignedColumns(List<Column> columns, List<Integer> widths, int widest) implements RowLayout {
    private static final List<String> NUMERIC_TYPES =
            List.of("tinyint", "smallint", "int", "bigint", "float", "double");
    private static final String SEPARATOR = " | ";

    /** With more columns, or narrower ones, wrapped values are harder to read than blocks. */
    private static final int MOST_WRAPPED_COLUMNS = 3;

    private static final int NARROWEST_WRAPPED = 20;

    /** Wide enough for these rows. */
    static AlignedColumns of(List<Column> columns, List<List<String>> rows) {
        List<Integer> widths = IntStream.range(0, columns.size())
                .mapToObj(i -> Stream.concat(
                                Stream.of(Terminal.printable(columns.get(i).name())),
                                rows.stream().map(row -> row.get(i)))
                        .flatMap(String::lines)
                        .mapToInt(ScreenText::width)
                        .max()
                        .orElse(0))
                .toList();
        return new AlignedColumns(columns, widths, Integer.MAX_VALUE);
    }

    /** Empty if the table cannot be made to fit and still be read. */
    Optional<RowLayout> within(int screenWidth) {
        if (width() <= screenWidth) {
            return Optional.of(this);
        }
        if (columns.size() > MOST_WRAPPED_COLUMNS) {
            return Optional.empty();
        }
        return IntStream.iterate(screenWidth, most -> most >= NARROWEST_WRAPPED, most -> most - 1)
                .mapToObj(most -> new AlignedColumns(
                        columns,
                        widths.stream().map(width -> Math.min(width, most)).toList(),
                        most))
                .filter(narrower -> narrower.width() <= screenWidth)
                .findFirst()
                .map(RowLayout.class::cast);
    }

    private int width() {
        return widths.stream().mapToInt(Integer::intValue).sum() + SEPARATOR.length() * (widths.size() - 1);
    }

    @Override
    public List<String> heading() {
        List<String> lines = new ArrayList<>(linesOf(
                columns.stream()
                        .map(column -> Terminal.printable(column.name()))
                        .toList(),
                0));
        lines.add(widths.stream().map("-"::repeat).collect(Collectors.joining("-+-")));
        return lines;
    }

    @Override
    public List<String> linesOf(List<String> values, long number) {
        List<List<String>> cells = values.stream()
                .map(value -> value.lines().flatMap(this::wrapped).toList())
                .toList();
        int height = cells.stream().mapToInt(List::size).reduce(1, Math::max);
        return IntStream.range(0, height).mapToObj(line -> lineOf(cells, line)).toList();
    }

    /** A single column may be a statement to copy, and has no neighbour for a long word to push aside. */
    private Stream<String> wrapped(String line) {
        if (widest == Integer.MAX_VALUE) {
            return Stream.of(line);
        }
        return (columns.size() == 1 ? ScreenText.wrap(line, widest) : ScreenText.wrapStrictly(line, widest)).stream();
    }

    private String lineOf(List<List<String>> cells, int index) {
        StringJoiner line = new StringJoiner(SEPARATOR);
        for (int i = 0; i < widths.size(); i++) {
            String text = index < cells.get(i).size() ? cells.get(i).get(index) : "";
            String padding = ScreenText.paddingOf(text, widths.get(i));
            line.add(isNumeric(columns.get(i).type()) ? padding + text : text + padding);
        }
        return line.toString().stripTrailing();
    }

    private static boolean isNumeric(String type) {
        return NUMERIC_TYPES.contains(type) || type.startsWith("decimal");
    }
}

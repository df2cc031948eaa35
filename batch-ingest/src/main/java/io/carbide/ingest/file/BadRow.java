package io.carbide.ingest.file;

import io.carbide.ingest.value.Field;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A row that was not loaded, as its file wrote it.
 *
 * @param problem what is wrong, starting with the column if it is about one value
 * @param cells the text of each field, or null for one that is empty and so stands for NULL
 * @param leftOut the positions of the fields that the row does not have at all
 * @param fitsHeader whether the cells stand under the header's names
 */
public record BadRow(
        Header header,
        long line,
        String problem,
        List<@Nullable String> cells,
        List<Integer> leftOut,
        boolean fitsHeader,
        @Nullable String json)
        implements Serializable {
    public static BadRow of(Header header, Line line, String problem) {
        List<@Nullable String> cells = new ArrayList<>();
        for (int i = 0; i < line.size(); i++) {
            Field field = line.field(i);
            boolean literal = field.kind() == Field.Kind.QUOTED || field.kind() == Field.Kind.STRING;
            cells.add(field.length() == 0 && !literal ? null : field.toString());
        }
        return new BadRow(
                header,
                line.number(),
                line.element() == 0 ? problem : "%s (element %d of the array)".formatted(problem, line.element()),
                Collections.unmodifiableList(cells),
                IntStream.range(0, line.size()).filter(line::leavesOut).boxed().toList(),
                line.flaw() == null,
                line.json());
    }

    public String message() {
        return header.place(line) + (problem.startsWith("column ") ? ", " : ": ") + problem;
    }

    /** About how much memory the row takes. */
    public long chars() {
        return problem.length()
                + cells.stream()
                        .mapToLong(cell -> cell == null ? 1 : cell.length() + 1)
                        .sum();
    }
}

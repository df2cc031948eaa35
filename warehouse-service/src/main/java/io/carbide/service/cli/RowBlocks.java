package io.carbide.service.cli;

import java.util.ArrayList;
import java.util.List;

/**
 * A block for each row, with a line for each column. Nothing stands before a value's later lines, so it can be copied.
 *
 * @param screenWidth where values are wrapped
 */
record RowBlocks(List<String> names, int screenWidth) implements RowLayout {
    private static final int NARROWEST_VALUE = 20;

    @Override
    public List<String> heading() {
        return List.of();
    }

    @Override
    public List<String> linesOf(List<String> values, long number) {
        List<String> labels =
                names.stream().map(name -> name.replace("\n", "\\n") + ": ").toList();
        int margin = labels.stream().mapToInt(ScreenText::width).max().orElse(0);
        List<String> lines = new ArrayList<>(List.of("-- Row " + number));
        for (int i = 0; i < values.size(); i++) {
            String label = labels.get(i);
            for (String line : values.get(i).stripTrailing().split("\n", -1)) {
                for (String part : ScreenText.wrap(line, Math.max(NARROWEST_VALUE, screenWidth - margin))) {
                    lines.add((label + ScreenText.paddingOf(label, margin) + part).stripTrailing());
                    label = "";
                }
            }
        }
        return lines;
    }
}

package io.carbide.service.cli;

import io.carbide.state.error.CarbideException.Position;
import org.apache.commons.lang3.StringUtils;

/** Statements as the user wrote them, for pointing at a place in them. A place is an index into the text. */
record SourceText(String name, String text) {
    private static final int DEFAULT_WIDTH = 120;
    private static final int NARROWEST = 40;
    private static final String OMISSION = "...";

    /** The message after its place, in the form that editors and compilers use. */
    String at(int offset, String message) {
        Position position = Position.of(text, offset);
        return name + ":" + position.line() + ":" + position.column() + ": " + message;
    }

    /** The same, followed by the line and a caret. */
    String pointingAt(int offset, String message, Terminal terminal) {
        return at(offset, message) + pointAt(offset, terminal);
    }

    /** The place's line, or as much of it as fits, and a caret below. Each of the two begins with a line feed. */
    private String pointAt(int offset, Terminal terminal) {
        String number = "  " + Position.of(text, offset).line();
        int room = Math.max(NARROWEST, terminal.width().orElse(DEFAULT_WIDTH)) - number.length() - " | ".length();
        String before = shown(text.substring(text.lastIndexOf('\n', offset - 1) + 1, offset));
        String after = shown(StringUtils.removeEnd(StringUtils.substringBefore(text.substring(offset), '\n'), "\r"));
        int roomBefore = room - Math.max(1, Math.min(ScreenText.width(after), room / 2));
        if (ScreenText.width(before) > roomBefore) {
            before = OMISSION
                    + StringUtils.reverse(ScreenText.head(StringUtils.reverse(before), roomBefore - OMISSION.length()));
        }
        int indent = ScreenText.width(before);
        if (indent + ScreenText.width(after) > room) {
            after = ScreenText.head(after, room - indent - OMISSION.length()) + OMISSION;
        }
        return "\n" + (number + " | " + before + after).stripTrailing() + "\n" + " ".repeat(number.length()) + " | "
                + " ".repeat(indent) + "^";
    }

    private static String shown(String part) {
        return Terminal.printable(part.replace("\t", "    "));
    }
}

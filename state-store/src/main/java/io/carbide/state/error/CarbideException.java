package io.carbide.state.error;

import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure whose message is fit to show to the user. */
public final class CarbideException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** A place in a statement's text. Both numbers start at 1. Only a line feed ends a line, and columns count code points. */
    public record Position(int line, int column) implements Serializable {
        /** @param offset an index into the string */
        public static Position of(String text, int offset) {
            int lineStart = text.lastIndexOf('\n', offset - 1) + 1;
            long breaks = text.chars().limit(lineStart).filter(c -> c == '\n').count();
            return new Position((int) breaks + 1, text.codePointCount(lineStart, offset) + 1);
        }

        /** The index into the string, which is never past the end of the line. */
        public int offsetIn(String text) {
            int offset = 0;
            for (int passed = 1; passed < line; passed++) {
                offset = text.indexOf('\n', offset) + 1;
                if (offset == 0) {
                    return text.length();
                }
            }
            for (int passed = 1; passed < column && offset < text.length() && text.charAt(offset) != '\n'; passed++) {
                offset = text.offsetByCodePoints(offset, 1);
            }
            return offset;
        }

        /** The same place in a longer text, in which this position's text begins at {@code start}. */
        public Position countedFrom(Position start) {
            return new Position(start.line + line - 1, line == 1 ? start.column + column - 1 : column);
        }

        /** How a message ends that has this position. */
        public String asSuffix() {
            return " at line " + line + ", column " + column;
        }
    }

    private final ErrorCode code;
    private final String reason;
    private final @Nullable Position position;

    public CarbideException(ErrorCode code, String message, @Nullable Position position, @Nullable Throwable cause) {
        super(position == null ? message : message + position.asSuffix(), cause);
        this.reason = message;
        this.code = code;
        this.position = position;
    }

    public ErrorCode code() {
        return code;
    }

    /** The message without its position. */
    public String reason() {
        return reason;
    }

    /** The same failure at another position, or at none. */
    public CarbideException at(@Nullable Position other) {
        return new CarbideException(code, reason, other, this);
    }

    public Optional<Position> position() {
        return Optional.ofNullable(position);
    }
}

package io.carbide.state.error;

import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure whose message is fit to show to the user. */
public final class CarbideException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** A place in a statement's text. Both numbers start at 1. */
    public record Position(int line, int column) implements Serializable {}

    private final ErrorCode code;
    private final @Nullable Position position;

    public CarbideException(ErrorCode code, String message, @Nullable Position position, @Nullable Throwable cause) {
        super(
                position == null ? message : message + " at line " + position.line() + ", column " + position.column(),
                cause);
        this.code = code;
        this.position = position;
    }

    public ErrorCode code() {
        return code;
    }

    public Optional<Position> position() {
        return Optional.ofNullable(position);
    }
}

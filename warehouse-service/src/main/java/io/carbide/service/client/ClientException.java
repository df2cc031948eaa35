package io.carbide.service.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbide.state.error.CarbideException.Position;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A call to the server that failed, with a message fit to show. */
public final class ClientException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean safeToRetry;

    private final @Nullable Position position;
    private final String reason;

    private ClientException(String message, boolean safeToRetry, @Nullable Throwable cause) {
        this(message, message, null, safeToRetry, cause);
    }

    private ClientException(
            String message,
            String reason,
            @Nullable Position position,
            boolean safeToRetry,
            @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
        this.position = position;
        this.safeToRetry = safeToRetry;
    }

    /** The call was refused, or its outcome is unknown. */
    public static ClientException failed(String message, @Nullable Throwable cause) {
        return new ClientException(message, false, cause);
    }

    /** The server did nothing, and may accept the same call later. */
    public static ClientException unavailable(String message, @Nullable Throwable cause) {
        return new ClientException(message, true, cause);
    }

    /** For the {@code error} member of a reply. */
    static ClientException of(JsonNode error, boolean safeToRetry) {
        String message = error.path("message").asText();
        String code = " [" + error.path("code").asText() + "]";
        Position position = error.has("line")
                ? new Position(error.path("line").asInt(), error.path("column").asInt())
                : null;
        String reason = position == null ? message : StringUtils.removeEnd(message, position.asSuffix());
        return new ClientException(message + code, reason + code, position, safeToRetry, null);
    }

    /** In the statement as it was sent. */
    public Optional<Position> position() {
        return Optional.ofNullable(position);
    }

    /** The message without that position. */
    public String reason() {
        return reason;
    }

    public boolean isSafeToRetry() {
        return safeToRetry;
    }
}

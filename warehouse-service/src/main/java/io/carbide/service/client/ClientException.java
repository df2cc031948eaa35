package io.carbide.service.client;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** A call to the server that failed, with a message fit to show. */
public final class ClientException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean safeToRetry;

    private ClientException(String message, boolean safeToRetry, @Nullable Throwable cause) {
        super(message, cause);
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

    /** The text for the {@code error} member of a reply. */
    static String describe(JsonNode error) {
        return error.path("message").asText() + " [" + error.path("code").asText() + "]";
    }

    public boolean isSafeToRetry() {
        return safeToRetry;
    }
}

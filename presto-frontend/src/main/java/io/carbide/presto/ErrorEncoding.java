package io.carbide.presto;

import com.fasterxml.jackson.core.JsonGenerator;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.CarbideException.Position;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.util.Optional;

/** Failures as the protocol has them. Presto's names and numbers are used where it has some, since programs test them. */
final class ErrorEncoding {
    private record Standard(int number, String name, String type) {}

    private ErrorEncoding() {}

    static void write(JsonGenerator json, CarbideException failure) throws IOException {
        Standard standard = standard(failure.code());
        json.writeObjectFieldStart("error");
        json.writeStringField("message", failure.getMessage());
        json.writeNumberField("errorCode", standard.number);
        json.writeStringField("errorName", standard.name);
        json.writeStringField("errorType", standard.type);
        Optional<Position> position = failure.position();
        if (position.isPresent()) {
            json.writeObjectFieldStart("errorLocation");
            json.writeNumberField("lineNumber", position.get().line());
            json.writeNumberField("columnNumber", position.get().column());
            json.writeEndObject();
        }
        json.writeEndObject();
    }

    private static Standard standard(ErrorCode code) {
        return switch (code) {
            case SYNTAX_ERROR -> user(1, code.name());
            case CANCELLED -> user(3, "USER_CANCELED");
            case PERMISSION_DENIED, NOT_ALLOWED, UNAUTHENTICATED -> user(4, "PERMISSION_DENIED");
            case FUNCTION_NOT_FOUND -> user(6, code.name());
            case ALREADY_EXISTS -> user(12, code.name());
            case NOT_SUPPORTED -> user(13, code.name());
            case INVALID_SETTING -> user(14, "INVALID_SESSION_PROPERTY");
            case READ_ONLY -> user(23, "READ_ONLY_VIOLATION");
            case DATABASE_NOT_FOUND -> user(45, "SCHEMA_NOT_FOUND");
            case TABLE_NOT_FOUND -> user(46, code.name());
            case COLUMN_NOT_FOUND -> user(47, code.name());
            case TOO_MANY_REQUESTS -> new Standard(0x20002, "QUERY_QUEUE_FULL", "INSUFFICIENT_RESOURCES");
            case TIMED_OUT -> new Standard(0x20003, "EXCEEDED_TIME_LIMIT", "INSUFFICIENT_RESOURCES");
            case OUT_OF_MEMORY -> new Standard(0x20007, "EXCEEDED_LOCAL_MEMORY_LIMIT", "INSUFFICIENT_RESOURCES");
            case INTERNAL_ERROR, UNAVAILABLE -> new Standard(0x10000, "GENERIC_INTERNAL_ERROR", "INTERNAL_ERROR");
            default -> user(0, code.name());
        };
    }

    private static Standard user(int number, String name) {
        return new Standard(number, name, "USER_ERROR");
    }
}

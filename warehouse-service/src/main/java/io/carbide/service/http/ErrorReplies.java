package io.carbide.service.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.carbide.engine.failure.Failures;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives every failure the same shape: {@code {"error": {"code": ..., "message": ...}}}, and never a stack trace. */
final class ErrorReplies {
    private static final Logger LOG = LoggerFactory.getLogger(ErrorReplies.class);

    private ErrorReplies() {}

    static void addTo(RoutesConfig routes) {
        routes.exception(
                HttpResponseException.class,
                (failure, context) -> send(
                        context,
                        failure.getStatus(),
                        ErrorCode.INVALID_REQUEST.error(
                                "Cannot %s %s: %s", context.method(), context.path(), failure.getMessage())));
        routes.exception(Exception.class, (failure, context) -> {
            logIfUnexpected(failure);
            CarbideException known = Failures.classify(failure);
            send(context, statusOf(known.code()).getCode(), known);
        });
    }

    /** For an {@link Error}, such as a lack of memory, which Javalin would answer with an empty body. */
    static void sendError(HttpServletResponse response, Error failure) {
        logIfUnexpected(failure);
        response.setStatus(HttpStatus.INTERNAL_SERVER_ERROR.getCode());
        response.setContentType(ContentType.JSON);
        try {
            response.getOutputStream().write(bodyOf(Failures.classify(failure)));
        } catch (IOException clientGone) {
            LOG.debug("Cannot tell a client of a failure", clientGone);
        }
    }

    /** The pipeline logs its own failures; this is for those of the code around it. */
    static void logIfUnexpected(Throwable failure) {
        if (!(failure instanceof CarbideException)
                && Failures.classify(failure).code().kind() == ErrorCode.Kind.INTERNAL) {
            LOG.error("A request failed", failure);
        }
    }

    /** The value of a reply's {@code error} member. */
    static ObjectNode describe(CarbideException failure) {
        ObjectNode error = JsonNodeFactory.instance
                .objectNode()
                .put("code", failure.code().name())
                .put("message", failure.getMessage());
        failure.position()
                .ifPresent(position -> error.put("line", position.line()).put("column", position.column()));
        return error;
    }

    private static void send(Context context, int status, CarbideException failure) {
        if (status == HttpStatus.UNAUTHORIZED.getCode()) {
            context.header("WWW-Authenticate", "Basic realm=\"Carbide\", charset=\"UTF-8\"");
        }
        context.status(status).contentType(ContentType.APPLICATION_JSON).result(bodyOf(failure));
    }

    private static byte[] bodyOf(CarbideException failure) {
        return JsonNodeFactory.instance
                .objectNode()
                .set("error", describe(failure))
                .toString()
                .getBytes(UTF_8);
    }

    private static HttpStatus statusOf(ErrorCode code) {
        return switch (code.kind()) {
            case USER -> HttpStatus.BAD_REQUEST;
            case UNAUTHENTICATED -> HttpStatus.UNAUTHORIZED;
            case FORBIDDEN -> HttpStatus.FORBIDDEN;
            case NOT_FOUND -> HttpStatus.NOT_FOUND;
            case CONFLICT -> HttpStatus.CONFLICT;
            case BUSY -> HttpStatus.TOO_MANY_REQUESTS;
            case UNAVAILABLE -> HttpStatus.SERVICE_UNAVAILABLE;
            case INTERNAL -> HttpStatus.INTERNAL_SERVER_ERROR;
        };
    }
}

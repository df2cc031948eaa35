package io.carbide.presto;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.carbide.engine.statement.Identity;
import io.carbide.presto.function.Flavor;
import io.carbide.state.error.ErrorCode;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URLDecoder;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A client's session, all of which it sends anew in the headers of each statement. */
final class Client {
    private final HttpServletRequest request;
    private final Flavor flavor;

    private Client(HttpServletRequest request, Flavor flavor) {
        this.request = request;
        this.flavor = flavor;
    }

    static Client of(HttpServletRequest request) {
        boolean presto = Collections.list(request.getHeaderNames()).stream()
                .anyMatch(name -> StringUtils.startsWithIgnoreCase(name, Flavor.PRESTO.header("")));
        return new Client(request, presto ? Flavor.PRESTO : Flavor.TRINO);
    }

    /** The server's sign-in leaves it on the request. Without that it is the owner, whom a warehouse with users refuses. */
    Identity signedIn() {
        return request.getAttribute(Identity.class.getName()) instanceof Identity known ? known : Identity.OWNER;
    }

    /** The user whom the client asks to be, or empty. */
    String user() {
        return userIn("User").orElse("");
    }

    /** The user whom it would name but for SET SESSION AUTHORIZATION. */
    String originalUser() {
        return userIn("Original-User").orElseGet(this::user);
    }

    /** Either flavor's header counts: a name that was overlooked would leave the statement with other rights. */
    private Optional<String> userIn(String header) {
        List<String> names = Stream.of(Flavor.values())
                .flatMap(each -> Collections.list(request.getHeaders(each.header(header))).stream())
                .filter(name -> !name.isBlank())
                .distinct()
                .toList();
        if (names.size() > 1) {
            throw ErrorCode.INVALID_REQUEST.error("The headers name more than one user: %s", String.join(", ", names));
        }
        return names.stream().findAny();
    }

    String application() {
        return header("Source").orElse("");
    }

    boolean supportsSessionAuthorization() {
        return entries("Client-Capabilities").containsKey("SESSION_AUTHORIZATION");
    }

    Flavor flavor() {
        return flavor;
    }

    /** The server as the client knows it. */
    String baseUrl() {
        return StringUtils.substringBefore(request.getRequestURL().toString(), "/v1/");
    }

    /** The Java clients do. Some Python clients look for the columns only in later replies. */
    boolean takesRowsInFirstReply() {
        return StringUtils.containsAnyIgnoreCase(
                request.getHeader("User-Agent"), "jdbc", "StatementClientV1", "trino-cli");
    }

    Optional<String> header(String name) {
        return Optional.ofNullable(request.getHeader(flavor.header(name))).filter(value -> !value.isBlank());
    }

    String schema() {
        return header("Schema").orElse("default").toLowerCase(Locale.ROOT);
    }

    boolean isInTransaction() {
        return header("Transaction-Id")
                .filter(id -> !id.equalsIgnoreCase("NONE"))
                .isPresent();
    }

    SessionProperties properties() {
        return new SessionProperties(Maps.transformValues(entries("Session"), Client::decode));
    }

    String prepared(String name) {
        String encoded = entries("Prepared-Statement").get(name);
        if (encoded == null) {
            throw ErrorCode.INVALID_REQUEST.error("Prepared statement not found: %s", name);
        }
        return decode(encoded);
    }

    /** Values stay encoded, since most of the prepared statements that ride along are not wanted. */
    private Map<String, String> entries(String header) {
        Map<String, String> entries = new HashMap<>();
        for (String line : Collections.list(request.getHeaders(flavor.header(header)))) {
            for (String entry :
                    Splitter.on(',').trimResults().omitEmptyStrings().split(line)) {
                entries.put(decode(StringUtils.substringBefore(entry, '=')), StringUtils.substringAfter(entry, '='));
            }
        }
        return entries;
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text.strip(), UTF_8);
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID_REQUEST.error("A header is not properly URL-encoded: %s", e.getMessage());
        }
    }
}

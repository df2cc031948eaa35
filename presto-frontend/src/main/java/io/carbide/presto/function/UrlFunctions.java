package io.carbide.presto.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** URLs for the {@link Library}. A malformed one gives NULL, and a part that is missing gives empty text. */
final class UrlFunctions {
    private UrlFunctions() {}

    static @Nullable String urlExtractProtocol(String url) {
        return part(url, URI::getScheme);
    }

    static @Nullable String urlExtractHost(String url) {
        return part(url, URI::getHost);
    }

    static @Nullable Long urlExtractPort(String url) {
        return parse(url)
                .map(uri -> (long) uri.getPort())
                .filter(port -> port >= 0)
                .orElse(null);
    }

    static @Nullable String urlExtractPath(String url) {
        return part(url, URI::getPath);
    }

    static @Nullable String urlExtractQuery(String url) {
        return part(url, URI::getQuery);
    }

    static @Nullable String urlExtractFragment(String url) {
        return part(url, URI::getFragment);
    }

    /** Trino decodes the value that it has found, and Presto the query before it looks. */
    static @Nullable String urlExtractParameter(Dialect dialect, String url, String name) {
        return parse(url).map(dialect.isTrino() ? URI::getRawQuery : URI::getQuery).stream()
                .flatMap(Splitter.on('&')::splitToStream)
                .filter(pair -> StringUtils.substringBefore(pair, '=').equals(name))
                .map(pair -> StringUtils.substringAfter(pair, '='))
                .map(value -> dialect.isTrino() ? urlDecode(value) : value)
                .findFirst()
                .orElse(null);
    }

    static String urlEncode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    static String urlDecode(String text) {
        return URLDecoder.decode(text, UTF_8);
    }

    private static @Nullable String part(String url, Function<URI, String> part) {
        return parse(url).map(uri -> Strings.nullToEmpty(part.apply(uri))).orElse(null);
    }

    private static Optional<URI> parse(String url) {
        try {
            return Optional.of(new URI(url));
        } catch (URISyntaxException malformed) {
            return Optional.empty();
        }
    }
}

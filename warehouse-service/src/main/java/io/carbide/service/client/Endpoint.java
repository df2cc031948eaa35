package io.carbide.service.client;

import java.net.URI;
import java.util.Optional;
import javax.net.ssl.SSLSocketFactory;

/**
 * Where a server is and how a client presents itself to it.
 *
 * @param authorization the value of that header
 * @param user whom the one who signs in acts for
 * @param tls what to trust in place of the JDK's certificate authorities
 */
public record Endpoint(
        URI url,
        String application,
        Optional<String> authorization,
        Optional<String> user,
        Optional<SSLSocketFactory> tls) {
    public static Endpoint of(URI url, String application) {
        return new Endpoint(url, application, Optional.empty(), Optional.empty(), Optional.empty());
    }

    URI resolve(String path) {
        String base = url.toString();
        return URI.create((base.endsWith("/") ? base.substring(0, base.length() - 1) : base) + path);
    }

    /** Leaves the secret out of logs and messages. */
    @Override
    public String toString() {
        return url.toString();
    }
}

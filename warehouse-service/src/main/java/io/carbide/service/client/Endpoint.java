package io.carbide.service.client;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/**
 * Where a server is and how a client presents itself to it.
 *
 * @param user whom the token's holder acts for
 * @param tls what to trust in place of the JDK's certificate authorities
 */
public record Endpoint(
        URI url, String application, Optional<String> token, Optional<String> user, Optional<SSLSocketFactory> tls) {
    public static Endpoint of(URI url, String application) {
        return new Endpoint(url, application, Optional.empty(), Optional.empty(), Optional.empty());
    }

    /** Connections that trust the certificates in a PEM file, and no others. */
    public static SSLSocketFactory trusting(Path file) throws IOException, GeneralSecurityException {
        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        try (InputStream in = Files.newInputStream(file)) {
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                trusted.setCertificateEntry("authority-" + trusted.size(), certificate);
            }
        }
        if (trusted.size() == 0) {
            throw new CertificateException("No certificate data found");
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context.getSocketFactory();
    }

    URI resolve(String path) {
        String base = url.toString();
        return URI.create((base.endsWith("/") ? base.substring(0, base.length() - 1) : base) + path);
    }

    /** Leaves the token out of logs and messages. */
    @Override
    public String toString() {
        return url.toString();
    }
}

package io.carbide.governance.signin;

import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Collections;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** The server's key and certificate, in a PKCS #12 or JKS file. */
public record Tls(Path keystore, String password) {
    /** For the server's side of connections. */
    public SSLContext context() {
        try {
            KeyStore keys = KeyStore.getInstance(keystore.toFile(), password.toCharArray());
            if (!holdsKey(keys)) {
                throw new KeyStoreException("it holds no private key");
            }
            KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            managers.init(keys, password.toCharArray());
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(managers.getKeyManagers(), null, null);
            return context;
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw ErrorCode.INVALID_SETTING.error("Cannot use the keystore %s: %s", keystore, e.getMessage());
        }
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

    /** @param authorities a PEM file, or empty for the JDK's own */
    static SSLSocketFactory forClient(Optional<Path> authorities) {
        try {
            return authorities.isPresent()
                    ? trusting(authorities.get())
                    : SSLContext.getDefault().getSocketFactory();
        } catch (IOException | GeneralSecurityException e) {
            throw ErrorCode.INVALID_SETTING.error(
                    "Cannot read the certificates to trust from %s: %s",
                    authorities.map(Path::toString).orElse("the JDK"), e);
        }
    }

    private static boolean holdsKey(KeyStore keys) throws KeyStoreException {
        for (String alias : Collections.list(keys.aliases())) {
            if (keys.isKeyEntry(alias)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String toString() {
        return keystore.toString();
    }
}

package io.carbide.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.governance.signin.Tls;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.PublicKey;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A key, and a certificate of its own that names only 127.0.0.1. */
public record TestKeys(Tls tls, Path certificate) {
    public static final String PASSWORD = "keystore-secret";

    /** Writes {@code keys.p12} and {@code server.pem}. */
    public static TestKeys in(Path folder) throws IOException {
        TestKeys keys = new TestKeys(new Tls(folder.resolve("keys.p12"), PASSWORD), folder.resolve("server.pem"));
        keys.keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=test", "-ext", "SAN=ip:127.0.0.1");
        keys.keytool("-exportcert", "-rfc", "-file", keys.certificate().toString());
        return keys;
    }

    /** The hash of the public key, by which a browser can be told to trust it. */
    public String pin() {
        try (InputStream in = Files.newInputStream(certificate)) {
            PublicKey key = CertificateFactory.getInstance("X.509")
                    .generateCertificate(in)
                    .getPublicKey();
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(key.getEncoded()));
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private void keytool(String... arguments) throws IOException {
        List<String> line = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        line.addAll(List.of(arguments));
        line.addAll(List.of("-keystore", tls.keystore().toString(), "-storepass", PASSWORD));
        Process keytool = new ProcessBuilder(line).redirectErrorStream(true).start();
        String printed = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        assertThat(keytool.onExit().join().exitValue()).as(printed).isZero();
    }
}

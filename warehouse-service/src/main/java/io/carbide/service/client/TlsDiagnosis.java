package io.carbide.service.client;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.apache.commons.lang3.StringUtils;

/** Finds out why a client and a server disagree about TLS. */
final class TlsDiagnosis {
    private static final int PROBE_TIMEOUT_MILLIS = 5_000;
    private static final int HTTP_PORT = 80;

    private TlsDiagnosis() {}

    /** The cause of a failed handshake, and what to do about it. The JDK tells some causes by their text alone. */
    static String explain(SSLException failure, Endpoint endpoint) {
        String message = String.valueOf(failure.getMessage());
        if (StringUtils.containsAny(message, "No name matching", "No subject alternative")) {
            return "its certificate does not name the host " + endpoint.url().getHost()
                    + ". In --url, use a name that the certificate has";
        }
        if (message.contains("unrecognized SSL message")) {
            return "it does not speak TLS. Try http:// in --url";
        }
        if (hasCause(failure, CertificateExpiredException.class)
                || hasCause(failure, CertificateNotYetValidException.class)) {
            return "its certificate has expired or is not valid yet ("
                    + Throwables.getRootCause(failure).getMessage() + ")";
        }
        if (hasCause(failure, CertPathBuilderException.class) || hasCause(failure, CertPathValidatorException.class)) {
            return message
                    + (endpoint.tls().isPresent()
                            ? ". No certificate in the file of --ca-cert vouches for the server's"
                            : ". For a private certificate authority, use --ca-cert");
        }
        return message;
    }

    /**
     * Whether the server of an http URL shows a certificate when it is asked. Its refusal of plain HTTP is so short that
     * the JDK reports it like any connection that was closed.
     */
    static boolean expectsTls(URI url) {
        if (!"http".equals(url.getScheme())) {
            return false;
        }
        int port = url.getPort() < 0 ? HTTP_PORT : url.getPort();
        try (Socket plain = new Socket()) {
            plain.connect(new InetSocketAddress(url.getHost(), port), PROBE_TIMEOUT_MILLIS);
            plain.setSoTimeout(PROBE_TIMEOUT_MILLIS);
            SSLSocketFactory tls = (SSLSocketFactory) SSLSocketFactory.getDefault();
            try (SSLSocket secure = (SSLSocket) tls.createSocket(plain, url.getHost(), port, true)) {
                secure.startHandshake();
            }
            return true;
        } catch (IOException e) {
            return hasCause(e, CertificateException.class);
        }
    }

    private static boolean hasCause(Throwable failure, Class<? extends Throwable> kind) {
        return Throwables.getCausalChain(failure).stream().anyMatch(kind::isInstance);
    }
}

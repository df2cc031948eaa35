package io.carbide.governance.signin;

import com.unboundid.ldap.sdk.ExtendedResult;
import com.unboundid.ldap.sdk.LDAPConnection;
import com.unboundid.ldap.sdk.LDAPConnectionOptions;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.LDAPURL;
import com.unboundid.ldap.sdk.ResultCode;
import com.unboundid.ldap.sdk.extensions.StartTLSExtendedRequest;
import com.unboundid.util.ssl.SSLSocketVerifier;
import java.net.URI;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.apache.commons.io.IOUtils;
import org.apache.http.conn.ssl.DefaultHostnameVerifier;

/** Opens connections that may be given a password: they have TLS, and the certificate is trusted and names the host. */
final class LdapConnections {
    /** The library's own check lets any certificate pass for a loopback address. */
    private final class HostCheck extends SSLSocketVerifier {
        @Override
        public void verifySSLSocket(String host, int port, SSLSocket socket) throws LDAPException {
            // The library gets here while the handshake may still be under way, and sets that no limit.
            CompletableFuture<Boolean> handshake = new CompletableFuture<>();
            handshake
                    .orTimeout(config.timeout().toMillis(), TimeUnit.MILLISECONDS)
                    .exceptionallyAsync(late -> {
                        IOUtils.closeQuietly(socket);
                        return false;
                    });
            try {
                new DefaultHostnameVerifier()
                        .verify(host, (X509Certificate) socket.getSession().getPeerCertificates()[0]);
            } catch (SSLException e) {
                throw new LDAPException(ResultCode.CONNECT_ERROR, e.getMessage(), e);
            } finally {
                handshake.complete(true);
            }
        }
    }

    private final LdapConfig config;
    private final SSLSocketFactory tls;
    private final LDAPConnectionOptions options = new LDAPConnectionOptions();

    LdapConnections(LdapConfig config) {
        this.config = config;
        this.tls = Tls.forClient(config.authorities());
        options.setSSLSocketVerifier(new HostCheck());
        options.setConnectTimeoutMillis((int) config.timeout().toMillis());
        options.setResponseTimeoutMillis(config.timeout().toMillis());
        options.setUseSynchronousMode(true);
        // A referral could lead the passwords to any other server.
        options.setFollowReferrals(false);
    }

    /** To the first server that answers, as the account that searches. */
    LDAPConnection open() throws LDAPException {
        List<String> failures = new ArrayList<>();
        for (URI server : config.servers()) {
            try {
                return open(new LDAPURL(server.toString()));
            } catch (LDAPException e) {
                failures.add(server + ": " + e.getMessage());
            }
        }
        throw new LDAPException(ResultCode.CONNECT_ERROR, String.join("; ", failures));
    }

    private LDAPConnection open(LDAPURL server) throws LDAPException {
        boolean startsWithTls = server.getScheme().equals("ldaps");
        LDAPConnection connection =
                new LDAPConnection(startsWithTls ? tls : null, options, server.getHost(), server.getPort());
        try {
            if (!startsWithTls) {
                ExtendedResult started = connection.processExtendedOperation(new StartTLSExtendedRequest(tls));
                if (!started.getResultCode().equals(ResultCode.SUCCESS)) {
                    throw new LDAPException(started);
                }
            }
            if (!config.bindDn().isEmpty()) {
                connection.bind(config.bindDn(), config.bindPassword());
            }
            return connection;
        } catch (LDAPException e) {
            connection.close();
            throw e;
        }
    }
}

package io.carbide.system;

import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldif.LDIFException;
import com.unboundid.util.ssl.KeyStoreKeyManager;
import com.unboundid.util.ssl.SSLUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An LDAP server with StartTLS, and the one user kim of the group staff. */
final class Ldap implements AutoCloseable {
    static final String PASSWORD = "kims-password";

    private final Path folder;
    private final InMemoryDirectoryServer server;

    Ldap(Path folder) throws IOException, GeneralSecurityException, LDAPException, LDIFException {
        this.folder = folder;
        keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=test", "-ext", "SAN=ip:" + Daemon.LOOPBACK);
        keytool("-exportcert", "-rfc", "-file", folder.resolve("ldap.pem").toString());
        SSLUtil tls = new SSLUtil(
                new KeyStoreKeyManager(folder.resolve("ldap.p12").toFile(), PASSWORD.toCharArray(), "PKCS12", null),
                null);
        InMemoryDirectoryServerConfig config = new InMemoryDirectoryServerConfig("dc=example");
        config.setSchema(null);
        config.setListenerConfigs(InMemoryListenerConfig.createLDAPConfig(
                "ldap", InetAddress.getLoopbackAddress(), 0, tls.createSSLSocketFactory()));
        server = new InMemoryDirectoryServer(config);
        server.add("dn: dc=example", "objectClass: top");
        server.add("dn: uid=kim,dc=example", "objectClass: person", "uid: kim", "userPassword: " + PASSWORD);
        server.add("dn: cn=staff,dc=example", "objectClass: posixGroup", "cn: staff", "memberUid: kim");
        server.startListening();
    }

    private void keytool(String... arguments) throws IOException {
        List<String> line = new ArrayList<>(List.of(Daemon.jdkTool("keytool")));
        line.addAll(List.of(arguments));
        line.addAll(List.of("-keystore", folder.resolve("ldap.p12").toString(), "-storepass", PASSWORD));
        new Daemon(folder.resolve("keytool.out"), line, Map.of()).succeed();
    }

    String settings() {
        return """

                ldap.url = ldap://%s:%d
                ldap.ca-cert = %s
                ldap.user-base = dc=example
                ldap.group-base = dc=example
                directory.roles.staff = staff
                """
                .formatted(Daemon.LOOPBACK, server.getListenPort(), folder.resolve("ldap.pem"));
    }

    @Override
    public void close() {
        server.shutDown(true);
    }
}

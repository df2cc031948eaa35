package io.carbide.service;

import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import com.unboundid.ldap.listener.interceptor.InMemoryInterceptedSimpleBindRequest;
import com.unboundid.ldap.listener.interceptor.InMemoryOperationInterceptor;
import com.unboundid.ldap.sdk.Attribute;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.Modification;
import com.unboundid.ldap.sdk.ModificationType;
import com.unboundid.ldap.sdk.OperationType;
import com.unboundid.ldap.sdk.RDN;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** An LDAP server on loopback, with the listeners {@code ldaps}, {@code starttls} and {@code plain}. */
public final class TestLdap implements AutoCloseable {
    public static final String SEARCHERS_PASSWORD = "searcher-secret";
    public static final String GROUPS = "ou=groups,dc=example";

    private final TestKeys keys;
    private final InMemoryDirectoryServer server;
    private final List<String> passwordsSeen = new CopyOnWriteArrayList<>();

    public TestLdap(TestKeys keys) throws LDAPException {
        this.keys = keys;
        SSLContext tls = keys.tls().context();
        InetAddress loopback = InetAddress.getLoopbackAddress();
        InMemoryDirectoryServerConfig config = new InMemoryDirectoryServerConfig("dc=example");
        config.setSchema(null);
        config.setMaxSizeLimit(5);
        config.addAdditionalBindCredentials("cn=searcher", SEARCHERS_PASSWORD);
        config.setListenerConfigs(
                InMemoryListenerConfig.createLDAPSConfig(
                        "ldaps", loopback, 0, tls.getServerSocketFactory(), tls.getSocketFactory()),
                InMemoryListenerConfig.createLDAPConfig("starttls", loopback, 0, tls.getSocketFactory()),
                InMemoryListenerConfig.createLDAPConfig("plain", loopback, 0, null));
        config.setAuthenticationRequiredOperationTypes(OperationType.SEARCH);
        config.addInMemoryOperationInterceptor(new InMemoryOperationInterceptor() {
            @Override
            public void processSimpleBindRequest(InMemoryInterceptedSimpleBindRequest bind) {
                passwordsSeen.add(bind.getRequest().getPassword().stringValue());
            }
        });
        server = new InMemoryDirectoryServer(config);
        for (String dn : List.of("dc=example", "ou=people,dc=example", GROUPS)) {
            server.add(dn, new Attribute("objectClass", "top"));
        }
        server.startListening();
    }

    public InMemoryDirectoryServer server() {
        return server;
    }

    public List<String> passwordsSeen() {
        return passwordsSeen;
    }

    public String url(String listener) {
        return (listener.equals("ldaps") ? "ldaps" : "ldap") + "://127.0.0.1:" + server.getListenPort(listener);
    }

    public String settings(String url) {
        return """
                ldap.url = %s
                ldap.ca-cert = %s
                ldap.bind-dn = cn=searcher
                ldap.bind-password = %s
                ldap.user-base = ou=people,dc=example
                ldap.user-filter = (!(disabled=true))
                ldap.group-base = %s
                """
                .formatted(url, keys.certificate(), SEARCHERS_PASSWORD, GROUPS);
    }

    /** It has what a filter must escape. */
    public static String dnOf(String user) {
        return new RDN("cn", user + " (*), jr\\") + ",ou=people,dc=example";
    }

    public void addUser(String name, String password) throws LDAPException {
        server.add(
                dnOf(name),
                new Attribute("objectClass", "person"),
                new Attribute("uid", name),
                new Attribute("userPassword", password));
    }

    public void set(String user, String attribute, String... values) throws LDAPException {
        server.modify(dnOf(user), new Modification(ModificationType.REPLACE, attribute, values));
    }

    /** Adds the group if it is new. */
    public void setMembers(String group, String... users) throws LDAPException {
        String dn = "cn=" + group + "," + GROUPS;
        if (!server.entryExists(dn)) {
            server.add(dn, new Attribute("objectClass", "groupOfNames"), new Attribute("cn", group));
        }
        server.modify(
                dn,
                new Modification(
                        ModificationType.REPLACE,
                        "member",
                        Stream.of(users).map(TestLdap::dnOf).toArray(String[]::new)));
    }

    public void stop() {
        server.shutDown(true);
    }

    /** On the same ports. */
    public void restart() throws LDAPException {
        server.startListening();
    }

    @Override
    public void close() {
        stop();
    }
}

package io.carbide.governance.signin;

import io.carbide.state.error.ErrorCode;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * Where clients reach the server, and how often they may fail to sign in.
 *
 * @param host the address that every port is bound to
 * @param proxies the addresses and networks whose forwarded headers are believed
 * @param maxFailures for one user from one address, each within {@code lockout} of the one before
 */
public record SignInConfig(
        String host,
        Optional<Tls> tls,
        List<String> proxies,
        int maxFailures,
        Duration lockout,
        DirectoryConfig directory) {
    public static final SignInConfig DEFAULT =
            new SignInConfig("127.0.0.1", Optional.empty(), List.of(), 10, Duration.ofMinutes(5));

    public SignInConfig(String host, Optional<Tls> tls, List<String> proxies, int maxFailures, Duration lockout) {
        this(host, tls, proxies, maxFailures, lockout, DirectoryConfig.NONE);
    }

    /** Refuses to serve other machines, or to use a directory, with no sign-in. */
    public void checkFor(Collection<Account> users) {
        if (directory.isOn() && users.isEmpty()) {
            throw ErrorCode.INVALID_SETTING.error(
                    "Sign-in from a directory needs a local user, who can still come in an outage. Add one with 'carbide user add NAME --admin'");
        }
        if (!isLoopback() && users.isEmpty()) {
            throw ErrorCode.INVALID_SETTING.error(
                    "Cannot listen on %s: a server with no users serves this machine only. Add one with 'carbide user add NAME --admin'",
                    host);
        }
    }

    /** Whether other machines are served with no TLS. */
    public boolean exposesSecrets() {
        return tls.isEmpty() && !isLoopback();
    }

    private boolean isLoopback() {
        try {
            return InetAddress.getByName(host).isLoopbackAddress();
        } catch (UnknownHostException e) {
            throw ErrorCode.INVALID_SETTING.error("Cannot listen on %s: there is no such host", host);
        }
    }
}

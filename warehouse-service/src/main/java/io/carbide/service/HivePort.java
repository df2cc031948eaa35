package io.carbide.service;

import com.google.common.net.HostAndPort;
import io.carbide.governance.signin.SignInConfig;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import javax.net.ServerSocketFactory;

/** The port of the HiveServer2 endpoint, which has the address and the certificate of the server's other one. */
final class HivePort {
    private static final int BACKLOG = 200;

    private HivePort() {}

    static ServerSocket bind(int port, SignInConfig signIn) {
        try {
            return signIn.tls()
                    .<ServerSocketFactory>map(tls -> tls.context().getServerSocketFactory())
                    .orElseGet(ServerSocketFactory::getDefault)
                    .createServerSocket(port, BACKLOG, InetAddress.getByName(signIn.host()));
        } catch (IOException e) {
            throw ErrorCode.INVALID_SETTING.error(
                    "Cannot listen for Hive's clients on port %d (%s). Choose another with --hive-port",
                    port, e.getMessage());
        }
    }

    static String urlOf(int port, SignInConfig signIn) {
        return "jdbc:hive2://" + HostAndPort.fromParts(signIn.host(), port) + "/default"
                + (signIn.tls().isPresent() ? ";ssl=true" : "");
    }
}

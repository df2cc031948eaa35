package io.carbide.service;

import io.carbide.engine.ErrorCode;
import io.carbide.hive.HiveEndpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import io.carbide.router.Warehouse;
/** The port of the HiveServer2 endpoint. It is bound before Spark starts, so that a clash shows at once. */
final class HivePort {
    private static final int BACKLOG = 200;

    private HivePort() {}

    static ServerSocket bind(int port) {
        try {
            return new ServerSocket(port, BACKLOG, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw ErrorCode.INVALID_SETTING.error(
                    "Cannot listen for Hive's clients on port %d (%s). Choose another with --hive-port", port, e.getMessage());
        }
    }

    static HiveEndpoint serve(ServerSocket listener, Warehouse warehouse) {
        return new HiveEndpoint(warehouse, listener, (name, password, from) -> request -> request.withUser(name));
    }
}

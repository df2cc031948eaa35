package io.carbide.testing;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Loopback ports for processes that bind them seconds later. They lie below the range from which the system answers a
 * request for any port: Spark makes such requests as it starts, and would now and then be given a promised one.
 */
public final class Ports {
    private static final int FIRST_EPHEMERAL = 32_768;

    /** The start depends on the process, so that two builds on one machine keep apart. */
    private static final AtomicInteger NEXT =
            new AtomicInteger(20_000 + (int) (ProcessHandle.current().pid() % 100) * 100);

    private Ports() {}

    /** A port on which nothing listens, and which no other call returns. */
    public static int reserve() throws IOException {
        for (int port = NEXT.getAndIncrement(); port < FIRST_EPHEMERAL; port = NEXT.getAndIncrement()) {
            if (isFree(port)) {
                return port;
            }
        }
        throw new BindException("No port below " + FIRST_EPHEMERAL + " is left");
    }

    private static boolean isFree(int port) throws IOException {
        try {
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
            return true;
        } catch (BindException taken) {
            return false;
        }
    }
}

package io.carbide.service.http;

import io.javalin.http.Context;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.ee10.servlet.ServletChannel;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices a client that goes away while it waits for a reply. Jetty would notice only at the next write, which a long
 * query may never reach. One thread looks at all waiting connections, so a request pays just for an entry in a map.
 */
final class Disconnects implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Disconnects.class);
    private static final long PERIOD_MILLIS = 250;

    private final Map<ServletChannel, Runnable> watched = new ConcurrentHashMap<>();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.named("carbide-disconnects"));

    Disconnects() {
        timer.scheduleWithFixedDelay(
                () -> watched.forEach(this::check), PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }

    static ServletChannel channelOf(Context context) {
        return ServletContextRequest.getServletContextRequest(context.req()).getServletChannel();
    }

    /** Once the client has gone, the action is repeated until {@link #forget}. The body must have been read. */
    void watch(ServletChannel channel, Runnable onDisconnect) {
        watched.put(channel, onDisconnect);
    }

    void forget(ServletChannel channel) {
        watched.remove(channel);
    }

    private void check(ServletChannel channel, Runnable onDisconnect) {
        try {
            if (channel.getEndPoint().getTransport() instanceof SocketChannel socket && hasEnded(socket)) {
                onDisconnect.run();
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot check on a client's connection", e);
        }
    }

    /** A socket that is ready for reading and has nothing to read is at its end. This consumes no bytes. */
    private static boolean hasEnded(SocketChannel socket) throws IOException {
        try (Selector selector = Selector.open()) {
            try {
                socket.register(selector, SelectionKey.OP_READ);
                return selector.selectNow() > 0
                        && socket.socket().getInputStream().available() == 0;
            } catch (IOException closedOrReset) {
                return true;
            }
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}

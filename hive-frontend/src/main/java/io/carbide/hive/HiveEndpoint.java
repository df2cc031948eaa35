package io.carbide.hive;

import com.google.common.base.Strings;
import com.google.common.io.Closer;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.carbide.engine.statement.Identity;
import io.carbide.governance.signin.SignIn;
import io.carbide.router.Warehouse;
import io.carbide.router.result.Presentation;
import io.carbide.state.error.CarbideException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import org.apache.hive.service.rpc.thrift.TCLIService;
import org.apache.hive.service.rpc.thrift.TOpenSessionReq;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.layered.TFramedTransport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves HiveServer2's binary protocol, with a thread for each connection. */
public final class HiveEndpoint implements Closeable {
    static final String PROXY_USER = "hive.server2.proxy.user";

    private static final Logger LOG = LoggerFactory.getLogger(HiveEndpoint.class);
    private static final int MAX_CONNECTIONS = 500;
    private static final int MAX_MESSAGE_BYTES = 32 << 20;
    private static final int MAX_BYTES_BEFORE_SESSION = 256 << 10;
    private static final int MAX_ITEMS = 10_000;
    private static final Duration TO_OPEN_A_SESSION = Duration.ofSeconds(30);

    /** As long as the warehouse keeps an unused session. */
    private static final Duration IDLE = Duration.ofDays(1);

    private final Warehouse warehouse;
    private final Presentation presentation;
    private final ServerSocket listener;
    private final SignIn signIn;
    private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("carbide-hive-%d")
            .build());

    /** @param listener bound already, with TLS or without; it is closed with the endpoint */
    public HiveEndpoint(Warehouse warehouse, Presentation presentation, ServerSocket listener) {
        this.warehouse = warehouse;
        this.presentation = presentation;
        this.listener = listener;
        this.signIn = warehouse.governance().signIn();
        threads.execute(this::acceptAll);
    }

    public int port() {
        return listener.getLocalPort();
    }

    private void acceptAll() {
        while (!listener.isClosed()) {
            try {
                Socket socket = listener.accept();
                if (connections.size() >= MAX_CONNECTIONS) {
                    LOG.warn("Refused a Hive client, since {} are connected", MAX_CONNECTIONS);
                    socket.close();
                } else {
                    connections.add(socket);
                    threads.execute(() -> serve(socket));
                }
            } catch (IOException | RejectedExecutionException e) {
                LOG.debug("Cannot accept a Hive client", e);
            }
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            socket.setKeepAlive(true);
            socket.setSoTimeout((int) TO_OPEN_A_SESSION.toMillis());
            InputStream in = new BufferedInputStream(socket.getInputStream());
            OutputStream out = new BufferedOutputStream(socket.getOutputStream());
            TTransport stream = new TIOStreamTransport(in, out);
            String from = socket.getInetAddress().getHostAddress();
            in.mark(1);
            boolean usesSasl = in.read() == SaslPlain.START;
            in.reset();
            if (usesSasl) {
                Identity sender = SaslPlain.accept(
                        in,
                        out,
                        login -> actFor(signIn.withPassword(login.name(), login.password(), from), login.actsFor()));
                answerCalls(socket, new TFramedTransport(stream, MAX_MESSAGE_BYTES), any -> sender);
            } else {
                answerCalls(
                        socket,
                        stream,
                        request -> signIn.withPassword(
                                Strings.nullToEmpty(request.getUsername()),
                                Strings.nullToEmpty(request.getPassword()),
                                from));
            }
        } catch (IOException | TException | CarbideException e) {
            // This is also how a connection ends in good order.
            LOG.debug("A Hive client's connection has ended", e);
        } catch (OutOfMemoryError e) {
            LOG.warn("A Hive client's call or its reply did not fit in memory", e);
        } finally {
            connections.remove(socket);
        }
    }

    private void answerCalls(Socket socket, TTransport transport, Function<TOpenSessionReq, Identity> senders)
            throws IOException, TException {
        try (HiveService service = new HiveService(request -> new ClientSession(
                warehouse, presentation, threads, actFor(senders.apply(request), proxyUserIn(request))))) {
            TCLIService.Processor<HiveService> processor = new TCLIService.Processor<>(service);
            while (true) {
                boolean isKnown = service.hasSession();
                socket.setSoTimeout((int) (isKnown ? IDLE : TO_OPEN_A_SESSION).toMillis());
                // Being strict, it hangs up on anything else, such as a request from a web page.
                TProtocol protocol = new TBinaryProtocol(
                        transport, isKnown ? MAX_MESSAGE_BYTES : MAX_BYTES_BEFORE_SESSION, MAX_ITEMS, true, true);
                processor.process(protocol, protocol);
            }
        }
    }

    private Identity actFor(Identity sender, String user) {
        return warehouse.governance().impersonation().actFor(sender, user, "hive");
    }

    /** The driver puts a prefix before the key if it stands after the URL's question mark. */
    private static String proxyUserIn(TOpenSessionReq request) {
        Map<String, String> configuration = Objects.requireNonNullElse(request.getConfiguration(), Map.of());
        return configuration.getOrDefault(PROXY_USER, configuration.getOrDefault("set:hiveconf:" + PROXY_USER, ""));
    }

    /** Hangs up, which cancels the clients' statements. No thread is interrupted, since one may be in a commit. */
    @Override
    public void close() throws IOException {
        threads.shutdown();
        try (Closer all = Closer.create()) {
            connections.forEach(all::register);
            all.register(listener);
        }
    }
}

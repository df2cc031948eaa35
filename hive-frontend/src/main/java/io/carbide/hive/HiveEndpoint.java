package io.carbide.hive;

import java.io.Closeable;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import io.carbide.engine.CarbideException;
import com.google.common.io.Closer;
import java.util.concurrent.ConcurrentHashMap;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.io.IOException;
import java.net.InetAddress;
import java.io.InputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import java.io.OutputStream;
import java.util.concurrent.RejectedExecutionException;
import io.carbide.router.Request;
import java.net.ServerSocket;
import java.util.Set;
import java.net.Socket;
import com.google.common.base.Strings;
import org.apache.hive.service.rpc.thrift.TOpenSessionReq;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.function.UnaryOperator;
import io.carbide.router.Warehouse;
import org.apache.hive.service.rpc.thrift.TCLIService;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TFramedTransport;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TTransport;

/** Serves HiveServer2's binary protocol, with a thread for each connection. */
public final class HiveEndpoint implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(HiveEndpoint.class);
    private static final int MAX_CONNECTIONS = 500;
    private static final int MAX_MESSAGE_BYTES = 32 << 20;
    private static final int MAX_ITEMS = 10_000;
    private static final Duration TO_OPEN_A_SESSION = Duration.ofSeconds(30);

    /** As long as the warehouse keeps an unused session. */
    private static final Duration IDLE = Duration.ofDays(1);

    /** Tells who a client is. */
    @FunctionalInterface
    public interface SignIn {
        /**
         * Gives what marks each of the client's requests as theirs.
         *
         * @throws CarbideException to refuse the client
         */
        UnaryOperator<Request> check(String name, String password, InetAddress from);
    }

    private final Warehouse warehouse;
    private final ServerSocket listener;
    private final SignIn signIn;
    private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("carbide-hive-%d").build());

    /** @param listener bound already, with TLS or without; it is closed with the endpoint */
    public HiveEndpoint(Warehouse warehouse, ServerSocket listener, SignIn signIn) {
        this.warehouse = warehouse;
        this.listener = listener;
        this.signIn = signIn;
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
            InetAddress from = socket.getInetAddress();
            in.mark(1);
            boolean usesSasl = in.read() == SaslPlain.START;
            in.reset();
            if (usesSasl) {
                UnaryOperator<Request> sender = SaslPlain.accept(in, out, (name, password) -> signIn.check(name, password, from));
                answerCalls(socket, new TFramedTransport(stream, MAX_MESSAGE_BYTES), any -> sender);
            } else {
                answerCalls(socket, stream, request -> signIn.check(
                        Strings.nullToEmpty(request.getUsername()), Strings.nullToEmpty(request.getPassword()), from));
            }
        } catch (IOException | TException | CarbideException e) {
            // This is also how a connection ends in good order.
            LOG.debug("A Hive client's connection has ended", e);
        } finally {
            connections.remove(socket);
        }
    }

    private void answerCalls(Socket socket, TTransport transport, Function<TOpenSessionReq, UnaryOperator<Request>> senders)
            throws IOException, TException {
        // Being strict, it hangs up on anything else, such as a request from a web page.
        TProtocol protocol = new TBinaryProtocol(transport, MAX_MESSAGE_BYTES, MAX_ITEMS, true, true);
        try (HiveService service = new HiveService(request -> new ClientSession(warehouse, threads, senders.apply(request)))) {
            TCLIService.Processor<HiveService> processor = new TCLIService.Processor<>(service);
            while (processor.process(protocol, protocol)) {
                socket.setSoTimeout((int) (service.hasSession() ? IDLE : TO_OPEN_A_SESSION).toMillis());
            }
        }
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

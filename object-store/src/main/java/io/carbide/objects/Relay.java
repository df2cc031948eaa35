package io.carbide.objects;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The network in front of an object store. It passes on each request's bytes, so that its signature holds. */
public final class Relay implements AutoCloseable {
    private static final Pattern LENGTH = Pattern.compile("(?im)^content-length: *(\\d+)");
    private static final String END_OF_HEAD = "\r\n\r\n";
    private static final String SLOW_DOWN = "HTTP/1.1 503 Slow Down\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";
    private static final int BUFFER_BYTES = 64 << 10;
    private static final Duration QUIET = Duration.ofMillis(400);

    private final int target;
    private final ServerSocket port = new ServerSocket(0, 1000, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "relay");
        thread.setDaemon(true);
        return thread;
    });
    private volatile Duration delay = Duration.ZERO;
    private volatile Function<Call, Fault> faults = call -> Fault.NONE;
    private volatile Consumer<Call> watcher = call -> {};

    Relay(int target) throws IOException {
        this.target = target;
        threads.submit(() -> {
            while (true) {
                Socket client = port.accept();
                threads.submit(() -> serve(client));
            }
        });
    }

    int port() {
        return port.getLocalPort();
    }

    /** Holds each request back for so long. */
    public void delay(Duration each) {
        delay = each;
    }

    /** Decides on each request but the probes, until {@link #heal}. */
    public void disturb(Function<Call, Fault> decision) {
        faults = call -> call.isProbe() ? Fault.NONE : decision.apply(call);
    }

    /** Cuts every request, until {@link #heal}. */
    public void cutOff() {
        faults = call -> Fault.CUT;
    }

    public void heal() {
        faults = call -> Fault.NONE;
    }

    /** The requests that come while some work runs, without the probes. */
    public List<Call> callsOf(Runnable work) {
        List<Call> calls = new CopyOnWriteArrayList<>();
        watch(calls::add, work);
        return List.copyOf(calls);
    }

    /**
     * The same in rounds, each of which had to wait for the one before. Requests are held until no more come, and then
     * let through together.
     */
    public List<List<Call>> roundsOf(Runnable work) {
        Rounds rounds = new Rounds(QUIET);
        watch(rounds::await, work);
        return rounds.all();
    }

    private void watch(Consumer<Call> watching, Runnable work) {
        watcher = watching;
        try {
            work.run();
        } finally {
            watcher = call -> {};
        }
    }

    private Socket serve(Socket client) throws IOException, InterruptedException {
        try (client;
                Socket store = new Socket(InetAddress.getLoopbackAddress(), target)) {
            client.setTcpNoDelay(true);
            store.setTcpNoDelay(true);
            AtomicBoolean cutsAnswer = new AtomicBoolean();
            threads.submit(() -> passAnswers(store, client, cutsAnswer));
            InputStream in = new BufferedInputStream(client.getInputStream(), BUFFER_BYTES);
            for (String head = headOf(in); !head.isEmpty(); head = headOf(in)) {
                Fault fault = faultOf(head);
                if (fault == Fault.THROTTLE) {
                    client.getOutputStream().write(SLOW_DOWN.getBytes(ISO_8859_1));
                }
                if (fault == Fault.THROTTLE || fault == Fault.HANG) {
                    in.transferTo(OutputStream.nullOutputStream());
                }
                if (fault != Fault.NONE && fault != Fault.CUT_ANSWER) {
                    break;
                }
                cutsAnswer.set(fault == Fault.CUT_ANSWER);
                pass(head, in, store.getOutputStream());
            }
            return client;
        }
    }

    private Fault faultOf(String head) throws InterruptedException {
        String[] words = head.split(" ", 3);
        Call call = new Call(words[0], words[1]);
        if (!call.isProbe()) {
            watcher.accept(call);
        }
        Thread.sleep(delay.toMillis());
        return faults.apply(call);
    }

    /** Empty at the end of the connection. */
    private static String headOf(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf(END_OF_HEAD, head.length() - END_OF_HEAD.length()) < 0) {
            int next = in.read();
            if (next < 0) {
                return "";
            }
            head.append((char) next);
        }
        return head.toString();
    }

    private static void pass(String head, InputStream body, OutputStream store) throws IOException {
        store.write(head.getBytes(ISO_8859_1));
        Matcher length = LENGTH.matcher(head);
        byte[] buffer = new byte[BUFFER_BYTES];
        for (long left = length.find() ? Long.parseLong(length.group(1)) : 0; left > 0; ) {
            int count = body.read(buffer, 0, (int) Math.min(left, buffer.length));
            if (count < 0) {
                throw new EOFException();
            }
            store.write(buffer, 0, count);
            left -= count;
        }
    }

    private static Socket passAnswers(Socket store, Socket client, AtomicBoolean cutsAnswer) throws IOException {
        try (client) {
            byte[] buffer = new byte[BUFFER_BYTES];
            for (int count; (count = store.getInputStream().read(buffer)) >= 0; ) {
                String start = new String(buffer, 0, cutsAnswer.get() ? count : 0, ISO_8859_1);
                if (!start.isEmpty() && !start.startsWith("HTTP/1.1 100")) {
                    int body = start.indexOf(END_OF_HEAD) + END_OF_HEAD.length();
                    client.getOutputStream().write(buffer, 0, body < count ? (body + count) / 2 : 0);
                    break;
                }
                client.getOutputStream().write(buffer, 0, count);
            }
            return client;
        }
    }

    @Override
    public void close() throws IOException {
        port.close();
        threads.shutdownNow();
    }
}

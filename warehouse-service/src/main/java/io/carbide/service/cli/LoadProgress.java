package io.carbide.service.cli;

import java.time.Duration;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.DoubleSupplier;

/** A progress bar on the terminal's last line: first the upload, then the server's work. It draws nothing in a script. */
final class LoadProgress implements AutoCloseable {
    private static final int WIDTH = 30;
    private static final long PERIOD_MILLIS = 250;
    private static final String CLEAR_LINE = "\r\u001b[K";

    private final Terminal terminal;
    private final OptionalLong total;
    private final DoubleSupplier server;
    private final long startNanos = System.nanoTime();
    private final Timer timer = new Timer("progress", true);

    private volatile long sent;
    private volatile boolean uploaded;
    private boolean closed;

    /** @param server asks how much of its work the server has done, from 0 to 1 */
    LoadProgress(Terminal terminal, OptionalLong total, DoubleSupplier server) {
        this.terminal = terminal;
        this.total = total;
        this.server = server;
        if (terminal.interactive()) {
            timer.schedule(
                    new TimerTask() {
                        @Override
                        public void run() {
                            draw(line());
                        }
                    },
                    0,
                    PERIOD_MILLIS);
        }
    }

    void sent(long bytes) {
        sent = bytes;
    }

    void uploaded() {
        uploaded = true;
    }

    private String line() {
        String time = " " + Duration.ofNanos(System.nanoTime() - startNanos).toSeconds() + " s";
        if (uploaded) {
            return "Loading " + bar(server.getAsDouble()) + time;
        }
        String size = String.format(Locale.ROOT, "%.1f MB", sent / 1e6);
        return "Sending " + (total.isPresent() ? bar((double) sent / Math.max(1, total.getAsLong())) + " " : "") + size
                + time;
    }

    private static String bar(double fraction) {
        int filled = (int) (WIDTH * Math.min(1, fraction));
        return String.format(
                Locale.ROOT,
                "[%s%s] %3.0f%%",
                "#".repeat(filled),
                "-".repeat(WIDTH - filled),
                100 * Math.min(1, fraction));
    }

    private synchronized void draw(String line) {
        if (!closed && terminal.interactive()) {
            terminal.err().print(CLEAR_LINE + line);
            terminal.err().flush();
        }
    }

    @Override
    public synchronized void close() {
        timer.cancel();
        draw("");
        closed = true;
    }
}

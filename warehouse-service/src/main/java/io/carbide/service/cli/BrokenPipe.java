package io.carbide.service.cli;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;

/** The failure to write to a program that has stopped reading, as {@code head} does. */
final class BrokenPipe {
    /** What a shell reports for a program that SIGPIPE has ended. The JVM ignores that signal. */
    static final int EXIT_STATUS = 141;

    private BrokenPipe() {}

    /** Only its message tells it from a full disk, and that is in the system's language. So a pipe is broken to learn it. */
    static boolean is(IOException failure) {
        try {
            Pipe pipe = Pipe.open();
            try (Pipe.SinkChannel sink = pipe.sink()) {
                pipe.source().close();
                sink.write(ByteBuffer.allocate(1));
            }
            return false;
        } catch (IOException broken) {
            return Objects.equals(broken.getMessage(), failure.getMessage());
        }
    }
}

package io.carbide.service.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.ExitCode;

/**
 * Ends the process when a lack of memory has killed one of its threads. Statements catch that error themselves, so the
 * thread was one that all of them need, such as Spark's scheduler. A stop in good order could wait for it for ever, and
 * a write is whole or absent without one.
 */
final class FatalErrorHandler implements Thread.UncaughtExceptionHandler {
    private static final Logger LOG = LoggerFactory.getLogger(FatalErrorHandler.class);
    private static final String MESSAGE =
            "The server ran out of memory and cannot go on. Start it again, with more heap in CARBIDE_JAVA_OPTS=-Xmx";

    /** These are made ready now: in a full heap even the first use of a class fails. */
    private final byte[] line = ("Error: " + MESSAGE + System.lineSeparator()).getBytes(UTF_8);

    private final PrintStream terminal = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    private final Class<OutOfMemoryError> fatal = OutOfMemoryError.class;
    private final Runtime jvm = Runtime.getRuntime();

    @Override
    public synchronized void uncaughtException(Thread thread, Throwable failure) {
        if (fatal.isInstance(failure)) {
            // Nothing is logged, which in a full heap can take minutes.
            terminal.write(line, 0, line.length);
            jvm.halt(ExitCode.SOFTWARE);
        }
        LOG.error("The thread {} has died", thread.getName(), failure);
    }
}

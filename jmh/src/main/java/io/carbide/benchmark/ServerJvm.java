package io.carbide.benchmark;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A server in a JVM of its own. */
final class ServerJvm implements AutoCloseable {
    private static final Pattern READY = Pattern.compile("serving at (http://\\S+)");
    private static final Duration START_LIMIT = Duration.ofMinutes(5);
    private static final Duration ARCHIVE_DELAY = Duration.ofSeconds(35);

    private final Path folder;
    private final String heap;
    private final boolean isLaunched;
    private final Process process;
    private final URI url;

    /** Runs the program in the folder, and waits until it prints its address. */
    ServerJvm(Program program, Path folder, String heap) {
        this(program, folder, heap, console -> READY.matcher(console)
                .results()
                .findAny()
                .map(ready -> URI.create(ready.group(1))));
    }

    /** @param address gives the server's address once what it has printed shows that it is ready */
    ServerJvm(Program program, Path folder, String heap, Function<String, Optional<URI>> address) {
        this.folder = folder;
        this.heap = heap;
        this.isLaunched = program.isLauncher();
        Progress.say("Starting " + folder.getFileName() + " with a heap of " + heap);
        try {
            Path console = Files.createDirectories(folder).resolve("console.log");
            process = (program.isLauncher() ? launcher(program) : new ProcessBuilder(command(program)))
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(console.toFile())
                    .start();
            Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
            url = awaitAddress(console, address);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ProcessBuilder launcher(Program program) {
        Stream<String> options = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> !option.startsWith("-Dcarbide.root="));
        ProcessBuilder launcher = new ProcessBuilder(program.arguments());
        launcher.environment().put("JAVA_HOME", System.getProperty("java.home"));
        launcher.environment().put("CARBIDE_JAVA_OPTS", String.join(" ", options.toList()) + " -Xmx" + heap);
        return launcher;
    }

    /** Waits until a server that has been at work has had time to archive its classes, and no process is doing that. */
    void awaitClassArchive() {
        Instant quietSince = Instant.now();
        while (isLaunched && Instant.now().isBefore(quietSince.plus(ARCHIVE_DELAY))) {
            Uninterruptibles.sleepUninterruptibly(200, TimeUnit.MILLISECONDS);
            if (process.children().findAny().isPresent()) {
                quietSince = Instant.now();
            }
        }
    }

    private List<String> command(Program program) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(program.options());
        command.addAll(List.of("-Xmx" + heap, "-cp", program.classPath()));
        command.addAll(program.arguments());
        return command;
    }

    private URI awaitAddress(Path console, Function<String, Optional<URI>> address) throws IOException {
        Instant deadline = Instant.now().plus(START_LIMIT);
        while (process.isAlive() && Instant.now().isBefore(deadline)) {
            Optional<URI> ready = address.apply(Files.readString(console));
            if (ready.isPresent()) {
                return ready.get();
            }
            Uninterruptibles.sleepUninterruptibly(20, TimeUnit.MILLISECONDS);
        }
        process.destroyForcibly();
        throw new IllegalStateException("The server did not start; see " + console);
    }

    Path folder() {
        return folder;
    }

    URI url() {
        return url;
    }

    Optional<Long> peakMegabytes() {
        return peakMegabytes(process.toHandle());
    }

    static Optional<Long> peakMegabytes(ProcessHandle process) {
        try (Stream<String> status = Files.lines(Path.of("/proc", String.valueOf(process.pid()), "status"))) {
            return status.filter(line -> line.startsWith("VmHWM:"))
                    .map(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
                    .findAny();
        } catch (IOException notLinux) {
            return Optional.empty();
        }
    }

    /** The heap that is in use after a full collection, and whether the server has taken its reserve, which is part of that. */
    record LiveHeap(long megabytes, boolean hasReserve) {}

    LiveHeap liveHeap() {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        try (BufferedReader histogram = new ProcessBuilder(jcmd, String.valueOf(process.pid()), "GC.class_histogram")
                .start()
                .inputReader()) {
            List<String> lines = histogram.lines().toList();
            String total = lines.stream()
                    .filter(line -> line.startsWith("Total"))
                    .findAny()
                    .orElseThrow();
            return new LiveHeap(
                    Long.parseLong(total.split("\\s+")[2]) >> 20,
                    lines.stream().anyMatch(line -> line.endsWith(".HeapReserve")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean runsWith(String wantedHeap) {
        return process.isAlive() && heap.equals(wantedHeap);
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}

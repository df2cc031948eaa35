package io.carbide.service.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the JVM's archive of parsed and verified classes, from which the next server starts. The launcher has the JVM list the
 * classes that it loads, and another process archives them, so that the server neither pauses nor takes longer to stop. The JVM
 * itself refuses an archive that is damaged, or made for another JDK or other jars.
 */
final class ClassArchive implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ClassArchive.class);
    private static final Duration INTERVAL = Duration.ofSeconds(10);

    /** Fewer missing classes than this cost a start too little to be worth a new archive. */
    private static final int MANY = 1000;

    /** A server whose list grows by more in an interval is still busy with something new. */
    private static final int FEW_BYTES = 10_000;

    /** For the second process, and for what the server itself takes beside its heap. */
    private static final long BYTES_BESIDE_HEAP = 1536 * FileUtils.ONE_MB;

    /** An archive fits only a JVM that agrees with it on these. The first follows from the size of the heap. */
    private static final List<String> LAYOUT_FLAGS = List.of("UseCompressedOops", "UseCompressedClassPointers");

    private static final String ARCHIVE = "classes.jsa";
    private static final String ARCHIVED = "classes.txt";
    private static final String LOADED = "loaded.txt";

    private final Path work;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("carbide-class-archive")
            .build());

    private boolean fitsThisJvm;
    private long sizeBefore;
    private long sizeWhenCompared;

    /** @param work this process's own folder, beside the archive */
    private ClassArchive(Path work) {
        this.work = work;
        // With an archive that it has refused, the JVM shares no classes at all.
        this.fitsThisJvm = Files.exists(work.resolveSibling(ARCHIVE))
                && System.getProperty("java.vm.info", "").contains("sharing");
    }

    /** Empty unless the launcher has found a place for the archive. */
    static Optional<ClassArchive> keep() {
        return Optional.ofNullable(System.getProperty("carbide.class-archive.work"))
                .map(work -> new ClassArchive(Path.of(work)).start());
    }

    private ClassArchive start() {
        // In a container this is its limit, beyond which the system would kill the server.
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        if (!fitsBeside(Runtime.getRuntime().maxMemory(), memory)) {
            LOG.info("The heap leaves too little memory to archive the server's classes");
            return this;
        }
        timer.scheduleWithFixedDelay(this::check, INTERVAL.toSeconds(), INTERVAL.toSeconds(), TimeUnit.SECONDS);
        return this;
    }

    static boolean fitsBeside(long heap, long memory) {
        return memory - heap >= BYTES_BESIDE_HEAP;
    }

    private void check() {
        try {
            long size = Files.size(work.resolve(LOADED));
            boolean hasSettled = size - sizeBefore < FEW_BYTES;
            sizeBefore = size;
            if (hasSettled && size - sizeWhenCompared >= FEW_BYTES) {
                sizeWhenCompared = size;
                update();
            }
        } catch (IOException e) {
            LOG.warn("Cannot archive the server's classes, so its next start may be slower", e);
            timer.shutdown();
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void update() throws IOException, InterruptedException {
        Path list = work.resolveSibling(ARCHIVED);
        Set<String> archived = fitsThisJvm && Files.exists(list) ? entriesOf(list) : Set.of();
        Set<String> wanted = Sets.union(archived, entriesOf(work.resolve(LOADED)));
        if (wanted.size() - archived.size() >= MANY) {
            Files.write(work.resolve(ARCHIVED), wanted, ISO_8859_1);
            dump();
            publish(ARCHIVE);
            publish(ARCHIVED);
            fitsThisJvm = true;
            LOG.info("Archived the server's classes in {}", work.resolveSibling(ARCHIVE));
        }
    }

    /** Without a last line that the JVM is still writing. */
    private static Set<String> entriesOf(Path list) throws IOException {
        String text = Files.readString(list, ISO_8859_1);
        return text.substring(0, text.lastIndexOf('\n') + 1)
                .lines()
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private void dump() throws IOException, InterruptedException {
        Path output = work.resolve("dump.out");
        ProcessBuilder builder =
                new ProcessBuilder(dumpCommand()).redirectErrorStream(true).redirectOutput(output.toFile());
        // These may start an agent, or give the server's own heap.
        builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        builder.environment().put("CLASSPATH", leadingJars());
        Process process = builder.start();
        try {
            if (process.waitFor() != 0) {
                Files.deleteIfExists(work.resolve(ARCHIVE));
                throw new IOException("The JVM ended with " + process.exitValue() + ": "
                        + StringUtils.right(Files.readString(output, ISO_8859_1), 500));
            }
        } finally {
            process.destroyForcibly();
        }
    }

    private List<String> dumpCommand() {
        List<String> command = new ArrayList<>(List.of(
                "nice",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xshare:dump",
                "-Xmx512m",
                "-XX:SharedClassListFile=" + work.resolve(ARCHIVED),
                "-XX:SharedArchiveFile=" + work.resolve(ARCHIVE)));
        HotSpotDiagnosticMXBean jvm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String flag : LAYOUT_FLAGS) {
            command.add("-XX:" + (Boolean.parseBoolean(jvm.getVMOption(flag).getValue()) ? "+" : "-") + flag);
        }
        return command;
    }

    /** An archive's class path has no folders, and the server's may go on after it. */
    private static String leadingJars() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .takeWhile(entry -> Files.isRegularFile(Path.of(entry)))
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** A server that runs from the old file keeps it. */
    private void publish(String name) throws IOException {
        try (FileChannel file = FileChannel.open(work.resolve(name), StandardOpenOption.READ)) {
            file.force(true);
        }
        Files.move(work.resolve(name), work.resolveSibling(name), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void close() {
        timer.shutdownNow();
        Uninterruptibles.awaitTerminationUninterruptibly(timer, Duration.ofSeconds(1));
        FileUtils.deleteQuietly(work.toFile());
    }
}

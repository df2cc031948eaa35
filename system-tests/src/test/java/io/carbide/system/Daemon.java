package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;

/** A process that a test has started, with its output in a file. It ends with the test's JVM at the latest. */
final class Daemon implements AutoCloseable {
    static final String LOOPBACK = "127.0.0.1";
    static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Process process;
    private final Path output;

    Daemon(Path output, List<String> command, Map<String, String> environment) throws IOException {
        this.output = output;
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(Files.createDirectories(output.getParent()).toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().put("SPARK_LOCAL_IP", LOOPBACK);
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().putAll(environment);
        process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** A small JVM with the options that Hadoop and Spark need on Java 17. */
    static Daemon java(Path output, String classPath, Map<String, String> environment, String... arguments)
            throws IOException {
        List<String> command = new ArrayList<>(List.of(
                jdkTool("java"),
                "@" + Distribution.home().resolve("bin/jvm.options"),
                "-Xmx768m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + output.getParent()));
        command.addAll(List.of(arguments));
        Map<String, String> variables = new HashMap<>(environment);
        variables.put("CLASSPATH", classPath);
        return new Daemon(output, command, variables);
    }

    static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    Daemon awaitPort(int port) {
        awaitUntil(() -> {
            new Socket(LOOPBACK, port).close();
            return true;
        });
        return this;
    }

    Daemon awaitOutput(String text) {
        awaitUntil(() -> output().contains(text));
        return this;
    }

    void awaitUntil(Callable<Boolean> condition) {
        awaitUntil(Duration.ofMillis(100), condition);
    }

    /** For a moment that soon passes. */
    void awaitClosely(Callable<Boolean> condition) {
        awaitUntil(Duration.ofMillis(5), condition);
    }

    private void awaitUntil(Duration interval, Callable<Boolean> condition) {
        await().atMost(PATIENCE)
                .pollInterval(interval)
                .ignoreExceptions()
                .failFast(
                        () -> assertThat(process.isAlive()).as(this::lastOutput).isTrue())
                .until(condition);
    }

    int exitStatus() {
        return process.onExit()
                .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join()
                .exitValue();
    }

    /** Waits for a command that must succeed, and gives its output. */
    String succeed() {
        assertThat(exitStatus()).as(this::lastOutput).isZero();
        return output();
    }

    String output() {
        try {
            return Files.readString(output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String lastOutput() {
        return output + " ends with: " + StringUtils.right(output(), 1500);
    }

    long pid() {
        return process.pid();
    }

    void signal(String name) throws IOException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid())
                        .start()
                        .onExit()
                        .join()
                        .exitValue())
                .isZero();
    }

    /** SIGTERM, and waits for the end. */
    void stop() {
        process.destroy();
        exitStatus();
    }

    /** SIGKILL, also for the processes that it has started. */
    @Override
    public void close() {
        // The id of a process that ended long ago may be another's by now, and the wait below goes by the id.
        if (!process.isAlive()) {
            return;
        }
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }
}

package io.carbide.service.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.runaway.Computation;
import io.carbide.engine.runaway.Watchdog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Fills the small heaps of other JVMs. {@code SoakTest} does it to a whole server. */
@Timeout(120)
@Tag("slow")
class FullHeapTest {
    private record Ending(int status, List<String> lines) {}

    private static Ending run(Class<?> main) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx800m",
                        "-XX:+UseG1GC",
                        "--add-opens=java.base/java.lang=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        main.getName())
                .redirectErrorStream(true)
                .start();
        try {
            List<String> lines = process.inputReader(UTF_8).lines().toList();
            return new Ending(process.waitFor(), lines);
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    void theErrorGoesToWhoeverKeepsMemoryAndNotToWhoeverUsesMost() throws Exception {
        assertThat(run(HoarderAmongWasters.class).lines())
                .endsWith("hoarder: OutOfMemoryError", "waster: done", "waster: done", "waster: done");
    }

    @Test
    void theDeathOfAnotherThreadEndsTheProcessWithoutWaitingForAnything() throws Exception {
        Ending ending = run(Leak.class);

        assertThat(ending.status()).isOne();
        assertThat(ending.lines()).last().asString().startsWith("Error: The server ran out of memory and cannot go on");
    }

    static final class HoarderAmongWasters {
        private static volatile Object latest;

        public static void main(String[] arguments) {
            Watchdog.start();
            AtomicBoolean isOver = new AtomicBoolean();
            List<CompletableFuture<String>> wasters = IntStream.range(0, 3)
                    .mapToObj(any -> compute("waster", () -> {
                        while (!isOver.get()) {
                            latest = new byte[10_000];
                        }
                    }))
                    .toList();
            String hoarder = compute("hoarder", () -> {
                        List<byte[]> hoard = new ArrayList<>();
                        for (int i = 0; !isOver.get(); i++) {
                            latest = new byte[10_000];
                            if (i % 4 == 0) {
                                hoard.add(new byte[10_000]);
                            }
                        }
                    })
                    .join();
            isOver.set(true);
            System.out.println(hoarder);
            wasters.forEach(waster -> System.out.println(waster.join()));
        }

        private static CompletableFuture<String> compute(String name, Runnable work) {
            return CompletableFuture.supplyAsync(
                    () -> {
                        try (Computation computation = Computation.begin(new Object(), () -> false)) {
                            work.run();
                            return name + ": done";
                        } catch (OutOfMemoryError e) {
                            return name + ": OutOfMemoryError";
                        }
                    },
                    task -> new Thread(task).start());
        }
    }

    static final class Leak {
        private static final List<byte[]> KEPT = new ArrayList<>();

        public static void main(String[] arguments) {
            Runtime.getRuntime().addShutdownHook(new Thread(new Semaphore(0)::acquireUninterruptibly));
            Thread.setDefaultUncaughtExceptionHandler(new FatalErrorHandler());
            while (true) {
                KEPT.add(new byte[20_000]);
            }
        }
    }
}

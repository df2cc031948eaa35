package io.carbide.benchmark;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A JVM goes on compiling and collecting after its last answer, which would take CPU from whoever is timed next. */
final class Quiet {
    private static final Duration WINDOW = Duration.ofMillis(50);
    /** One tick of the system's count. */
    private static final Duration IDLE_USE = Duration.ofMillis(10);

    private static final Duration LIMIT = Duration.ofSeconds(5);
    /** For a process that a server has started, as Carbide does to archive its classes. */
    private static final Duration HELPER_LIMIT = Duration.ofMinutes(1);

    private Quiet() {}

    /** Returns once the processes that this one has started use next to no CPU, or at the limit. */
    static void await() {
        List<ProcessHandle> servers = ProcessHandle.current().descendants().toList();
        boolean hasHelper = servers.size() > ProcessHandle.current().children().count();
        Instant deadline = Instant.now().plus(hasHelper ? HELPER_LIMIT : LIMIT);
        boolean busy = !servers.isEmpty();
        while (busy && Instant.now().isBefore(deadline)) {
            Duration before = usedBy(servers);
            Uninterruptibles.sleepUninterruptibly(WINDOW);
            busy = usedBy(servers).minus(before).compareTo(IDLE_USE) > 0;
        }
    }

    private static Duration usedBy(List<ProcessHandle> processes) {
        return processes.stream()
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }
}

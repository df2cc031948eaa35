package io.carbide.governance.lineage;

import io.carbide.governance.catalog.DataName;
import io.carbide.governance.lineage.OpenLineageEvent.Type;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One statement from its start to its end. Each job that it makes known gets one START and one closing event, under one
 * name, though a statement learns what it writes only as it goes and may be tried on several engines.
 */
public final class OpenRun {
    /** @param target null for a query */
    record Job(Operation operation, @Nullable DataName target) {}

    private final OpenLineageEvent events;
    private final boolean sendsQueries;
    private final Consumer<Supplier<String>> send;
    private final long startedAt = System.currentTimeMillis();
    private final List<Job> announced = new ArrayList<>(0);
    private LineageNotes notes = new LineageNotes();
    private boolean hasEnded;

    /** @param send is given the events in order, and writes them on another thread */
    OpenRun(OpenLineageEvent events, boolean sendsQueries, Consumer<Supplier<String>> send) {
        this.events = events;
        this.sendsQueries = sendsQueries;
        this.send = send;
    }

    /** Each attempt has notes of its own. */
    public synchronized void follow(LineageNotes ofAttempt) {
        notes = ofAttempt;
    }

    long startedAt() {
        return startedAt;
    }

    /** Sends START for the jobs that have had none. */
    synchronized void announce() {
        List<Job> jobs = hasEnded || !(sendsQueries || notes.writes()) ? List.of() : notes.jobs();
        while (announced.size() < jobs.size()) {
            int position = announced.size();
            Job job = jobs.get(position);
            announced.add(job);
            send.accept(() -> events.of(Type.START, startedAt, job, position).toString());
        }
    }

    synchronized void complete(long at) {
        announce();
        LineageNotes last = notes;
        end((job, position) -> {
            Optional<StatementLineage> done = last.isEmpty()
                    ? Optional.empty()
                    : last.build().stream().skip(position).findFirst();
            return events.complete(at, job, position, done).toString();
        });
    }

    synchronized void fail(ErrorCode cause) {
        long at = System.currentTimeMillis();
        end((job, position) -> events.failed(at, job, position, cause).toString());
    }

    private void end(BiFunction<Job, Integer, String> event) {
        for (int i = 0; i < announced.size() && !hasEnded; i++) {
            int position = i;
            Job job = announced.get(position);
            send.accept(() -> event.apply(job, position));
        }
        hasEnded = true;
    }
}

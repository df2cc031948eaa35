package io.carbide.objects;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Holds requests until none has come for a while. Those that are then let through did not depend on each other. */
final class Rounds {
    private final Duration quiet;
    private final List<List<Call>> done = new ArrayList<>();
    private final List<Call> held = new ArrayList<>();
    private long lastArrival;

    Rounds(Duration quiet) {
        this.quiet = quiet;
    }

    void await(Call call) {
        int round = arrive(call);
        while (!isOver(round)) {
            LockSupport.parkNanos(quiet.toNanos() / 20);
        }
    }

    private synchronized int arrive(Call call) {
        held.add(call);
        lastArrival = System.nanoTime();
        return done.size();
    }

    private synchronized boolean isOver(int round) {
        if (round == done.size() && System.nanoTime() - lastArrival > quiet.toNanos()) {
            done.add(List.copyOf(held));
            held.clear();
        }
        return round < done.size();
    }

    synchronized List<List<Call>> all() {
        return List.copyOf(done);
    }
}

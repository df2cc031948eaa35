package io.carbide.benchmark;

import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** Tells on standard error what the run is busy with. */
final class Progress {
    private Progress() {}

    static void say(String message) {
        System.err.println(LocalTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.SECONDS) + " " + message);
    }

    static void step(String name, Runnable work) {
        say(name);
        say(name + " took " + Math.round(Stopwatch.once(work).millis() / 1000) + " s");
    }
}

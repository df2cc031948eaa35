package io.carbide.state.storage;

import java.util.ServiceLoader;

/** The statement or task for which a thread waits on storage. A {@link Location} has no room for it, so the engine provides it as a service. */
public interface Caller {
    Caller PROVIDED = ServiceLoader.load(Caller.class, Caller.class.getClassLoader())
            .findFirst()
            .orElse(() -> {});

    /** Throws if this thread's work has been stopped. */
    void checkStopped();
}

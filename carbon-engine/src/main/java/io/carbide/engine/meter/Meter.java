package io.carbide.engine.meter;

import java.io.Serializable;

/** Where a task tells of work that it has done. Each call may be a message to the driver, so tell of much at once. */
@FunctionalInterface
public interface Meter extends Serializable {
    Meter NONE = amount -> {};

    void add(long amount);
}

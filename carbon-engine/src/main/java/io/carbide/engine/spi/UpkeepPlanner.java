package io.carbide.engine.spi;

import java.util.List;

/** Tells of a module's background work. */
@FunctionalInterface
public interface UpkeepPlanner {
    /** The work on each table. It is asked for every second, and what is due runs at low priority. */
    List<Upkeep> backgroundWork();
}

package io.carbide.store.scan;

/** A node of a plan that reads one of Carbide's tables. */
public interface ReadsTable {
    ScanSource source();
}

package io.carbide.store.table;

import java.io.Serializable;

/** Something that every write keeps about one column, in a small file beside each data file. */
public record Index(String name, Kind kind, int column) implements Serializable {
    public enum Kind {
        /** Which values the file holds: a learned mapping. */
        VALUES,
        /** Which rows hold each value: a second key for lookups. */
        ROWS,
        /** Which pages hold each word. */
        TEXT
    }
}

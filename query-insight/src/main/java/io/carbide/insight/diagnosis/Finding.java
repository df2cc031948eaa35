package io.carbide.insight.diagnosis;

import java.util.Locale;

/**
 * Something that made a statement slower than it had to be. It holds names and figures, and never a value.
 *
 * @param remedy what to do about it
 */
public record Finding(Kind kind, String message, String remedy) {
    /** The names are public, in lower case. */
    public enum Kind {
        SKEW,
        SLOW_TASK,
        SPILL,
        SMALL_FILES,
        IDLE_RESOURCES;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}

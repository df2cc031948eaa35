package io.carbide.store.rollup;

/** Is told of a rollup's work as it goes, and stops it by throwing. */
public interface Effort {
    Effort UNWATCHED = new Effort() {};

    /** These rows have been passed by column, which takes a few nanoseconds each. */
    default void read(long rows) {}

    /** Catalyst has evaluated an expression so many times. */
    default void evaluate(int times) {}
}

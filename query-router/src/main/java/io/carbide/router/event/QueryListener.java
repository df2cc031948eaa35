package io.carbide.router.event;

/** Follows the statements of all clients, as history does. Carbide's own upkeep is not shown to it. */
public interface QueryListener extends AutoCloseable {
    /** The property of a Spark job that holds its statement's id. */
    String JOB_PROPERTY = "spark.carbide.query";

    /** Called for each statement, lookups too, so it must be cheap. */
    QueryObserver observe(String id);

    /** Called after the last statement, while the state database is still open. */
    @Override
    void close();
}

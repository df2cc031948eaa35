package io.carbide.router.event;

import io.carbide.engine.sql.StatementText;
import io.carbide.router.session.OpenStatement;
import io.carbide.store.scan.ScanSource;
import java.util.List;

/** Is told of one statement's course. */
public interface QueryObserver {
    QueryObserver NONE = new QueryObserver() {};

    /**
     * One pass through the pipeline. A statement that has had to queue makes more than one.
     *
     * @param engines those that have been given the statement, in order
     * @param scans those of its answer, or else those that it had begun on Spark
     */
    record Attempt(StatementText text, List<String> engines, List<ScanSource> scans, OpenStatement statement) {}

    /** Comes before each piece of work that may start Spark jobs. */
    default void beforeSpark() {}

    /** Comes while the attempt's plans and snapshots are still at hand. */
    default void attempted(Attempt attempt) {}

    /** Comes once, when the statement has failed or its last row has been taken. It must not block or fail. */
    default void ended(Outcome outcome) {}
}

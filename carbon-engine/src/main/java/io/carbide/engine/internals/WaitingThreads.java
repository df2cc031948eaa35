package io.carbide.engine.internals;

import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.execution.SubqueryExec$;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec$;
import scala.concurrent.ExecutionContext;
import scala.concurrent.impl.ExecutionContextImpl;

/**
 * Each subquery and broadcast holds a thread while it waits for those within it. All statements share Spark's 16 threads
 * for subqueries, so one that nests 17 would stop every subquery for good. Spark's settings allow no more than 128.
 */
public final class WaitingThreads {
    private static final int MAX_THREADS = 4096;

    private WaitingThreads() {}

    public static void widenPools() {
        widen(SubqueryExec$.MODULE$.executionContext());
        widen(BroadcastExchangeExec$.MODULE$.executionContext());
    }

    private static void widen(ExecutionContext pool) {
        ThreadPoolExecutor threads = (ThreadPoolExecutor) ((ExecutionContextImpl) pool).executor();
        threads.setMaximumPoolSize(MAX_THREADS);
        threads.setCorePoolSize(MAX_THREADS);
        // Below its core size a pool starts a thread for each task, so idle ones must not linger.
        threads.setKeepAliveTime(1, TimeUnit.SECONDS);
    }
}

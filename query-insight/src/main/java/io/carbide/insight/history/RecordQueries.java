package io.carbide.insight.history;

import io.carbide.insight.diagnosis.SparkTrace;
import io.carbide.insight.diagnosis.TaskListener;
import io.carbide.insight.diagnosis.TaskLog;
import io.carbide.insight.diagnosis.Trace;
import io.carbide.router.event.HistoryConfig;
import io.carbide.router.event.Outcome;
import io.carbide.router.event.QueryListener;
import io.carbide.router.event.QueryObserver;
import io.carbide.router.masking.MaskedStatement;
import io.carbide.router.result.Answer;
import java.util.Set;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes each statement into history, with a trace of what Spark did for it. */
public final class RecordQueries implements QueryListener {
    private static final Logger LOG = LoggerFactory.getLogger(RecordQueries.class);

    private final History history;
    private final HistoryConfig config;
    private final TaskListener tasks;

    public RecordQueries(History history, HistoryConfig config, SparkContext spark) {
        this.history = history;
        this.config = config;
        this.tasks = new TaskListener(spark);
        spark.addSparkListener(tasks);
    }

    @Override
    public QueryObserver observe(String id) {
        return new Recording(id);
    }

    @Override
    public void close() {
        history.close();
    }

    private final class Recording implements QueryObserver {
        private final String id;
        private @Nullable TaskLog log;
        private volatile Trace trace = Trace.NONE;

        Recording(String id) {
            this.id = id;
        }

        @Override
        public void beforeSpark() {
            if (log == null) {
                log = tasks.newLog(id);
            }
        }

        @Override
        public void attempted(Attempt attempt) {
            trace = traceOf(attempt);
        }

        private Trace traceOf(Attempt attempt) {
            if (attempt.engines().contains(Answer.DIRECT)) {
                // A write was let onto Spark, and the files that it read may be gone.
                return log == null
                        ? Trace.ofReport(
                                attempt.scans(),
                                attempt.statement().context().scanned().count())
                        : Trace.ofScans(attempt.scans());
            }
            if (log == null || attempt.engines().isEmpty() || attempt.engines().contains(Answer.CACHE)) {
                return Trace.ofScans(attempt.scans());
            }
            try {
                Set<String> words = MaskedStatement.of(attempt.text()).words();
                return new SparkTrace(log, attempt.scans(), words, config, attempt.statement());
            } catch (Exception | VirtualMachineError e) {
                // Spark throws checked exceptions that it does not declare, and plans a failed statement again when
                // asked.
                LOG.debug("Cannot describe a statement's plan", e);
                return Trace.ofScans(attempt.scans());
            }
        }

        @Override
        public void ended(Outcome outcome) {
            history.record(outcome, trace);
        }
    }
}

package io.carbide.engine;

import io.carbide.engine.statement.CurrentStatement;
import io.carbide.state.storage.Caller;
import org.apache.spark.TaskContext;

/** Spark's task on this thread, or else the statement. */
public final class CurrentCaller implements Caller {
    @Override
    public void checkStopped() {
        TaskContext task = TaskContext.get();
        if (task != null) {
            task.killTaskIfInterrupted();
        } else {
            // Unlike a plain check, a wait has the statement's time limit watched.
            CurrentStatement.control().forNextStep().await("the storage", () -> {});
        }
    }
}

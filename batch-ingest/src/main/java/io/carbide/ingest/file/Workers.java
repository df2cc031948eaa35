package io.carbide.ingest.file;

import java.io.Serializable;
import java.util.List;
import java.util.function.Function;

/** Runs independent pieces of work, perhaps in parallel and on other machines. */
public interface Workers {
    Workers THIS_THREAD = new Workers() {
        @Override
        public <T, R> List<R> map(List<T> items, Work<T, R> work) {
            return items.stream().map(work).toList();
        }
    };

    /** A function that can be sent to an executor. */
    interface Work<T, R> extends Function<T, R>, Serializable {}

    /** The results, in the order of the items. */
    <T, R> List<R> map(List<T> items, Work<T, R> work);
}

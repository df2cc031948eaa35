package io.carbide.router.admission;

import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.TableName;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** For each table, of any format, the statements that change it in order of arrival. Only the first asks for a slot. */
final class WriterQueues {
    /** One statement's position in a table's queue. */
    record Position(TableName table, CountDownLatch atHead) {
        boolean isAtHead() {
            return atHead.getCount() == 0;
        }
    }

    private final long longest;
    private final Map<TableName, Deque<Position>> queues = new HashMap<>();

    /** Each waiter holds a thread, so a queue is no longer than the slots and their queue together. */
    WriterQueues(AdmissionConfig limits) {
        this.longest = (long) limits.maxRunning() + limits.maxQueued();
    }

    synchronized Position enqueue(TableName table) {
        Deque<Position> queue = queues.computeIfAbsent(table, key -> new ArrayDeque<>());
        // One more, for the table's upkeep.
        if (queue.size() > longest) {
            throw ErrorCode.TOO_MANY_REQUESTS.error(
                    "Too many statements: %d are waiting to change %s. Try again later", longest, table);
        }
        Position position = new Position(table, new CountDownLatch(queue.isEmpty() ? 0 : 1));
        queue.add(position);
        return position;
    }

    synchronized void remove(Position position) {
        queues.computeIfPresent(position.table(), (table, queue) -> {
            queue.remove(position);
            if (queue.isEmpty()) {
                return null;
            }
            queue.element().atHead().countDown();
            return queue;
        });
    }
}

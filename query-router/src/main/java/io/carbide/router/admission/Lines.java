package io.carbide.router.admission;

import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.TableName;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** For each table, of any format, the statements that change it in order of arrival. Only the first asks for a place. */
final class Lines {
    /** One statement's position in a table's line. */
    record Turn(TableName table, CountDownLatch come) {
        boolean hasCome() {
            return come.getCount() == 0;
        }
    }

    private final long longest;
    private final Map<TableName, Deque<Turn>> lines = new HashMap<>();

    /** Each waiter holds a thread, so a line is no longer than the places and their queue together. */
    Lines(AdmissionConfig limits) {
        this.longest = (long) limits.maxRunning() + limits.maxQueued();
    }

    synchronized Turn join(TableName table) {
        Deque<Turn> line = lines.computeIfAbsent(table, key -> new ArrayDeque<>());
        // One more, for the table's upkeep.
        if (line.size() > longest) {
            throw ErrorCode.TOO_MANY_REQUESTS.error(
                    "Too many statements: %d are waiting to change %s. Try again later", longest, table);
        }
        Turn turn = new Turn(table, new CountDownLatch(line.isEmpty() ? 0 : 1));
        line.add(turn);
        return turn;
    }

    synchronized void leave(Turn turn) {
        lines.computeIfPresent(turn.table(), (table, line) -> {
            line.remove(turn);
            if (line.isEmpty()) {
                return null;
            }
            line.element().come().countDown();
            return line;
        });
    }
}

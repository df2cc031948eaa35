package io.carbide.state.database;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * The latest change to each {@link Subject}, in PostgreSQL. A transaction keeps the counter's row locked from taking a number until
 * it ends, so changes become visible in the order of their numbers.
 */
public final class ChangeLog {
    static final String TABLE = "last_change";

    /** SQL for a number that is below this transaction's own, and not below that of any change that has been committed. */
    public static final String COUNT = "(SELECT number FROM change_count)";

    /** @param id empty for a subject of which there is only one */
    public record Entry(Subject subject, String id, long number, String detail) {}

    private ChangeLog() {}

    /** Comes last in a transaction, since others wait from here on. */
    static long add(Handle transaction, Subject subject, String id, String detail) {
        return transaction
                .select(
                        """
                        WITH counted AS (UPDATE change_count SET number = number + 1 RETURNING number)
                        INSERT INTO last_change SELECT ?, ?, number, ? FROM counted
                        ON CONFLICT (subject, subject_id) DO UPDATE SET number = excluded.number, detail = excluded.detail
                        RETURNING number""",
                        subject.name(),
                        id,
                        detail)
                .mapTo(Long.class)
                .one();
    }

    /** In the order in which they are to be applied. */
    static List<Entry> after(Handle handle, long number) {
        return select(handle, "number > ?", number).stream()
                .sorted(Comparator.comparing(Entry::subject).thenComparing(Entry::number))
                .toList();
    }

    public static Optional<Entry> latest(Handle handle, Subject subject, String id) {
        return select(handle, "subject = ? AND subject_id = ?", subject.name(), id).stream()
                .findAny();
    }

    private static List<Entry> select(Handle handle, String condition, Object... values) {
        return handle.select("SELECT subject, subject_id, number, detail FROM last_change WHERE " + condition, values)
                .map((row, context) -> new Entry(
                        Subject.valueOf(row.getString(1)), row.getString(2), row.getLong(3), row.getString(4)))
                .list();
    }

    /** Every read-only server has let go of the table. */
    public static void forgetTable(Handle transaction, String id) {
        transaction.execute("DELETE FROM last_change WHERE subject = ? AND subject_id = ?", Subject.TABLE.name(), id);
        transaction.execute("DELETE FROM reader_hold WHERE table_id = ?", id);
    }
}

package io.carbide.governance.lineage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.carbide.state.Json;
import io.carbide.state.database.StateDatabase;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jdbi.v3.core.Handle;

/** Running totals of one kind, held in memory and saved where they have changed. Past a limit, the stalest go. */
final class Totals<T> {
    private static final int MAX_TOTALS = 100_000;

    private final StateDatabase state;
    private final String kind;
    private final Class<T> type;
    private final Function<T, Object> keyOf;
    private final ToLongFunction<T> lastAt;
    private final Map<Object, T> totals = new HashMap<>();
    private final Set<Object> changed = new HashSet<>();

    Totals(StateDatabase state, String kind, Class<T> type, Function<T, Object> keyOf, ToLongFunction<T> lastAt) {
        this.kind = kind;
        this.keyOf = keyOf;
        this.lastAt = lastAt;
        this.state = state;
        this.type = type;
        readAll();
    }

    private void readAll() {
        List<T> stored = state.read(handle -> select(handle, "", kind));
        totals.clear();
        stored.forEach(total -> totals.put(keyOf.apply(total), total));
    }

    private List<T> select(Handle handle, String condition, Object... values) {
        return handle.select("SELECT content FROM lineage_total WHERE total_kind = ?" + condition, values)
                .map((row, context) -> Json.read(row.getString(1), type))
                .list();
    }

    /** With what other servers have added. */
    List<T> all() {
        if (!state.isEmbedded() && changed.isEmpty()) {
            readAll();
        }
        return List.copyOf(totals.values());
    }

    /** Like {@link #add}, for a total to which other servers add too. The same transaction must save it. */
    void addToStored(Handle transaction, T more, BinaryOperator<T> plus) {
        Object key = keyOf.apply(more);
        if (!state.isEmbedded() && !changed.contains(key)) {
            select(transaction, " AND total_id = ?", kind, idOf(key)).forEach(stored -> totals.put(key, stored));
        }
        add(more, plus);
    }

    private static String idOf(Object key) {
        return Hashing.sha256().hashString(Json.write(key), UTF_8).toString();
    }

    void add(T more, BinaryOperator<T> plus) {
        Object key = keyOf.apply(more);
        totals.merge(key, more, plus);
        changed.add(key);
    }

    /** Of those that match, keeps only so many of the latest. */
    void trim(Predicate<T> which, int kept) {
        totals.values().stream()
                .filter(which)
                .sorted(Comparator.comparingLong(lastAt).reversed())
                .skip(kept)
                .map(keyOf)
                .toList()
                .forEach(key -> {
                    totals.remove(key);
                    changed.add(key);
                });
    }

    void save(Handle handle) {
        if (totals.size() > MAX_TOTALS) {
            trim(any -> true, MAX_TOTALS * 9 / 10);
        }
        for (Object key : changed) {
            String id = idOf(key);
            handle.execute("DELETE FROM lineage_total WHERE total_kind = ? AND total_id = ?", kind, id);
            Optional.ofNullable(totals.get(key))
                    .ifPresent(total ->
                            handle.execute("INSERT INTO lineage_total VALUES (?, ?, ?)", kind, id, Json.write(total)));
        }
        changed.clear();
    }
}

package io.carbide.hive.migrate;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A session on one of the two engines that are compared. Both methods throw unchecked exceptions that name the cause. */
public interface Side extends AutoCloseable {
    void execute(String sql);

    /** @param rows takes each row, in the form that {@link Cells} gives its values */
    void query(String sql, Consumer<List<@Nullable Object>> rows);

    @Override
    void close();
}

package io.carbide.engine.spi;

import io.carbide.engine.statement.Viewer;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A read-only table of the {@code system} database, whose rows are made when a statement names it. It is for
 * administrators, unless it says which rows other users see.
 *
 * @param name the name after {@code system.}, in lower case
 */
public record SystemTable(String name, Function<Viewer, Result> contents, boolean isForEveryUser) {
    public SystemTable(String name, Supplier<Result> contents) {
        this(name, viewer -> contents.get(), false);
    }

    public static SystemTable forEveryUser(String name, Function<Viewer, Result> contents) {
        return new SystemTable(name, contents, true);
    }

    /** Users see the rows that have their name in this column. */
    public SystemTable showingOwnRows(String userColumn) {
        return showing((viewer, row) -> viewer.seesWorkOf(row.apply(userColumn)));
    }

    /** Users see the rows about tables that they may read in full. */
    public SystemTable showingReadableTables(String databaseColumn, String tableColumn) {
        return showing((viewer, row) -> viewer.readsTable(row.apply(databaseColumn), row.apply(tableColumn)));
    }

    private SystemTable showing(BiPredicate<Viewer, Function<String, String>> isShown) {
        return forEveryUser(name, viewer -> {
            Result all = contents.apply(viewer);
            return all.filter(row -> viewer.isAdministrator()
                    || isShown.test(
                            viewer,
                            column -> Objects.toString(
                                    row.getUTF8String(all.schema().fieldIndex(column)), "")));
        });
    }
}

package io.carbide.engine.spi;

import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.Viewer;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A read-only table of the {@code system} database, whose rows are made when a statement names it. It is for
 * administrators, unless it says which rows other users see.
 *
 * @param name the name after {@code system.}, in lower case
 */
public record SystemTable(String name, BiFunction<Viewer, StatementContext, Result> contents, boolean isForEveryUser) {
    public SystemTable(String name, Supplier<Result> contents) {
        this(name, (viewer, context) -> contents.get(), false);
    }

    public static SystemTable forEveryUser(String name, Function<Viewer, Result> contents) {
        return new SystemTable(name, (viewer, context) -> contents.apply(viewer), true);
    }

    /** For rows that quote a table's values. The statement must note that table, so that a PURGE finds its result. */
    public static SystemTable quotingTables(String name, BiFunction<Viewer, StatementContext, Result> contents) {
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
        return new SystemTable(
                name,
                (viewer, context) -> {
                    Result all = contents.apply(viewer, context);
                    return all.filter(row -> viewer.isAdministrator()
                            || isShown.test(
                                    viewer,
                                    column -> Objects.toString(
                                            row.getUTF8String(all.schema().fieldIndex(column)), "")));
                },
                true);
    }
}

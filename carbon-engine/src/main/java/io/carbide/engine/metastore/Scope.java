package io.carbide.engine.metastore;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a call to the metastore reads or changes.
 *
 * @param names of tables, views or functions in the database; absent for the database with all in it
 */
public record Scope(String database, Optional<Set<String>> names) {
    /** For a list of the databases' names, which is right before and after any change. */
    public static final Scope NONE = of("");

    /** With no name, only the database's own entry and the lists of its names. */
    public static Scope of(String database, String... names) {
        return of(database, List.of(names));
    }

    public static Scope of(String database, Collection<String> names) {
        return new Scope(
                lower(database), Optional.of(names.stream().map(Scope::lower).collect(Collectors.toSet())));
    }

    static Scope whole(String database) {
        return new Scope(lower(database), Optional.empty());
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    boolean overlaps(Scope other) {
        return database.equals(other.database)
                && (names.isEmpty() || other.names.isEmpty() || !Collections.disjoint(names.get(), other.names.get()));
    }
}

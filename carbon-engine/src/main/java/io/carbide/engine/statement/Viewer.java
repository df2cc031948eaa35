package io.carbide.engine.statement;

/** What one user may see, for listings. Take a new one for each request, so that revocations hold. */
public interface Viewer {
    Identity identity();

    /** Whether the user may know the name: that takes some privilege on the database or on something in it. */
    boolean seesDatabase(String database);

    boolean seesTable(String database, String table);

    boolean seesColumn(String database, String table, String column);

    /** Whether the user may read every value, and so also the definition, sizes, bounds and statistics. */
    boolean readsTable(String database, String table);

    /** Whether a row filter is on the table for the user, who then must not learn how many rows were read of it. */
    boolean isFiltered(String database, String table);

    default boolean isAdministrator() {
        return identity().isAdministrator();
    }

    /** Whether the user may see the statements that this user sent. */
    default boolean seesWorkOf(String user) {
        return identity().oversees(new Identity(user, false, ""));
    }
}

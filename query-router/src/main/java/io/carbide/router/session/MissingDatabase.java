package io.carbide.router.session;

/** What becomes of a statement whose session names a database that does not exist. */
public enum MissingDatabase {
    /** It fails, as in Spark and Hive. */
    REFUSED,
    /** Only a name that needs the database fails, as in Presto and Trino. */
    ALLOWED
}

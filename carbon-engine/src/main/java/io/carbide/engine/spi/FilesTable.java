package io.carbide.engine.spi;

import org.apache.spark.sql.connector.catalog.Table;

/** Files that a query reads in place of a table, in an analyzed plan. */
public interface FilesTable extends Table {
    /** As the query wrote it. */
    String path();
}

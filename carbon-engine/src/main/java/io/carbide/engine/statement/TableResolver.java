package io.carbide.engine.statement;

import java.util.Optional;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;

/** Finds the tables that Carbide serves itself, for Spark's analyzer. */
@FunctionalInterface
public interface TableResolver {
    /** Empty if the name is for Spark's own catalog to look up. */
    Optional<Table> find(Identifier name, StatementContext context) throws NoSuchTableException;
}

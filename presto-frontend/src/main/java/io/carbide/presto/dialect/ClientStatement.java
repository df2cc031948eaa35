package io.carbide.presto.dialect;

import java.util.List;
import java.util.Optional;

/** What a client's text asks for: a statement for the pipeline, or one about its session or the catalog. */
public sealed interface ClientStatement
        permits Translation,
                ClientStatement.Prepare,
                ClientStatement.Execute,
                ClientStatement.ExecuteImmediate,
                ClientStatement.Deallocate,
                ClientStatement.DescribeInput,
                ClientStatement.DescribeOutput,
                ClientStatement.Use,
                ClientStatement.SetSession,
                ClientStatement.ResetSession,
                ClientStatement.Authorization,
                ClientStatement.StartTransaction,
                ClientStatement.EndTransaction,
                ClientStatement.KillQuery,
                ClientStatement.Show {
    record Prepare(String name, String sql) implements ClientStatement {}

    record Execute(String name, List<Argument> arguments) implements ClientStatement {}

    record ExecuteImmediate(String sql, List<Argument> arguments) implements ClientStatement {}

    record Deallocate(String name) implements ClientStatement {}

    record DescribeInput(String name) implements ClientStatement {}

    record DescribeOutput(String name) implements ClientStatement {}

    record Use(String schema) implements ClientStatement {}

    record SetSession(String name, String value) implements ClientStatement {}

    record ResetSession(String name) implements ClientStatement {}

    /** @param user empty for RESET SESSION AUTHORIZATION */
    record Authorization(Optional<String> user) implements ClientStatement {}

    record StartTransaction() implements ClientStatement {}

    record EndTransaction(String verb) implements ClientStatement {}

    record KillQuery(String id) implements ClientStatement {}

    /**
     * @param scope the schema or table whose contents are shown, without the catalog
     * @param filter accepts the names that the LIKE clause matches
     */
    record Show(Subject subject, List<String> scope, java.util.function.Predicate<String> filter)
            implements ClientStatement {}

    enum Subject {
        CATALOGS,
        SCHEMAS,
        TABLES,
        COLUMNS,
        FUNCTIONS,
        SESSION
    }
}

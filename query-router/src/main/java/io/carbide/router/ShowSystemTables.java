package io.carbide.router;

import static io.carbide.store.scan.SessionTables.SYSTEM_DATABASE;

import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementHandler;
import io.carbide.engine.spi.SystemTable;
import io.carbide.engine.statement.StatementContext;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.analysis.UnresolvedNamespace;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ShowTables;
import org.apache.spark.sql.catalyst.util.StringUtils;

/** Answers {@code SHOW TABLES IN system}, a database that Spark's catalog does not have. The names are no secret. */
record ShowSystemTables(List<SystemTable> tables) implements StatementHandler {
    @Override
    public Optional<Command> takeOver(LogicalPlan parsed, StatementContext context) {
        return parsed instanceof ShowTables show
                        && show.namespace() instanceof UnresolvedNamespace database
                        && database.multipartIdentifier().mkString(".").equalsIgnoreCase(SYSTEM_DATABASE)
                ? Optional.of(running -> list(Scala.optional(show.pattern()).orElse("*")))
                : Optional.empty();
    }

    private Result list(String pattern) {
        List<String> names = tables.stream().map(SystemTable::name).sorted().toList();
        Result.Builder result = Result.table("database STRING, tableName STRING, isTemporary BOOLEAN");
        Scala.list(StringUtils.filterPattern(Scala.seq(names), pattern))
                .forEach(name -> result.row(SYSTEM_DATABASE, name, false));
        return result.build();
    }
}

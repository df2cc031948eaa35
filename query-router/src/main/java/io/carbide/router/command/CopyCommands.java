package io.carbide.router.command;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.StatementContext;
import io.carbide.governance.guard.StatementGuard;
import io.carbide.router.copy.Copy;
import io.carbide.router.copy.CopyStatement;
import io.carbide.router.copy.OpenCopies;
import io.carbide.router.result.Answer;
import io.carbide.store.scan.TableScan;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.execution.QueryExecution;

/** Makes the command of a {@code COPY}, or of its EXPLAIN, once the sender has been found to hold its folder. */
public record CopyCommands(OpenCopies copies, Runnable checkReading) {
    private static final List<String> EXPLAIN_MODES = List.of("EXTENDED", "FORMATTED", "COST", "CODEGEN");

    public static boolean isAt(Tokens tokens) {
        return tokens.isAt("COPY")
                || tokens.isAt("EXPLAIN", "COPY")
                || tokens.isAt("EXPLAIN", "ANALYZE", "COPY")
                || EXPLAIN_MODES.stream().anyMatch(mode -> tokens.isAt("EXPLAIN", mode, "COPY"));
    }

    public Command parse(Tokens tokens, List<Literal> parameters, StatementGuard guard) {
        if (tokens.isAt("EXPLAIN", "ANALYZE")) {
            throw ExplainAnalyze.takesOnlyQueries();
        }
        if (tokens.accept("EXPLAIN")) {
            ExplainMode mode = ExplainMode.fromString(tokens.isAt("COPY") ? "simple" : tokens.name());
            guard.showPlans();
            Copy copy = allowed(CopyStatement.parse(tokens, parameters), guard);
            return context -> explain(copy, mode, context);
        }
        Copy copy = allowed(CopyStatement.parse(tokens, parameters), guard);
        guard.notes().export(copy.folder().toString());
        return copy;
    }

    private Copy allowed(CopyStatement statement, StatementGuard guard) {
        return new Copy(statement, guard.requireExport(statement.folder()), copies, checkReading);
    }

    private static Result explain(Copy copy, ExplainMode mode, StatementContext context) {
        context.showEstimates();
        QueryExecution execution = copy.prepare(context);
        String target =
                "Copy: to %s as %s\n".formatted(copy.folder(), copy.statement().format());
        return Explain.describe(
                Answer.SPARK, TableScan.sourcesIn(execution), target, () -> execution.explainString(mode), context);
    }
}

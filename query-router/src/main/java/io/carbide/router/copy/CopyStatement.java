package io.carbide.router.copy;

import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import io.carbide.governance.allow.StatementKinds;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * {@code COPY (query) TO 'folder' [FORMAT parquet | csv [VERBATIM] | jsonl] [PARTITIONED BY (column, ...)]}
 *
 * @param query has not been analyzed
 */
public record CopyStatement(LogicalPlan query, String folder, FileFormat format, List<String> partitionedBy) {
    public static CopyStatement parse(Tokens tokens, List<Literal> parameters) {
        tokens.expect("COPY");
        if (!tokens.isAt("(")) {
            throw tokens.unexpected("a query in brackets");
        }
        LogicalPlan query = SparkGrammar.parseEnclosed(tokens, parameters);
        if (!StatementKinds.isQuery(query)) {
            throw ErrorCode.INVALID_STATEMENT.error("COPY takes a query, and no other statement");
        }
        tokens.expect("TO");
        String folder = tokens.string();
        FileFormat format = tokens.accept("FORMAT") ? formatAt(tokens) : FileFormat.PARQUET;
        List<String> partitionedBy =
                tokens.accept("PARTITIONED", "BY") ? tokens.parenthesized(tokens::name) : List.of();
        tokens.expectEnd();
        return new CopyStatement(query, folder, format, partitionedBy);
    }

    private static FileFormat formatAt(Tokens tokens) {
        if (tokens.accept("CSV")) {
            return tokens.accept("VERBATIM") ? FileFormat.VERBATIM_CSV : FileFormat.CSV;
        }
        if (tokens.accept("JSONL")) {
            return FileFormat.JSONL;
        }
        if (tokens.accept("PARQUET")) {
            return FileFormat.PARQUET;
        }
        throw tokens.unexpected("parquet, csv or jsonl");
    }
}

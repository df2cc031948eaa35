package io.carbide.presto.dialect;

import io.carbide.table.merge.MergeStatements;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Translates MERGE. Trino takes its clauses in any order, any relation as its source, and an INSERT that names no columns. */
final class MergeGrammar {
    /** In the order that Spark's grammar wants. */
    private enum Rows {
        MATCHED("MATCHED"),
        ONLY_IN_SOURCE("NOT MATCHED"),
        ONLY_IN_TARGET("NOT MATCHED BY SOURCE");

        private final String words;

        Rows(String words) {
            this.words = words;
        }
    }

    private record Clause(Rows rows, String text) {}

    private final Cursor in;
    private final RelationGrammar relations;
    private final ExpressionGrammar expressions;

    MergeGrammar(Cursor in, QueryGrammar queries) {
        this.in = in;
        this.relations = queries.relations();
        this.expressions = queries.expressions();
    }

    /** What follows MERGE INTO. */
    String merge() {
        String table = relations.table();
        String alias = relations.alias();
        in.expect("USING");
        // With no alias around it, the query's columns keep those of the tables inside.
        String source = "(SELECT * FROM " + relations.joinedRelation() + ")";
        in.expect("ON");
        String condition = expressions.expression();
        List<Clause> clauses = new ArrayList<>();
        do {
            clauses.add(clause());
        } while (in.isAt("WHEN"));
        clauses.sort(Comparator.comparing(Clause::rows));
        return "MERGE INTO " + table + (alias == null ? "" : " AS " + SparkText.name(alias)) + " USING " + source
                + " ON " + condition + clauses.stream().map(Clause::text).collect(Collectors.joining());
    }

    private Clause clause() {
        in.expect("WHEN");
        Rows rows = rows();
        // Spark lets only the last of its kind go without a condition.
        String condition = in.accept("AND") ? expressions.expression() : "TRUE";
        in.expect("THEN");
        return new Clause(
                rows,
                " WHEN " + rows.words + " AND " + condition + " THEN "
                        + (rows == Rows.ONLY_IN_SOURCE ? insert() : change()));
    }

    private Rows rows() {
        boolean isUnmatched = in.accept("NOT");
        in.expect("MATCHED");
        if (!isUnmatched) {
            return Rows.MATCHED;
        }
        return in.accept("BY") && in.expectAny("SOURCE", "TARGET").equals("SOURCE")
                ? Rows.ONLY_IN_TARGET
                : Rows.ONLY_IN_SOURCE;
    }

    private String change() {
        if (in.expectAny("UPDATE", "DELETE").equals("DELETE")) {
            return "DELETE";
        }
        in.expect("SET");
        return "UPDATE SET " + (in.accept("*") ? "*" : SparkText.commas(in.list(expressions::assignment)));
    }

    private String insert() {
        in.expect("INSERT");
        if (in.accept("*")) {
            return "INSERT *";
        }
        String columns = relations.columnList();
        in.expect("VALUES");
        List<String> values = in.parenthesized(() -> in.list(expressions::storedValue));
        String all = " ("
                + SparkText.names(IntStream.range(0, values.size())
                        .mapToObj(MergeStatements::columnAt)
                        .toList()) + ")";
        return "INSERT" + (columns.isEmpty() ? all : columns) + " VALUES (" + SparkText.commas(values) + ")";
    }
}

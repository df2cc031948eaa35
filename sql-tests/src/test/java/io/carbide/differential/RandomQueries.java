package io.carbide.differential;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/**
 * Seeded statements that mean the same to Spark and to DuckDB. Every table and derived table has the INT columns
 * {@code k} and {@code v}.
 */
final class RandomQueries {
    /** How a subquery is used. Spark refuses unions and aggregates that are correlated by {@code <} in IN and EXISTS. */
    private enum Use {
        TEST,
        VALUE
    }

    private final Random random;
    private final List<String> tables;
    private int aliases;

    RandomQueries(Random random, List<String> tables) {
        this.random = random;
        this.tables = tables;
    }

    String query() {
        String a = alias();
        return oneOf(
                () -> "SELECT %s.k, %1$s.v, %s, %s FROM %s %1$s".formatted(a, test(a, 1), scalar(a, 1), source(1)),
                () -> "SELECT %s.k, %1$s.v, %s, %s FROM %s %1$s".formatted(a, test(a, 1), test(a, 0), source(0)),
                () -> "SELECT * FROM %s %s WHERE %s".formatted(source(1), a, condition(a)),
                () -> "SELECT %s.k, count(*), %s FROM %s %1$s GROUP BY %1$s.k"
                        .formatted(a, "%s.k IN (SELECT v FROM %s %s)".formatted(a, source(0), alias()), source(1)),
                () -> "SELECT * FROM %s %s %s"
                        .formatted(
                                source(1),
                                a,
                                oneOf(", LATERAL (%s) l", "LEFT JOIN LATERAL (%s) l ON true")
                                        .formatted(rows(a, 1, Use.VALUE))),
                () -> "SELECT * FROM %s %s".formatted(join(2), a),
                () -> "SELECT * FROM %s %s".formatted(source(3), a),
                () -> grouping(a));
    }

    /** For the WHERE clause of a query or a write, whose rows have this name. */
    String condition(String outer) {
        return oneOf(
                () -> test(outer, 1),
                () -> "%s %s %s".formatted(test(outer, 0), oneOf("AND", "OR"), test(outer, 0)),
                () -> "%s %s %s".formatted(filter(outer), oneOf("AND", "OR"), test(outer, 1)));
    }

    String scalar(String outer, int depth) {
        String b = alias();
        String from = "FROM %s %s WHERE %s".formatted(source(depth - 1), b, where(outer, b, depth, Use.VALUE));
        return oneOf(
                () -> "(SELECT %s %s)".formatted(aggregate(b), from),
                () -> "(SELECT %s %s HAVING %s)".formatted(aggregate(b), from, having(b)),
                () -> "(SELECT %s FROM %s %s WHERE %3$s.k = %s.k AND %s GROUP BY %3$s.k)"
                        .formatted(aggregate(b), table(), b, outer, filter(b)),
                () -> "(SELECT %s FROM (%s) %s)".formatted(aggregate(b), rows(outer, depth, Use.VALUE), b));
    }

    private String grouping(String a) {
        String keys = oneOf(
                "ROLLUP (k, v)",
                "CUBE (k, v)",
                "GROUPING SETS ((k, v), ())",
                "GROUPING SETS ((k), (v), (), ())",
                "k, v");
        return "SELECT k, v, %s, %s FROM %s %s WHERE %s GROUP BY %s%s"
                .formatted(
                        aggregate(a), aggregate(a), source(1), a, filter(a), keys, oneOf("", " HAVING " + having(a)));
    }

    /** A subquery's truth value, in one of the expressions that tell NULL from false or do not. */
    private String test(String outer, int depth) {
        String test = oneOf(
                () -> "%s %s (SELECT %s FROM (%s) %s)"
                        .formatted(
                                value(outer),
                                oneOf("IN", "NOT IN"),
                                oneOf("k", "v"),
                                rows(outer, depth, Use.TEST),
                                alias()),
                () -> {
                    String b = alias();
                    return "%s %s (SELECT %s FROM %s %s WHERE %s)"
                            .formatted(
                                    value(outer),
                                    oneOf("IN", "NOT IN"),
                                    oneOf(value(b), aggregate(b)),
                                    source(depth),
                                    b,
                                    oneOf(filter(b), where(outer, b, depth, Use.TEST)));
                },
                () -> "%s (%s)".formatted(oneOf("EXISTS", "NOT EXISTS"), rows(outer, depth, Use.TEST)),
                () -> "%s IN (SELECT k FROM %s %s WHERE %3$s.v < %s.v)"
                        .formatted(value(outer), table(), alias(), outer),
                () -> "%s %s %s".formatted(value(outer), comparison(), scalar(outer, depth)));
        return oneOf(
                        "(%s)",
                        "(%s)",
                        "(NOT (%s))",
                        "((%s) IS NULL)",
                        "((%s) = false)",
                        "((%s) IS NOT FALSE)",
                        "((%s) IS TRUE)",
                        "coalesce(%s, true)",
                        "(NOT coalesce(%s, false))",
                        "(%1$s OR NOT (%1$s))",
                        "(CASE WHEN %1$s THEN false WHEN NOT (%1$s) THEN true END)")
                .formatted(test);
    }

    /** A query that is most often correlated. */
    private String rows(String outer, int depth, Use use) {
        String b = alias();
        String from = "FROM %s %s WHERE %s".formatted(source(depth - 1), b, where(outer, b, depth, use));
        Supplier<String> plain =
                () -> "SELECT %s%s AS k, %s AS v %s".formatted(oneOf("", "DISTINCT "), value(b), value(b), from);
        Supplier<String> total = () -> "SELECT %s AS k, %s AS v %s%s"
                .formatted(aggregate(b), aggregate(b), from, oneOf("", " HAVING " + having(b)));
        Supplier<String> grouped = () -> "SELECT %s.v AS k, %s AS v %s GROUP BY %1$s.v%s"
                .formatted(b, aggregate(b), from, oneOf("", " HAVING " + having(b)));
        if (depth <= 0) {
            return oneOf(plain, total, grouped);
        }
        return oneOf(
                plain,
                total,
                grouped,
                () -> "SELECT * FROM (%s) %s WHERE %2$s.k %s %s.v"
                        .formatted(rows(outer, 0, use), b, comparison(), outer),
                () -> "SELECT %s AS k, %s AS v FROM (%s) %s"
                        .formatted(aggregate(b), aggregate(b), rows(outer, 0, use), b),
                () -> "SELECT %s.k, %s.v FROM (%s) %1$s %s JOIN %s %2$s ON %1$s.v = %2$s.k"
                        .formatted(b, alias(), rows(outer, 0, use), oneOf("INNER", "LEFT"), table()),
                use == Use.TEST
                        ? total
                        : () -> "(%s) %s (%s)"
                                .formatted(
                                        rows(outer, 0, use),
                                        oneOf("UNION ALL", "UNION", "EXCEPT", "INTERSECT"),
                                        rows(outer, 0, use)));
    }

    private String where(String outer, String inner, int depth, Use use) {
        String link = oneOf(
                        "%1$s.k = %2$s.k",
                        "%1$s.k = %2$s.k",
                        "%1$s.k = %2$s.v",
                        "%1$s.k = %2$s.k + 1",
                        "%1$s.k = %2$s.k AND %1$s.v = %2$s.v",
                        "%1$s.k = %2$s.k AND %2$s.v > 1",
                        "%1$s.k IS NOT DISTINCT FROM %2$s.k",
                        use == Use.TEST ? "%2$s.v < 2" : "%1$s.v < %2$s.v",
                        "true")
                .formatted(inner, outer);
        return depth > 0 && random.nextInt(5) == 0
                ? link + " AND " + test(inner, 0)
                : oneOf(link, link + " AND " + filter(inner));
    }

    private String source(int depth) {
        if (depth <= 0 || random.nextInt(3) == 0) {
            return table();
        }
        String a = alias();
        String from = source(depth - 1) + " " + a;
        return oneOf(
                () -> "(SELECT %s AS k, %s AS v FROM %s WHERE %s)".formatted(value(a), value(a), from, filter(a)),
                () -> "(SELECT DISTINCT %s AS k, %s AS v FROM %s)".formatted(value(a), value(a), from),
                () -> "(SELECT k, %s AS v FROM %s GROUP BY k)".formatted(aggregate(a), from),
                () -> "(SELECT %s AS k, %s AS v FROM %s WHERE %s)"
                        .formatted(aggregate(a), aggregate(a), from, filter(a)),
                () -> "(SELECT k, v FROM %s ORDER BY k NULLS LAST, v DESC NULLS LAST LIMIT %s OFFSET %s)"
                        .formatted(from, random.nextInt(4), random.nextInt(3)),
                () ->
                        "(SELECT k, r AS v FROM (SELECT k, %s() OVER (PARTITION BY k ORDER BY v NULLS LAST) AS r FROM %s) %s WHERE r <= 2)"
                                .formatted(oneOf("rank", "dense_rank", "row_number"), from, alias()),
                () -> "(WITH %s AS (SELECT * FROM %s) SELECT x.k, y.v FROM %1$s x LEFT JOIN %1$s y ON x.v = y.k)"
                        .formatted(alias(), from),
                () -> "(SELECT %s AS k, %s AS v FROM %s %s SELECT %s AS k, %s AS v FROM %s %s WHERE %s)"
                        .formatted(
                                value(a),
                                value(a),
                                from,
                                oneOf("UNION", "UNION ALL", "EXCEPT", "EXCEPT ALL", "INTERSECT", "INTERSECT ALL"),
                                value(a),
                                value(a),
                                table(),
                                a,
                                filter(a)),
                () -> join(depth));
    }

    private String join(int depth) {
        String a = alias();
        String b = alias();
        String on = oneOf(a + ".k = " + b + ".k", a + ".k = " + b + ".v", a + ".v < " + b + ".k", filter(a));
        return "(SELECT %s AS k, %s AS v FROM %s %s %s JOIN %s %s ON %s%s WHERE %s)"
                .formatted(
                        value(a),
                        value(b),
                        source(depth - 1),
                        a,
                        oneOf("LEFT", "RIGHT", "FULL", "INNER"),
                        source(depth - 1),
                        b,
                        on,
                        oneOf("", " AND " + filter(oneOf(a, b))),
                        oneOf("true", filter(oneOf(a, b))));
    }

    private String aggregate(String rows) {
        return oneOf(
                        "count(*)",
                        "count(*)",
                        "count(%s)",
                        "count(DISTINCT %s)",
                        "count(*) FILTER (WHERE %s > 1)",
                        "sum(%s)",
                        "sum(DISTINCT %s)",
                        "max(%s)",
                        "min(%s) + 1",
                        "coalesce(max(%s), 2)",
                        "CASE WHEN count(*) = 0 THEN 1 END",
                        "nullif(count(%s), 1)")
                .formatted(oneOf(rows + ".k", rows + ".v", "coalesce(" + rows + ".v, 1)", "1"));
    }

    private String having(String rows) {
        return oneOf(
                "%s %s %s".formatted(aggregate(rows), comparison(), random.nextInt(3)), aggregate(rows) + " IS NULL");
    }

    private String filter(String rows) {
        return oneOf(
                        "%s.v > 1",
                        "%s.k = 1",
                        "%s.k IS NULL",
                        "%s.v IS NOT NULL",
                        "coalesce(%s.v, 0) < 2",
                        "(%1$s.k <> 2 OR %1$s.v IS NULL)",
                        "%s.k NOT IN (0, 3)",
                        "%s.v * 2 = 7",
                        "1 = 0",
                        "1 = 1")
                .formatted(rows);
    }

    private String value(String rows) {
        return oneOf(
                        "%s.k",
                        "%s.k", "%s.v", "%s.v", "%s.k + 1", "coalesce(%s.v, 0)", oneOf("0", "1", "CAST(NULL AS INT)"))
                .formatted(rows);
    }

    private String comparison() {
        return oneOf("=", "<>", "<", ">=");
    }

    private String table() {
        return tables.get(random.nextInt(tables.size()));
    }

    private String alias() {
        return "t" + aliases++;
    }

    private String oneOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @SafeVarargs
    private String oneOf(Supplier<String>... choices) {
        return choices[random.nextInt(choices.length)].get();
    }
}

package io.carbide.sample;

import java.util.List;
import java.util.Optional;

/** The SQL of {@code carbide demo}: the tables it fills and the queries it shows. */
public record DemoScript(SampleData data) {
    /**
     * How to make one table.
     *
     * @param mapping the statement that relates another column to the partition column, if there is one
     * @param summary the statement that gives it a materialized view, if there is one
     * @param rows a query whose columns are the table's
     */
    public record Table(String name, String create, Optional<String> mapping, Optional<String> summary, String rows) {}

    private static final String SUMMARY =
            """
            CREATE MATERIALIZED VIEW cdr_monthly AS
            SELECT trunc(call_day, 'month') AS month, region, count(*) AS calls, sum(charge) AS revenue
            FROM cdr GROUP BY 1, 2""";

    /** One stop of the tour. */
    public record Query(String title, String sql) {}

    public List<Table> tables() {
        SampleSelects rows = new SampleSelects(data);
        return List.of(
                new Table(
                        "cdr",
                        SampleTables.callsByMonth("cdr"),
                        Optional.of(SampleTables.dayMapping("cdr")),
                        Optional.of(SUMMARY),
                        rows.calls()),
                new Table(
                        "subscribers",
                        SampleTables.SUBSCRIBERS,
                        Optional.empty(),
                        Optional.empty(),
                        rows.subscribers()),
                new Table("cells", SampleTables.CELLS, Optional.empty(), Optional.empty(), rows.cells()));
    }

    public static List<Query> tour() {
        return List.of(
                new Query(
                        "A lookup: one subscriber's calls, found by the sort column",
                        """
                        SELECT start_time, peer, call_type, duration, charge
                        FROM cdr WHERE msisdn = '8613000000001' ORDER BY start_time"""),
                new Query(
                        "A pruned report: the filter is on start_time, and the mapping finds its partition",
                        """
                        SELECT call_type, count(*) AS calls, sum(charge) AS revenue
                        FROM cdr WHERE to_date(start_time) = DATE '2025-03-14'
                        GROUP BY call_type ORDER BY call_type"""),
                new Query(
                        "A report on the whole year, which the summary cdr_monthly answers though the query does not name it",
                        """
                        SELECT quarter(call_day) AS quarter, count(*) AS calls, sum(charge) AS revenue
                        FROM cdr WHERE region = 'capital'
                        GROUP BY 1 ORDER BY 1"""),
                new Query(
                        "A join: the last quarter's revenue by plan",
                        """
                        SELECT s.plan, count(*) AS calls, sum(c.charge) AS revenue
                        FROM cdr c JOIN subscribers s ON c.msisdn = s.msisdn
                        WHERE c.call_day BETWEEN DATE '2025-10-01' AND DATE '2025-12-31'
                        GROUP BY s.plan ORDER BY revenue DESC"""));
    }
}

package io.carbide.sample;

import java.util.List;

/**
 * The rows of {@link SampleData} as Spark SQL queries over {@code range}. An engine makes them where it needs them, in
 * parallel, with no file to write and parse.
 */
public record SampleSelects(SampleData data) {
    private static final String FIRST_DAY = "DATE '" + SampleData.FIRST_DAY + "'";

    public String calls() {
        return calls(0, data.calls());
    }

    /** The calls numbered from {@code first} up to, but not including, {@code end}. */
    public String calls(long first, long end) {
        String choices = select(
                "range(" + first + ", " + end + ")",
                "id",
                draw(Draw.CELL, data.cells()) + " AS cell",
                draw(Draw.CALL_TYPE, SampleData.CALL_TYPES.size()) + " AS type",
                "(id * " + SampleData.SECONDS + " + " + draw(Draw.SECOND, SampleData.SECONDS) + ") DIV " + data.calls()
                        + " AS elapsed",
                "1 + " + draw(Draw.DURATION, SampleData.LONGEST_CALL) + " AS seconds");
        return select(
                "(" + choices + ")",
                "id + 1 AS call_id",
                msisdn(draw(Draw.CALLER, data.subscribers())) + " AS msisdn",
                msisdn(draw(Draw.PEER, data.subscribers())) + " AS peer",
                cellId("cell"),
                region("cell"),
                pick(SampleData.CALL_TYPES, "type") + " AS call_type",
                "timestamp_seconds(unix_seconds(CAST(" + FIRST_DAY + " AS TIMESTAMP)) + elapsed) AS start_time",
                "CAST(seconds AS INT) AS duration",
                "CAST(CAST(seconds * (type + 1) DIV 4 AS INT) * 0.01 AS DECIMAL(10,2)) AS charge",
                "date_add(" + FIRST_DAY + ", CAST(elapsed DIV 86400 AS INT)) AS call_day");
    }

    public String subscribers() {
        return select(
                "range(" + data.subscribers() + ")",
                msisdn("id") + " AS msisdn",
                pick(SampleData.PLANS, draw(Draw.PLAN, SampleData.PLANS.size())) + " AS plan",
                "date_sub(" + FIRST_DAY + ", CAST(" + draw(Draw.JOINED, SampleData.LONGEST_MEMBERSHIP)
                        + " AS INT)) AS joined");
    }

    public String cells() {
        return select("range(" + data.cells() + ")", cellId("id"), "concat('Mast ', id + 1) AS site", region("id"));
    }

    private String draw(Draw draw, long bound) {
        return draw.belowInSql(bound, data.seed(), "id");
    }

    private String region(String cell) {
        int count = SampleData.REGIONS.size();
        String rotation = Draw.REGION.belowInSql(count, data.seed(), cell + " DIV " + count);
        return pick(SampleData.REGIONS, "(" + cell + " + " + rotation + ") % " + count) + " AS region";
    }

    private static String cellId(String cell) {
        return "CAST(" + SampleData.FIRST_CELL_ID + " + " + cell + " AS INT) AS cell_id";
    }

    private static String msisdn(String subscriber) {
        return "CAST(" + SampleData.FIRST_MSISDN + " + " + subscriber + " AS STRING)";
    }

    private static String pick(List<String> words, String index) {
        return "array('" + String.join("', '", words) + "')[CAST(" + index + " AS INT)]";
    }

    private static String select(String source, String... columns) {
        return "SELECT " + String.join(", ", columns) + " FROM " + source;
    }
}

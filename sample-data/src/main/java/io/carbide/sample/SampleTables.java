package io.carbide.sample;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Carbide's DDL for the sample records. */
public final class SampleTables {
    public static final String CALL_COLUMNS =
            """
            call_id BIGINT, msisdn STRING, peer STRING, cell_id INT, region STRING, call_type STRING,
              start_time TIMESTAMP, duration INT, charge DECIMAL(10,2), call_day DATE""";
    public static final String SUBSCRIBER_COLUMNS = "msisdn STRING, plan STRING, joined DATE";
    public static final String CELL_COLUMNS = "cell_id INT, site STRING, region STRING";

    public static final String SUBSCRIBERS = "CREATE TABLE subscribers (" + SUBSCRIBER_COLUMNS
            + ")\nSTORED AS carbondata TBLPROPERTIES ('SORT_COLUMNS'='msisdn')";
    public static final String CELLS = "CREATE TABLE cells (" + CELL_COLUMNS + ") STORED AS carbondata";

    private SampleTables() {}

    /** A table of calls with a partition for each month, sorted by caller. */
    public static String callsByMonth(String table) {
        String bounds = IntStream.rangeClosed(1, 12)
                .mapToObj(month -> SampleData.FIRST_DAY.plusMonths(month).toString())
                .collect(Collectors.joining(", "));
        return calls(table, "call_day", "'PARTITION_TYPE'='RANGE',\n  'RANGE_INFO'='" + bounds + "'");
    }

    /** A table of calls with a partition for each region, sorted by caller. */
    public static String callsByRegion(String table) {
        String regions = String.join(", ", SampleData.REGIONS);
        return calls(table, "region", "'PARTITION_TYPE'='LIST',\n  'LIST_INFO'='" + regions + "'");
    }

    /** A table of calls with a partition for each day and a subpartition for each region, sorted by caller. */
    public static String callsByDayAndRegion(String table) {
        return calls(
                table,
                "call_day, region",
                "'PARTITION_INTERVAL'='1 day', 'SUBPARTITION_TYPE'='LIST',\n  'SUBPARTITION_LIST_INFO'='"
                        + String.join(", ", SampleData.REGIONS) + "'");
    }

    /** Lets a filter on {@code start_time} prune a table made by {@link #callsByMonth}. */
    public static String dayMapping(String table) {
        return "CREATE MAPPING ON " + table + " (start_time) AS to_date(start_time)";
    }

    private static String calls(String table, String partitionColumn, String scheme) {
        return """
                CREATE TABLE %s (
                  %s)
                PARTITIONED BY (%s) STORED AS carbondata
                TBLPROPERTIES ('SORT_COLUMNS'='msisdn', %s)"""
                .formatted(table, CALL_COLUMNS, partitionColumn, scheme);
    }
}

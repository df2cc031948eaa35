package io.carbide.presto;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import io.carbide.router.Request;
import io.carbide.router.fallback.Fallback;
import io.carbide.router.result.Reply;
import io.carbide.testing.TestWarehouse;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each way of naming a day or a month finds the rows that java.time does, and reads only their partitions. East of
 * Greenwich a text also keeps the last of the eight, where the year 10000 would sort out of order.
 */
class PeriodsTest {
    /** Where the partitions meet, in UTC. Paris changed its clocks on 31 March. */
    private static final List<LocalDate> BOUNDS = Stream.of(
                    "2024-02-29", "2024-03-01", "2024-03-14", "2024-03-15", "2024-03-16", "2024-03-31", "2024-04-01")
            .map(LocalDate::parse)
            .toList();

    /** On both sides of each midnight in UTC, Paris and Tokyo. */
    private static final List<Instant> TIMES = BOUNDS.stream()
            .map(day -> day.atStartOfDay(ZoneOffset.UTC).toInstant())
            .flatMap(midnight -> Stream.of(9, 2, 1, 0).map(hours -> midnight.minusSeconds(hours * 3600)))
            .flatMap(time -> Stream.of(time.minusMillis(1), time))
            .toList();

    @BeforeAll
    static void createTable() {
        TestWarehouse.rows(Request.of(
                        "CREATE TABLE periods (id INT) PARTITIONED BY (ts TIMESTAMP) TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='%s')"
                                .formatted(BOUNDS.stream()
                                        .map(day -> day + " 00:00:00")
                                        .collect(Collectors.joining(", "))))
                .withSettings(Map.of("spark.sql.session.timeZone", "UTC")));
        TestWarehouse.sql(IntStream.range(0, TIMES.size())
                .mapToObj(id -> "(%d, TIMESTAMP '%s')".formatted(id, TIMES.get(id)))
                .collect(Collectors.joining(", ", "INSERT INTO periods VALUES (-1, NULL), ", "")));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '~',
            textBlock =
                    """
            trino  # UTC          # UTC          # 2024-03-15 # 1 # date_format(ts, '%Y-%m-%d') = '2024-03-15'
            presto # UTC          # UTC          # 2024-03-15 # 1 # format_datetime(ts, 'YYYY/MM/dd') IN ('2024/03/15')
            trino  # UTC          # UTC          # 2024-03-15 # 1 # substr(CAST(ts AS varchar), 1, 10) = '2024-03-15'
            presto # UTC          # UTC          # 2024-03-15 # 1 # to_iso8601(ts) LIKE '2024-03-15T%'
            trino  # UTC          # UTC          # 2024-03-15 # 1 # date(ts) = DATE '2024-03-15'
            trino  # UTC          # UTC          # 2024-03-15 # 1 # to_iso8601(date(ts)) = '2024-03-15'
            trino  # UTC          # UTC          # 2024-03-15 # 1 # date_trunc('day', ts) = DATE '2024-03-15'
            trino  # UTC          # UTC          # 2024-03-15 # 1 # CAST(date_format(ts, '%Y%m%d') AS integer) = 20240315
            trino  # UTC          # UTC          # 2024-03-15 # 1 # year(ts) = 2024 AND month(ts) = 3 AND day(ts) = 15
            trino  # UTC          # UTC          # 2024-03-15 # 1 # to_unixtime(ts) >= 1710460800 AND to_unixtime(ts) < 1710547200
            trino  # UTC          # UTC          # 2024-03    # 5 # CAST(ts AS varchar) LIKE '2024-03-%'
            trino  # UTC          # UTC          # 2024-03    # 5 # starts_with(CAST(ts AS varchar), '2024-03')
            trino  # UTC          # UTC          # 2024-03    # 5 # date_format(ts, '%Y-%m-01') = '2024-03-01'
            trino  # UTC          # UTC          # 2024-03    # 5 # date_format(ts, '%Y%m%d') BETWEEN '20240301' AND '20240331'
            trino  # UTC          # UTC          # 2024-03    # 5 # EXTRACT(YEAR FROM ts) = 2024 AND EXTRACT(MONTH FROM ts) = 3
            trino  # UTC          # UTC          # 2024-03    # 5 # (year(ts), month(ts)) = (2024, 3)
            trino  # UTC          # UTC          # 2024-03    # 5 # ts BETWEEN TIMESTAMP '2024-03-01 00:00:00.000000' AND TIMESTAMP '2024-03-31 23:59:59.999999'
            trino  # UTC          # UTC          # 2024-03-15 # 1 # date(ts) = date(TIMESTAMP '2024-03-15 01:02:03.456789')
            trino  # UTC          # UTC          # 2024-03    # 5 # last_day_of_month(ts) = DATE '2024-03-31'
            spark  # UTC          # UTC          # 2024-03    # 5 # year(ts) = 2024 AND month(ts) = 3
            spark  # Asia/Tokyo   # Asia/Tokyo   # 2024-03-15 # 3 # date_format(ts, 'yyyy-MM-dd') = '2024-03-15'
            trino  # Asia/Tokyo   # Asia/Tokyo   # 2024-03-15 # 3 # date_format(ts, '%Y-%m-%d') = '2024-03-15'
            trino  # UTC          # Asia/Tokyo   # 2024-03-15 # 2 # date(ts AT TIME ZONE 'Asia/Tokyo') = DATE '2024-03-15'
            presto # Europe/Paris # Asia/Tokyo   # 2024-03-15 # 3 # date_format(ts AT TIME ZONE 'Asia/Tokyo', '%Y-%m-%d') = '2024-03-15'
            trino  # UTC          # Asia/Tokyo   # 2024-03-15 # 2 # date_trunc('day', ts AT TIME ZONE 'Asia/Tokyo') = TIMESTAMP '2024-03-15 00:00 Asia/Tokyo'
            trino  # UTC          # Asia/Tokyo   # 2024-03-15 # 2 # date(with_timezone(ts, 'UTC') AT TIME ZONE 'Asia/Tokyo') = DATE '2024-03-15'
            trino  # UTC          # Asia/Tokyo   # 2024-03-15 # 2 # date(ts + INTERVAL '9' HOUR) = DATE '2024-03-15'
            trino  # UTC          # Europe/Paris # 2024-03-31 # 2 # date(ts AT TIME ZONE 'Europe/Paris') = DATE '2024-03-31'
            trino  # UTC          # Asia/Tokyo   # 2024-03    # 6 # year(ts AT TIME ZONE 'Asia/Tokyo') = 2024 AND month(ts AT TIME ZONE 'Asia/Tokyo') = 3
            trino  # UTC          # UTC          # 2024-03-15 # 8 # date_format(ts, '%d.%m.%Y') = '15.03.2024'
            trino  # UTC          # UTC          # 2024-03    # 8 # month(ts) = 3
            trino  # UTC          # UTC          # 2024-03    # 8 # (year(ts) = 2023 OR month(ts) = 3) AND id >= 0
            """)
    void findsItsRowsInItsPartitions(
            String dialect, String session, ZoneId zone, String period, int partitions, String condition) {
        List<Integer> expected = IntStream.range(0, TIMES.size())
                .filter(id ->
                        LocalDate.ofInstant(TIMES.get(id), zone).toString().startsWith(period))
                .boxed()
                .toList();
        Request request = Request.of("SELECT id FROM periods WHERE " + condition)
                .withSettings(Map.of("carbide.dialect", dialect, "spark.sql.session.timeZone", session));

        try (Reply reply =
                new ChosenDialect(TestWarehouse.shared()).newQuery(request).run()) {
            assertThat(Streams.stream(reply.rows()).map(row -> (Integer) row.get(0)))
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(expected);
            assertThat(reply.stats().route()).isNotEqualTo(Fallback.CAUTIOUS);
            assertThat(reply.stats().partitionsRead()).isEqualTo(partitions);
        }
    }
}

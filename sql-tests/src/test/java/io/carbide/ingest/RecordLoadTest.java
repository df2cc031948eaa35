package io.carbide.ingest;

import static io.carbide.ingest.TestLoads.feed;
import static io.carbide.ingest.TestLoads.inStatement;
import static io.carbide.ingest.TestLoads.records;
import static io.carbide.ingest.TestLoads.rowsOf;
import static io.carbide.ingest.TestLoads.versionOf;
import static io.carbide.ingest.TestLoads.write;
import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.engine.statement.Privilege;
import io.carbide.state.error.ErrorCode;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordLoadTest {
    private static void assertBad(RecordLoad.Outcome outcome, int first, String... reasons) {
        assertThat(outcome.bad()).hasSize(reasons.length);
        for (int i = 0; i < reasons.length; i++) {
            assertThat(outcome.bad().get(i).index()).isEqualTo(first + i);
            assertThat(outcome.bad().get(i).reason()).contains(reasons[i]);
        }
    }

    @Test
    void aBadObjectHarmsNoOther() {
        sql(
                "CREATE TABLE feed_json (cell_id INT NOT NULL, at TIMESTAMP, kind STRING DEFAULT 'voice')"
                        + " PARTITIONED BY (day DATE) TBLPROPERTIES ('PARTITION_INTERVAL'='1 day', 'MAPPING.at'='to_date(at)')");
        List<byte[]> records = records(
                "\ufeff{\"cell_id\": 1,\n \"at\": \"2025-03-01 10:00:00\"}\n",
                "{\"cellId\": 2, \"at\": \"2025-03-02 10:00:00\", \"day\": \"2025-03-02\", \"kind\": null}",
                "{\"cell_id\": 3, \"at\": \"2025-03-02 10:00:00\", \"day\": \"2025-03-03\"}",
                "{\"cell_id\": 4, \"Cell ID\": 4}",
                "{\"cell_id\": 5, \"mood\": 1}",
                "{\"cell_id\": \"six\"}",
                "{}",
                "{\"cell_id\": 8} {\"cell_id\": 9}",
                "[1]",
                "{\"kind\": " + "[".repeat(100_000),
                " ");
        records.addAll(Arrays.asList(null, new byte[] {'{', (byte) 0xff}, new byte[8_000_001]));
        RecordLoad.Outcome outcome = write(feed("feed_json"), records);
        assertBad(
                outcome,
                2,
                "breaks the mapping",
                "names the column cell_id twice",
                "the field 'mood', which the table lacks",
                "column cell_id: 'six'",
                "NOT NULL",
                "more than one JSON value",
                "not a JSON object",
                "not valid JSON",
                "is empty",
                "has no value",
                "not UTF-8",
                "8,000,001 bytes");
        assertThat(outcome.rows()).isEqualTo(2);
        assertThat(sql("SELECT cell_id, kind, string(day) FROM feed_json").toString())
                .contains("[1, voice, 2025-03-01]", "[2, null, 2025-03-02]");
    }

    @Test
    void aBadRowOfCsvHarmsNoOther() {
        sql("CREATE TABLE feed_csv (id INT, note STRING)");
        RecordLoad.Outcome outcome = write(
                feed("feed_csv", "format=csv", "null=NA"),
                records(
                        "1,\"a,\n\"\"b\"\"\"\r\n",
                        "2,NA",
                        "3, \"NA\"",
                        "4,\"open",
                        "5,\"a\"b",
                        "6,a\n7,b",
                        "8",
                        "id,note",
                        ",",
                        ",".repeat(5000),
                        "9,\ufdd1"));
        assertBad(
                outcome,
                3,
                "never closed",
                "follows a closing quote",
                "more than one row",
                "has 1 field",
                "repeats the header",
                "is empty",
                "more than 4,096 columns",
                "U+FDD1");
        write(feed("feed_csv", "format=tsv", "columns=note,-,id"), records("c,d\tx\t10"));
        assertThat(rowsOf("feed_csv")).containsExactly("10|c,d", "1|a,\n\"b\"", "2|null", "3|NA");
    }

    @Test
    void aComputedValueThatCannotBeStoredMakesItsRecordBad() {
        sql(
                "CREATE TABLE feed_due (sent DATE) PARTITIONED BY (due DATE) TBLPROPERTIES ('MAPPING.sent'='date_add(sent, 1)')");
        assertBad(write(feed("feed_due"), records("{\"sent\": \"9999-12-31\"}", "{}")), 0, "years run from 1 to 9999");
        assertThat(rowsOf("feed_due")).containsExactly("null|null");
    }

    @Test
    void eachLevelIsComputedOrChecked() {
        sql(
                "CREATE TABLE feed_levels (n INT) PARTITIONED BY (tens INT, units INT) TBLPROPERTIES ('PARTITION_INTERVAL'='1',"
                        + " 'SUBPARTITION_INTERVAL'='1', 'MAPPING.n'='n div 10', 'SUBPARTITION_MAPPING.n'='n % 10')");
        List<byte[]> records = records("{\"n\": 12}", "{\"n\": 34, \"tens\": 3}", "{\"n\": 56, \"units\": 7}");
        assertBad(write(feed("feed_levels"), records), 2, "but units is 7");
        assertThat(rowsOf("feed_levels")).containsExactlyInAnyOrder("12|1|2", "34|3|4");
    }

    @Test
    void theCallerAddsToTheCommitOrStopsIt() {
        sql("CREATE TABLE feed_notes (id INT)");
        RecordLoad feed = feed("feed_notes", "add-columns");
        long before = versionOf("feed_notes");
        assertThatThrownBy(() -> inStatement(
                        context -> feed.write(records("{\"id\": 1, \"more\": 2}", "?"), context, (transaction, bad) -> {
                            throw ErrorCode.BAD_ROW.error("%d bad", bad.size());
                        })))
                .hasMessageContaining("1 bad");
        assertThat(versionOf("feed_notes")).isEqualTo(before);
        inStatement(context ->
                feed.write(records("?"), context, (transaction, bad) -> transaction.note("test", "offset", "1")));
        assertThat(versionOf("feed_notes")).isEqualTo(before + 1);
        assertThat(sql("SELECT * FROM feed_notes")).isEmpty();
    }

    @Test
    void onlyGoodRecordsWithValuesAddColumns() {
        sql("CREATE TABLE feed_grows (id INT)");
        long before = versionOf("feed_grows");
        RecordLoad.Outcome outcome = write(
                feed("feed_grows", "add-columns", "types=small INT"),
                records(
                        "{\"id\": 1, \"later\": null}",
                        "{\"id\": 2, \"Rate Plan\": 1.5, \"small\": 1, \"since\": \"2025-03-01\"}",
                        "{\"id\": \"x\", \"junk\": 1}",
                        "{\"id\": 4, \"$\": 1, \"beside\": 1}",
                        "{\"id\": 5, \"carbide_file\": 1}",
                        "{\"id\": 6, \"doubtful\": \"03/04/2025\"}",
                        "{\"id\": 7, \"since\": \"03/04/2025\"}"));
        assertBad(outcome, 2, "column id", "'$' cannot be added", "is reserved", "--date-format", "column since");
        assertThat(outcome.addedColumns()).containsExactly("rate_plan DECIMAL(18,2)", "small INT", "since DATE");
        assertThat(versionOf("feed_grows")).isEqualTo(before + 1);
        assertThat(rowsOf("feed_grows")).containsExactly("1|null|null|null", "2|1.50|1|2025-03-01");
    }

    @Test
    void theLaterOfTwoEqualChangesWins() {
        sql("CREATE TABLE feed_merged (id INT, seq INT, name STRING NOT NULL)");
        RecordLoad feed = feed("feed_merged", "merge-on=id", "latest-by=seq", "delete-when=gone");
        write(
                feed,
                records(
                        "{\"id\": 1, \"seq\": 2, \"name\": \"first\"}",
                        "{\"id\": 1, \"seq\": 2, \"name\": \"second\"}",
                        "{\"id\": 1, \"seq\": 1, \"name\": \"late\"}",
                        "{\"id\": 2, \"seq\": 1, \"name\": \"brief\", \"gone\": false}"));
        RecordLoad.Outcome outcome = write(feed, records("{\"id\": 2, \"seq\": 2, \"gone\": true}", "{\"id\": 1}"));
        assertBad(outcome, 1, "column seq: the value is missing");
        assertThat(outcome.merged()).contains(new MergeCounts(0, 0, 1, 0));
        assertThat(rowsOf("feed_merged")).containsExactly("1|2|second");
        assertThat(feed.privileges()).containsExactly(Privilege.INSERT, Privilege.UPDATE, Privilege.DELETE);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '`',
            textBlock =
                    """
            label=x                                # 'label' does not apply to records
            format=parquet                         # use jsonl, csv or tsv
            delimiter=;                            # 'delimiter' needs the format csv
            format=csv&add-columns                 # needs 'columns'
            format=csv&columns=id,mood             # 'mood', which the table lacks
            format=csv&columns=id                  # lacks the column tags
            merge-on=key                           # --merge-on names 'key'
            merge-on=tags                          # cannot name tags, which is ARRAY<INT>
            merge-on=id&latest-by=ID               # named twice
            merge-on=id&delete-when=id =           # Invalid --delete-when
            merge-on=id&delete-when=rand() > 0.5   # must be deterministic
            format=csv&merge-on=id&delete-when=op = 'D' # --delete-when names op
            """)
    void optionsThatCannotWorkAreRefusedBeforeAnyBatch(String options, String reason) {
        sql("CREATE TABLE IF NOT EXISTS feed_checked (id INT, tags ARRAY<INT>)");
        assertThatThrownBy(() -> inStatement(context -> {
                    feed("feed_checked", options.split("&")).check(context);
                    return true;
                }))
                .hasMessageContaining(reason);
    }
}

package io.carbide.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.state.Json;
import io.carbide.state.error.CarbideException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadOptionsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '`',
            textBlock =
                    """
            lable=x                               # has no option 'lable'
            label=                                # --label is empty
            label=a&label=b                       # --label is given more than once
            max-bad-rows=-1                       # Invalid --max-bad-rows '-1'
            skip-footer=1001                      # at most 1000
            dry-run=maybe                         # true or false
            encoding=klingon                      # Invalid --encoding
            timezone=Mars/Olympus                 # Invalid --timezone
            delimiter="                           # Invalid --delimiter
            timestamp-format=YYYY-MM-DD           # yyyy year, MM month, dd day
            timestamp-format=yyyy-MM-dd hh:mm:ss  # HH hour
            timestamp-format=yyyy-mm-dd           # MM month
            date-format={                         # Invalid --date-format
            latest-by=seq                         # --latest-by needs --merge-on
            delete-when=gone                      # --delete-when needs --merge-on
            merge-on=a,,b                         # --merge-on has an empty name
            merge-on=a&overwrite-where=true       # --merge-on cannot be combined with --overwrite-where
            add-columns&ignore-extra              # --add-columns cannot be combined with --ignore-extra
            types=a INT                           # --types needs --create or --add-columns
            sort-columns=a                        # --sort-columns needs --create
            create&range-info=1                   # --range-info needs --partition-by
            create&partition-by=a&range-info=1&list-info=2 # cannot be combined
            """)
    void refusesByName(String options, String reason) {
        assertThatThrownBy(() -> Reading.options(options.split("&")))
                .isInstanceOf(CarbideException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void onlyALoadThatUsesMergingOrNewColumnsHasThemInItsContent() {
        assertThat(Reading.options("null=NA", "add-columns=false").shaping()).containsOnlyKeys("--null");
        assertThat(Reading.options("merge-on=id", "latest-by=seq", "delete-when=gone", "add-columns")
                        .shaping())
                .containsOnlyKeys("--merge-on", "--latest-by", "--delete-when", "--add-columns");
    }

    @Test
    void aReportThatAnEarlierReleaseStoredIsStillRead() {
        LoadReport report = Json.read(
                """
                {"id": "1", "table": "default.t", "label": null, "repeat": false, "dryRun": false, "files": 1,
                 "bytes": 9, "rows": 2, "badRows": 0, "rowsRemoved": 0, "partitions": 0, "cutTimestamps": 0,
                 "elapsedMs": 5, "ddl": null, "warnings": [], "badRowExamples": [], "rejects": null}""",
                LoadReport.class);
        assertThat(report.rows()).isEqualTo(2);
        assertThat(report.merged()).isNull();
        assertThat(report.addedColumns()).isEmpty();
    }
}

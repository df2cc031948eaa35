package io.carbide.ingest;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.state.error.CarbideException;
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
            sort-columns=a                        # --sort-columns needs --create
            create&range-info=1                   # --range-info needs --partition-by
            create&partition-by=a&range-info=1&list-info=2 # cannot be combined
            """)
    void refusesByName(String options, String reason) {
        assertThatThrownBy(() -> Reading.options(options.split("&")))
                .isInstanceOf(CarbideException.class)
                .hasMessageContaining(reason);
    }
}

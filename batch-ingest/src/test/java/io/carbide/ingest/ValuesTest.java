package io.carbide.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.ingest.value.Remarks;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest extends FileTestBase {
    private static String file(String value) {
        return "v\n\"" + value.replace("\"", "\"\"") + "\"\n";
    }

    private static String[] options(String text) {
        return text == null ? new String[0] : text.split("&");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '`',
            textBlock =
                    """
            INT           # -2147483648               # -2147483648              #
            INT           # +12                       # 12                       #
            INT           # 12.0                      # 12                       #
            INT           # 1e+05                     # 100000                   #
            INT           # 1,234,567                 # 1234567                  #
            INT           # 1'234                     # 1234                     #
            INT           # 1,234                     # 1234                     # decimal-mark=point
            INT           # 1.000                     # 1000                     # decimal-mark=comma
            INT           # NA                        # NULL                     # null=NA
            BIGINT        # -9223372036854775808      # -9223372036854775808     #
            SMALLINT      # 32767                     # 32767                    #
            DECIMAL(4,2)  # -99.99                    # -99.99                   #
            DECIMAL(4,2)  # .5                        # 0.50                     #
            DECIMAL(2,2)  # 0.25                      # 0.25                     #
            DECIMAL(4,2)  # 1.5000                    # 1.50                     #
            DECIMAL(4,2)  # 2.4e-1                    # 0.24                     #
            DECIMAL(9,2)  # 1,234.5                   # 1234.50                  #
            DECIMAL(9,2)  # 1.234,5                   # 1234.50                  # decimal-mark=comma
            DECIMAL(38,4) # 12345678901234567890.1234 # 12345678901234567890.1234 #
            DOUBLE        # 0.1                       # 0.1                      #
            DOUBLE        # 0.10000000000000001       # 0.1                      #
            DOUBLE        # -0.0                      # -0.0                     #
            DOUBLE        # 4.9E-324                  # 4.9E-324                 #
            DOUBLE        # -inf                      # -Infinity                #
            BOOLEAN       # Yes                       # true                     #
            DATE          # 2024-02-29                # 2024-02-29               #
            DATE          # 2025/3/4                  # 2025-03-04               #
            DATE          # 20250304                  # 2025-03-04               #
            DATE          # 04.03.2025                # 2025-03-04               #
            DATE          # 31/01/2025                # 2025-01-31               #
            DATE          # 1/31/2025                 # 2025-01-31               #
            DATE          # 4-Mar-2025                # 2025-03-04               #
            DATE          # March 4, 2025             # 2025-03-04               #
            DATE          # 2025-03-04 00:00:00       # 2025-03-04               #
            DATE          # 3/4/2025                  # 2025-04-03               # date-format=dd/MM/yyyy
            DATE          # 03/04/2025                # 2025-03-04               # timestamp-format=MM/dd/yyyy
            TIMESTAMP     # 2025-03-04                # 2025-03-04 00:00:00      #
            TIMESTAMP     # 2025-03-04T05:06:07.25Z   # 2025-03-04 05:06:07.25   # timezone=Asia/Shanghai
            TIMESTAMP     # 2025-03-04T05:06:07+05:30 # 2025-03-03 23:36:07      #
            TIMESTAMP     # 2025-03-04 05:06:07-08    # 2025-03-04 13:06:07      #
            TIMESTAMP     # 4 Mar 2025 12:30 AM       # 2025-03-04 00:30:00      #
            TIMESTAMP     # 1969-12-31 23:59:59.9999  # 1969-12-31 23:59:59.999  #
            TIMESTAMP     # 20250304080000            # 2025-03-04 00:00:00      # timestamp-format=yyyyMMddHHmmss&timezone=Asia/Shanghai
            TIMESTAMP     # 20250304080000123         # 2025-03-04 08:00:00.123  # timestamp-format=yyyyMMddHHmmssSSS
            TIMESTAMP     # 03/04/2025 17:45          # 2025-04-03 17:45:00      # date-format=dd/MM/yyyy
            TIMESTAMP     # 1741064767250             # 2025-03-04 05:06:07.25   # timestamp-format=epoch-millis&timezone=Asia/Shanghai
            TIMESTAMP     # 2025-10-26 02:30:00       # 2025-10-26 00:30:00      # timezone=Europe/Berlin&repeated-time=earlier
            TIMESTAMP     # 2025-10-26 02:30:00       # 2025-10-26 01:30:00      # timezone=Europe/Berlin&repeated-time=later
            STRING        # \\N                       # \\N                      #
            STRING        # Zoë 口 😀                  # Zoë 口 😀                 #
            BINARY        # aGk=                      # hi                       #
            ARRAY<INT>    # [1, null, "3"]            # [1, null, 3]             #
            MAP<INT,DATE> # {"1": "2025-03-04"}       # {1 -> 2025-03-04}        #
            STRUCT<a:INT,b:ARRAY<STRING>> # {"B": ["x"]} # {null, [x]}           #
            """)
    void readsExactly(String type, String written, String expected, String options) {
        assertThat(read(file(written), "v " + type, options(options)).rows()).containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '`',
            textBlock =
                    """
            INT           # 2147483648               # outside the range of INT         #
            BIGINT        # 9223372036854775808      # outside the range of BIGINT      #
            BIGINT        # 1e9999                   # outside the range of BIGINT      #
            BIGINT        # 8.61301E+12              # as a spreadsheet rounds it       #
            SMALLINT      # -32769                   # outside the range of SMALLINT    #
            INT           # 1.5                      # has a fraction                   #
            INT           # 1,234                    # --decimal-mark                   #
            INT           # 1.000                    # --decimal-mark                   #
            INT           # NA                       # --null                           #
            INT           # -                        # is not a number                  #
            INT           # １２                      # is not a number                  #
            INT           # 1,23,4                   # is not a number                  #
            DECIMAL(4,2)  # 100                      # outside the range of DECIMAL(4,2) #
            DECIMAL(4,2)  # 1.005                    # more decimal places              #
            DECIMAL(9,3)  # 1,234                    # is ambiguous                     #
            DECIMAL(4,2)  # 12,5                     # --decimal-mark comma             #
            DECIMAL(4,2)  # 12.5                     # --decimal-mark point             # decimal-mark=comma
            DECIMAL(4,2)  # NaN                      # is not a number                  #
            DOUBLE        # 9007199254740993         # more digits than DOUBLE holds    #
            DOUBLE        # 1e400                    # outside the range of DOUBLE      #
            DOUBLE        # 1e-400                   # outside the range of DOUBLE      #
            DOUBLE        # 1d                       # is not a number                  #
            BOOLEAN       # maybe                    # neither true nor false           #
            DATE          # 2025-02-29               # impossible date                  #
            DATE          # 31/04/2025               # impossible date                  # date-format=dd/MM/yyyy
            DATE          # 0000-01-01               # outside the years 1 to 9999      #
            DATE          # 03/04/2025               # --date-format dd/MM/yyyy         #
            DATE          # 31-Jan-25                # no four-digit year               #
            DATE          # 45720                    # --date-format                    #
            DATE          # 2025-03-04 05:06:07      # has a time of day                #
            DATE          # 1/31/2025                # impossible date                  # date-format=dd/MM/yyyy
            DATE          # 2025-01-13               # impossible date                  # date-format=yyyy-dd-MM
            TIMESTAMP     # 2025-03-04 24:00:00      # impossible date or time          #
            TIMESTAMP     # 2025-03-04 05:06:07 CST  # --timestamp-format               #
            TIMESTAMP     # 9999-12-31 23:00:00-05   # outside the years 1 to 9999      #
            TIMESTAMP     # 2025030405               # does not match --timestamp-format # timestamp-format=yyyyMMddHHmmss
            TIMESTAMP     # 2025-03-30 02:30:00      # does not exist in Europe/Berlin  # timezone=Europe/Berlin
            TIMESTAMP     # 2025-10-26 02:30:00      # --repeated-time                  # timezone=Europe/Berlin
            BINARY        # not base64               # is not base64                    #
            ARRAY<INT>    # [1.5]                    # holds '1.5', which has a fraction #
            ARRAY<INT>    # [1                       # is not valid JSON                #
            STRUCT<a:INT> # {"b": 1}                 # unknown or repeated member 'b'   #
            """)
    void refusesWhatWouldChange(String type, String written, String reason, String options) {
        refusal(file(written), "v " + type, options(options))
                .hasMessageStartingWith("in.csv, line 2, column v: '" + written + "' ")
                .hasMessageContaining(reason);
    }

    @Test
    void refusesTextThatTheTableCannotHold() {
        refusal("v\n@NU#LL$!", "v STRING").hasMessageContaining("reserves it for NULL");
        refusal("v\n" + "é".repeat(16_001), "v STRING").hasMessageContaining("é...' is longer than 32,000 bytes");
        assertThat(read("v\n" + "é".repeat(16_000), "v STRING").rows()).containsExactly("é".repeat(16_000));
        refusal("a,v\n1,", "a INT, v INT NOT NULL").hasMessageContaining("line 2, column v: the value is missing");
    }

    @Test
    void countsRemarksOfLoadedRowsOnly() {
        String text =
                "t,s,n\n2025-01-01 00:00:00.0001, a,1\n2025-01-01 00:00:00.001000,b,2\n2025-01-01 00:00:00.0001, c,x\n";
        Remarks made = read(text, "t TIMESTAMP, s STRING, n INT", "max-bad-rows=1")
                .tally()
                .remarks();
        assertThat(made.cutTimestamps()).isEqualTo(1);
        assertThat(made.warnings()).hasSize(2).last().asString().contains("spaces around them: 1.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"8.613E+12", "8613000000009.0", "8,613,000,000,009", "8.613.000.000.009"})
    void noticesPhoneNumbersThatASpreadsheetHasReformatted(String written) {
        refusal("msisdn;n\n" + written + ";1", "msisdn STRING, n INT")
                .hasMessageContaining("export the column as text");
        Reading other = read("note;n\n" + written + ";1\n192.168.100.200;2", "note STRING, n INT");
        assertThat(other.rows()).startsWith(written + "|1");
        assertThat(other.tally().remarks().warnings())
                .singleElement()
                .asString()
                .contains("reformatted: 1,", written);
    }

    @Test
    @Tag("random")
    void agreesWithTheJdkOnRandomValues() {
        Random random = new Random(Long.getLong("seed", 6));
        StringBuilder text = new StringBuilder("n,d,f,g,t\n");
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < 3000; i++) {
            long whole = random.nextLong() >> random.nextInt(64);
            BigDecimal amount = BigDecimal.valueOf(whole, random.nextInt(5));
            double any = Double.longBitsToDouble(random.nextLong());
            String brief = BigDecimal.valueOf(whole % 1_000_000_000_000_000L, random.nextInt(15))
                    .toPlainString();
            Instant time = Instant.ofEpochMilli(random.nextLong(-60_000_000_000_000L, 250_000_000_000_000L));
            text.append("%d,%s,%s,%s,%s\n".formatted(whole, amount.toPlainString(), any, brief, time));
            String shown = Expressions.toText(time.toEpochMilli() * 1000, DataTypes.TimestampType, ZoneOffset.UTC);
            expected.add("%d|%s|%s|%s|%s".formatted(whole, amount.setScale(4), any, Double.parseDouble(brief), shown));
        }
        assertThat(read(text.toString(), "n BIGINT, d DECIMAL(23,4), f DOUBLE, g DOUBLE, t TIMESTAMP")
                        .rows())
                .isEqualTo(expected);
    }
}

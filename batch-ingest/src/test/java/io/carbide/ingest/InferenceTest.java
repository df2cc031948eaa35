package io.carbide.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InferenceTest extends FileTestBase {
    private static String column(String name, String values) {
        return "k\t" + name + "\n"
                + Arrays.stream(values.split("~", -1))
                        .map(value -> "x\t" + value + "\n")
                        .collect(Collectors.joining());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '`',
            textBlock =
                    """
            v       # 1~-20~~0                          # BIGINT
            v       # 1~007                             # STRING
            v       # +4917612345~12                    # STRING
            peer    # 8613000000009~8613000000014       # STRING
            phone   # 5551234~5554321                   # STRING
            bytes   # 8613000000009~8613000000014       # BIGINT
            v       # 1~12345678901234567890            # STRING
            v       # 12E3~45E1                         # STRING
            v       # 0.24~12~4.5                       # DECIMAL(18,2)
            v       # 1,234.5~2.4e-1~0.12345            # DECIMAL(18,5)
            v       # 1234567890123456.25               # DECIMAL(38,2)
            v       # 0.30000000000000004~1.5           # DOUBLE
            v       # 1.5~NaN                           # DOUBLE
            v       # 0.12345678901234567890123         # DECIMAL(38,23)
            v       # true~FALSE                        # BOOLEAN
            v       # T~F                               # STRING
            v       # 2025-01-02~31 Jan 2025            # DATE
            v       # 2025-01-02~2025-01-02T03:04:05Z   # TIMESTAMP
            v       # 20250102~20250103                 # BIGINT
            v       # 2025-01-02~7                      # STRING
            v       # 10.1.1.10~10.1.1.11               # STRING
            v       # ~                                 # STRING
            v       # 03/04/2025~unknown                # STRING
            """)
    void choosesATypeThatLosesNothing(String name, String values, String type) {
        assertThat(read(column(name, values), "").types()).isEqualTo("k STRING, " + name + " " + type);
    }

    @Test
    void looksAtEveryRow() {
        assertThat(read(column("v", "1~".repeat(100_000) + "01"), "").types()).endsWith("v STRING");
    }

    @Test
    void refusesToGuess() {
        refusal(column("v", "31/01/2025~03/04/2025"), "")
                .hasMessageContaining("line 3, column v: '03/04/2025' is ambiguous");
        refusal(column("v", "7~1,234"), "").hasMessageContaining("--decimal-mark");
        refusal(column("v", "2025-01-02~2025-02-30"), "").hasMessageContaining("impossible date");
    }

    @Test
    void followsTheOptions() {
        assertThat(read(column("v", "20250102030405"), "", "timestamp-format=yyyyMMddHHmmss")
                        .types())
                .endsWith("v TIMESTAMP");
        assertThat(read(column("v", "0,5~1.234"), "", "decimal-mark=comma").rows())
                .containsExactly("x|0.50", "x|1234.00");
        assertThat(read(column("v", "1,234"), "", "create", "types=V STRING").rows())
                .containsExactly("x|1,234");
        refusal(column("v", "1"), "", "create", "types=w INT").hasMessageContaining("--types names w");
    }

    @Test
    void pointsOutMarksForMissingValues() {
        assertThat(read(column("v", "1~NA"), "").warnings())
                .singleElement()
                .asString()
                .contains("STRING, not BIGINT", "'NA'", "--null");
        assertThat(read(column("v", "1~NA"), "", "null=NA").types()).endsWith("v BIGINT");
    }

    @Test
    void trustsTheTypesOfJson() {
        assertThat(read("{\"a\": \"12\", \"b\": 12, \"c\": 1.5, \"d\": \"2025-01-02\", \"e\": [1], \"f\": true}", "")
                        .types())
                .isEqualTo("a STRING, b BIGINT, c DECIMAL(18,2), d DATE, e STRING, f BOOLEAN");
    }
}

package io.carbide.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonLinesTest extends FileTestBase {
    private static final String TABLE = "id BIGINT, name STRING, price DECIMAL(20,2)";

    @Test
    void readsObjectsByKey() {
        String text =
                """
                \ufeff{"id": 1, "name": " a\\n", "price": 123456789012345678.10}\r

                {"price": "2.5", "name": "", "id": null}
                {"name": {"nested": [1, 2]}}""";
        assertThat(read(text, TABLE).rows())
                .containsExactly("1| a\n|123456789012345678.10", "NULL||2.50", "NULL|{\"nested\": [1, 2]}|NULL");
    }

    @Test
    void warnsOfAKeyThatNoObjectHas() {
        assertThat(read("{\"id\": 1, \"name\": \"a\"}", TABLE).warnings())
                .singleElement()
                .asString()
                .contains("lacks the column price");
    }

    @Test
    void readsNumbersTheSameUnderADecimalComma() {
        assertThat(read("{\"price\": 1.25}\n{\"price\": \"1,25\"}", "price DECIMAL(5,2)", "decimal-mark=comma")
                        .rows())
                .containsExactly("1.25", "1.25");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '`',
            textBlock =
                    """
            {"id": 1.5}          # line 2, column id: '1.5' has a fraction
            {"id": 2             # line 2: '{"id": 2' is not valid JSON
            {"id": 2} {"id": 3}  # more than one JSON value
            {"id": 2, "id": 3}   # Duplicate field 'id'
            [2]                  # is not a JSON object
            {"name": "\\ud800"}  # half of a surrogate pair
            {"other": 2}         # --ignore-extra
            """)
    void refusesBadLines(String line, String reason) {
        refusal("{\"id\": 1}\n" + line, TABLE).hasMessageContaining(reason);
    }

    @Test
    void explainsAnArray() {
        refusal("[\n  {\"id\": 1}\n]", TABLE).hasMessageContaining("one JSON array, not JSON Lines");
    }
}

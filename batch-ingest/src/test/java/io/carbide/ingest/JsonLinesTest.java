package io.carbide.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
    void takesKeysThatDifferInSpellingForOneColumn() {
        String text = "{\"userId\": 1}\n{\"userID\": 2.5}\n{\"user_id\": 3}";
        assertThat(read(text, "").types()).isEqualTo("userid DECIMAL(18,2)");
        assertThat(read(text, "user_id DOUBLE").rows()).containsExactly("1.0", "2.5", "3.0");
        assertThat(read("{\"a_b\": 1, \"ab\": 2}", "a_b INT, ab INT").rows()).containsExactly("1|2");
        String both = "{\"n\": 1, \"id\": 2, \"ID\": 3}";
        refusal(both, "n INT, id INT").hasMessageContaining("line 1: the row names the column id twice");
        assertThat(read(both, "n INT", "ignore-extra").rows()).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{\"id\":1,\"price\":123456789012345678.10},{\"name\":{\"a\":[1e5,\"]\"]}}]",
                "\ufeff[\r\n {\r\n  \"id\": 1,\r\n  \"price\": 123456789012345678.10\r\n },\r\n {\"name\": {\n\"a\": [1e5, \"]\"]}}\r\n]\r\n",
                "{\n  \"id\": 1,\n  \"price\": 123456789012345678.10\n}\n{\n  \"name\": {\"a\": [1e5, \"]\"]}\n}\n"
            })
    void readsArraysAndObjectsOverSeveralLines(String text) {
        assertThat(read(text, TABLE).rows())
                .containsExactly("1|NULL|123456789012345678.10", "NULL|{\"a\":[1e5,\"]\"]}|NULL");
    }

    @Test
    void readsAnArrayThatIsLongerThanARowMayBe() {
        String element = "{\"name\": \"" + "x".repeat(10_000) + "\"}";
        assertThat(read("[" + (element + ",").repeat(1000) + element + "]", "name STRING")
                        .rows())
                .hasSize(1001);
        assertThat(read(" [ ]\n", TABLE).rows()).isEmpty();
        refusal("[{\"name\": [" + (element + ",").repeat(1000) + "1]}]", TABLE)
                .hasMessageContaining("line 1: a row of JSON is longer than 8,000,000");
    }

    @Test
    void namesThePlaceOfAFaultInAnArray() {
        refusal("[{\"id\": 1},\n {\"id\": 2}, {\"id\": 2.5}]", TABLE)
                .hasMessageContaining("line 2, column id: '2.5' has a fraction")
                .hasMessageContaining("element 3");
        assertThat(read("[{\"id\": 1}, null, [2], 3, {\"id\": 4, \"id\": 4}, {\"id\": 5}]", "id INT", "max-bad-rows=4")
                        .rows())
                .containsExactly("1", "5");
        refusal(write("in.json", "// cells\n[\n{\n\"id\": 1\n}\n]"), "")
                .hasMessageContaining("in.json, line 1: '// cells' is not valid JSON");
        for (String broken : List.of("[{\"id\": 1},\n{\"id\": 2}", "[{\"id\": 1}\n{\"id\": 2}]", "[{\"id\": 1}]\n]")) {
            refusal(broken, TABLE, "max-bad-rows=9").hasMessageContainingAll("line 2, character", "not valid JSON");
        }
    }
}

package io.carbide.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.engine.statement.Identity;
import io.carbide.state.Json;
import io.carbide.stream.kafka.Offsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamOptionsTest {
    private static final Map<String, List<String>> NEEDED =
            Map.of("bootstrap.servers", List.of("one:9092"), "topic", List.of("calls"), "format", List.of("jsonl"));

    private static StreamOptions with(String name, String... values) {
        Map<String, List<String>> given = new HashMap<>(NEEDED);
        given.put(name, List.of(values));
        return StreamOptions.of(given);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    sasl.jaas.config | x       | belong in the server's configuration
                    label            | x       | no option 'label'
                    topic            | a,b     | Invalid topic 'a,b'
                    format           | parquet | use jsonl or csv
                    max-bad-records  | -1      | Invalid max-bad-records '-1'
                    """)
    void refusesAMistakeByName(String name, String value, String message) {
        assertThatThrownBy(() -> with(name, value)).hasMessageContaining(message);
    }

    @Test
    void onlyNullCanBeRepeated() {
        assertThat(with("null", "NA", "-").sql())
                .isEqualTo(
                        "'bootstrap.servers'='one:9092', 'topic'='calls', 'format'='jsonl', 'null'='NA', 'null'='-', 'max-bad-records'='1000'");
        assertThatThrownBy(() -> with("topic", "a", "b")).hasMessage("The option 'topic' is given more than once");
        assertThatThrownBy(() -> with("topic")).hasMessage("A stream needs the option 'topic'");
    }

    @Test
    void aDefinitionComesBackFromItsStoredForm() {
        StreamDefinition stream = new StreamDefinition(
                "id",
                "feed",
                "table",
                with("merge-on", "id"),
                new Offsets("topic", Map.of(0, new Offsets.Next(4, null))),
                new Identity("ann", true, "@1", "tool"),
                new StreamDefinition.Resumed(1, 3, 2),
                new Pause("A batch failed", "a value"));

        assertThat(Json.read(Json.write(stream), StreamDefinition.class)).isEqualTo(stream);
    }
}

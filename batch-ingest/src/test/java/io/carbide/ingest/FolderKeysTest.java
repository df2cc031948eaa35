package io.carbide.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.ingest.file.FolderKey;
import io.carbide.ingest.file.InputFile;
import io.carbide.ingest.file.RejectsFile;
import io.carbide.ingest.file.Workers;
import io.carbide.state.storage.AllowedFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class FolderKeysTest extends FileTestBase {
    private void put(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        write(name, text);
    }

    private Reading load(String path, String table, String... options) {
        ServerPaths paths = new ServerPaths(new AllowedFolders(List.of(folder.toString())));
        return Reading.ofFiles(paths.list(List.of(folder + "/" + path)), table, options);
    }

    @Test
    void givesColumnsToEveryFormatAndLosesNothing() throws IOException {
        put("p/day=2025-03-01/zip=01234/n=7/v=1.10/s=a%2Fb%3D%C3%A9 100%+/a.csv", "id\n1\n");
        put("p/day=__HIVE_DEFAULT_PARTITION__/zip=98765/n=-8/v=1.1/s=/more/b.json", "[{\"id\": 2}]");
        put("p/_SUCCESS", "");
        put("p/_temporary/day=x/c.csv", "id\n3\n");
        put("p/day=2025-03-01_$folder$", "");
        Reading read = load("p", "");
        assertThat(read.types()).isEqualTo("id BIGINT, day DATE, zip STRING, n BIGINT, v STRING, s STRING");
        assertThat(read.rows()).containsExactly("1|2025-03-01|01234|7|1.10|a/b=é 100%+", "2|NULL|98765|-8|1.1|");
        assertThat(read.warnings()).isEmpty();
    }

    @Test
    void spellsOutTheLongNumbersThatPandasHasMadeFloating() throws IOException {
        put("p/msisdn=8.613000000001e+12/a.csv", "id\n1\n");
        put("p/msisdn=8.613e+12/a.csv", "id\n2\n");
        assertThat(load("p", "").rows()).containsExactly("1|8613000000001", "2|8613000000000");
    }

    @Test
    void readsAFolderThatIsNamedLikeTheMarkerOfOne() throws IOException {
        put("p/v=x_$folder$/a.csv", "id\n1\n");
        assertThat(load("p", "").rows()).containsExactly("1|x_$folder$");
    }

    @Test
    void takesTheKeysWithWhichTheNamedPathEnds() throws IOException {
        put("env=test/p/_y=2025/m=3/a.csv", "id\n1\n");
        for (String path : List.of("env=test/p", "env=test/p/_y=2025/m=3/", "env=test/p/_y=2025/m=3/a.csv")) {
            assertThat(load(path, "").types()).as(path).isEqualTo("id BIGINT, y BIGINT, m BIGINT");
        }
    }

    @Test
    void leavesOutAKeyThatTheTableLacks() throws IOException {
        put("p/color=red/a.csv", "id\n1\n");
        put("p/color=blue/a.csv", "id\n2\n");
        Reading read = load("p", "id INT");
        assertThat(read.rows()).containsExactly("2", "1");
        assertThat(read.warnings()).singleElement().asString().contains("'color'", "--add-columns");
    }

    @Test
    void prefersTheValueOfTheRowItself() throws IOException {
        put("p/color=red/a.jsonl", "{\"id\": 1, \"Color\": \"pink\"}\n{\"id\": 2}\n{\"id\": 3, \"color\": null}");
        put("p/b.csv", "id\n4\n");
        Reading read = load("p", "");
        assertThat(read.rows()).containsExactly("4|NULL", "1|pink", "2|red", "3|NULL");
        assertThat(read.warnings()).hasSize(2).anyMatch(text -> text.contains("also a field"));
    }

    @Test
    void readsAFractionWhateverMarkTheFilesHave() throws IOException {
        put("p/rate=1.500/a.csv", "id;price\n1;2,5\n");
        assertThat(load("p", "id INT, price DOUBLE, rate DOUBLE", "decimal-mark=comma")
                        .rows())
                .containsExactly("1|2.5|1.5");
    }

    @Test
    void refusesValuesThatDoNotFit() throws IOException {
        put("p/n=x/a.csv", "id\n1\n");
        assertThatThrownBy(() -> load("p", "id INT, n INT")).hasMessageContaining("n=x/a.csv, line 2, column n: 'x'");
        put("q/n=1/n=2/a.csv", "id\n1\n");
        assertThatThrownBy(() -> load("q", "")).hasMessageContaining("two folders that give 'n' different values");
    }

    @Test
    void keepsTheValuesAmongTheRejects() throws IOException {
        put("csv/color=red/a.csv", "id\nx\n");
        put("json/color=red/a.json", "[\n  {\n    \"id\": \"x\"\n  }\n]");
        for (String path : List.of("csv", "json")) {
            Reading read = load(path, "id INT, color STRING", "max-bad-rows=1");
            String rejects = RejectsFile.write(read.tally().keptRows(), Set.of());
            assertThat(read(rejects, "id STRING, color STRING").rows()).containsExactly("x|red");
        }
    }

    @Test
    void makesTheKeysPartOfTheContentOfALabel() {
        InputFile file = InputFile.local("a.csv", write("a.csv", "id\n1\n"));
        Function<String, String> content = name -> LoadRecord.contentOf(
                List.of(file.under(FolderKey.of(List.of(name)))), Reading.options(), Workers.THIS_THREAD);
        assertThat(content.apply("day=1")).isNotEqualTo(content.apply("day=2")).isNotEqualTo(content.apply("plain"));
        assertThat(content.apply("plain")).isEqualTo(content.apply("other"));
    }
}

package io.carbide.ingest.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.ingest.FileTestBase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RangeCutterTest extends FileTestBase {
    private static final List<String> FIELDS = List.of(
            "a",
            "",
            "é",
            "a field of several words",
            "\"a quoted field of several words, and a line\nthat follows it\"",
            "5\" disk",
            "x\"\"",
            "\"a,b\"",
            "\"two\nlines\"",
            "\"\r\n\r\n\"",
            "\"\"\"\n\"\"\"",
            "\"\"",
            "\",\"\"\n\"");
    private static final List<String> LINE_ENDS = List.of("\n", "\r\n", "\r", "\n\n");

    @Test
    @Tag("random")
    void partsGiveTheRowsAndLineNumbersOfTheWhole() {
        Random random = new Random(Long.getLong("seed", 6));
        for (int round = 0; round < 40; round++) {
            StringBuilder text = new StringBuilder(round % 2 == 0 ? "\ufeff\"p\n\",q,r\n" : "\"title\np,q,r\n");
            for (int row = 0; row < 60; row++) {
                text.append(pick(FIELDS, random) + "," + row + "," + pick(FIELDS, random) + pick(LINE_ENDS, random));
            }
            InputFile file = InputFile.local("in.csv", write("in.csv", text + "the\nend\n"));
            List<Part> parts = open(file, 1 + random.nextInt(80));
            assertThat(parts).hasSizeGreaterThan(4);
            assertThat(rows(parts)).hasSize(60).isEqualTo(rows(open(file, Integer.MAX_VALUE)));
        }
    }

    @Test
    @Tag("random")
    void noCutFallsAtWhatIsEscaped() {
        Random random = new Random(Long.getLong("seed", 6));
        List<String> quoted = List.of("a\\", "\"\\\"\n\"", "\"\\\\\"", "\"\\\\\\\",\n\"", "\"\\\n\"", "x\\\"");
        List<String> bare =
                List.of("several plain words\\\n\\and some more", "a\\\\", "\\\n", "\\,\\\n\\\\\\\n", "\"", "\\N");
        for (int round = 0; round < 40; round++) {
            List<String> fields = round % 2 == 0 ? quoted : bare;
            Optional<Character> quote = round % 2 == 0 ? Optional.of('"') : Optional.empty();
            StringBuilder text = new StringBuilder("p,q,r\n");
            for (int row = 0; row < 60; row++) {
                text.append(pick(fields, random) + "," + row + "," + pick(fields, random) + "\n");
            }
            InputFile file = InputFile.local("in.csv", write("in.csv", text + "the\nend\n"));
            List<Part> parts = open(file, quote, Optional.of('\\'), 1 + random.nextInt(80));
            assertThat(parts).hasSizeGreaterThan(4);
            assertThat(rows(parts))
                    .hasSize(60)
                    .allMatch(row -> row.endsWith(" null"))
                    .isEqualTo(rows(open(file, quote, Optional.of('\\'), Integer.MAX_VALUE)));
        }
    }

    private static String pick(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<Part> open(InputFile file, long partBytes) {
        return open(file, Optional.of('"'), Optional.empty(), partBytes);
    }

    private static List<Part> open(
            InputFile file, Optional<Character> quote, Optional<Character> escape, long partBytes) {
        FileOptions options = new FileOptions(null, UTF_8, null, quote, escape, List.of(), null, 2, false, false);
        return new FileOpener(options, Workers.THIS_THREAD, partBytes)
                .open(List.of(file), List.of("p", "q", "r"), warning -> {});
    }

    private static List<String> rows(List<Part> parts) {
        List<String> rows = new ArrayList<>();
        for (Part part : parts) {
            try (Lines lines = part.open()) {
                for (Line line = lines.next(); line != null; line = lines.next()) {
                    rows.add(line.number() + " " + line.field(0) + "|" + line.field(1) + "|" + line.field(2) + " "
                            + line.flaw());
                }
            }
        }
        return rows;
    }
}

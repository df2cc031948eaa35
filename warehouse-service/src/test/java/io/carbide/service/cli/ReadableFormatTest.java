package io.carbide.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.service.client.RemoteResult.Column;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReadableFormatTest {
    private static String print(ReadableFormat format, int width, String names, String... values) {
        List<Column> columns = Stream.of(names.split(" "))
                .map(name -> new Column(name, "string"))
                .toList();
        RowLayout layout = format.layoutOf(columns, List.of(List.of(values)), width);
        return Stream.concat(layout.heading().stream(), layout.linesOf(List.of(values), 1).stream())
                .collect(Collectors.joining("\n", "", "\n"));
    }

    @Test
    void aTableThatJustFitsStaysOneAndWideCharactersTakeTwoCells() {
        String table =
                """
                a    | b  | c | d
                -----+----+---+--
                漢字 | 😀 | x | y
                """;

        assertThat(print(ReadableFormat.AUTO, 17, "a b c d", "漢字", "😀", "x", "y"))
                .isEqualTo(table);
        assertThat(print(ReadableFormat.TABLE, 16, "a b c d", "漢字", "😀", "x", "y"))
                .isEqualTo(table);
        assertThat(print(ReadableFormat.AUTO, 16, "a b c d", "漢字", "😀", "x", "y"))
                .isEqualTo("-- Row 1\na: 漢字\nb: 😀\nc: x\nd: y\n");
    }

    @Test
    void aBlockWrapsItsValuesButNeitherQuotedTextNorAComment() {
        assertThat(print(
                        ReadableFormat.VERTICAL,
                        30,
                        "evidence sql",
                        "The table's rows are read by each of the reports",
                        "SET a = 'one \\' two three four five' AND b\n-- a comment that is too long"))
                .isEqualTo(
                        """
                        -- Row 1
                        evidence: The table's rows are
                                  read by each of the
                                  reports
                        sql:      SET a =
                                  'one \\' two three four five'
                                  AND b
                                  -- a comment that is too long
                        """);
    }

    @Test
    void aFewColumnsWrapInPlace() {
        assertThat(print(ReadableFormat.AUTO, 31, "name value", "Location", "/data/warehouse/default.tables/cdr"))
                .isEqualTo(
                        """
                        name     | value
                        ---------+---------------------
                        Location | /data/warehouse/defa
                                 | ult.tables/cdr
                        """);
    }

    @Test
    void aPlanKeepsItsTree() {
        assertThat(print(ReadableFormat.AUTO, 24, "plan", "Sort\n   +- Scan cdr, Files: 2, Columns: [msisdn]"))
                .isEqualTo(
                        """
                        plan
                        ------------------------
                        Sort
                           +- Scan cdr, Files:
                                2, Columns:
                                [msisdn]
                        """);
    }
}

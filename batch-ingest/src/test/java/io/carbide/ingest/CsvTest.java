package io.carbide.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import com.google.common.primitives.Bytes;
import io.carbide.ingest.file.Limits;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest extends FileTestBase {
    private static final String TABLE = "cell_id BIGINT, site STRING, opened DATE";
    private static final String CLEAN = "cell_id,site,opened\n1,Mast 1,2025-01-02\n2,,2025-03-04\n";
    private static final List<String> ROWS = List.of("1|Mast 1|2025-01-02", "2|NULL|2025-03-04");

    @ParameterizedTest
    @ValueSource(
            strings = {
                CLEAN,
                "\ufeff\"cell_id\",site,opened\r\n1,Mast 1,2025-01-02\r\n2,,2025-03-04",
                "cell_id,site,opened\r1,Mast 1,2025-01-02\r2,,2025-03-04\r",
                "\ncell_id,site,opened\n\n1,Mast 1,2025-01-02\n  \n2,,2025-03-04\n,,\n\n",
                "cell_id;site;opened\n1;Mast 1;02.01.2025\n2;;04.03.2025\n",
                "sep=;\ncell_id;site;opened\n1;Mast 1;2025-01-02\n2;;2025-03-04\n",
                "cell_id\tsite\topened\n1\tMast 1\t2025-01-02\n2\t\t2025-03-04\n",
                "cell_id|site|opened|\n1|Mast 1|2025-01-02|\n2||2025-03-04|\n",
                "\"cell_id\",\"site\",\"opened\"\n\"1\",\"Mast 1\",\"2025-01-02\"\n\"2\",\"\",\"2025-03-04\"\n",
                "cell_id, site, opened\n1, \"Mast 1\", 2025-01-02\n2, , 2025-03-04\n",
                "Cell ID ,SITE,Opened\n1, Mast 1 ,2025-01-02\n2,,2025-03-04\n",
                "\"Cell\nID\",site,opened\n1,Mast 1,2025-01-02\n2,,2025-03-04\n",
                "\"Cells\" by site,,\n,,\n" + CLEAN,
                "Report: cells\nExported,2025-03-05\n\n" + CLEAN + "\n"
            })
    void readsOrdinaryFilesLikeCleanOnes(String text) {
        assertThat(read(text, TABLE).rows()).isEqualTo(ROWS);
        Reading inferred = read(text, "");
        assertThat(inferred.types()).isEqualTo(TABLE);
        assertThat(inferred.rows()).isEqualTo(ROWS);
    }

    @Test
    void matchesColumnsByNameInEachFile() {
        List<Path> files = List.of(write("a.csv", CLEAN), write("b", gzip("opened;cellId;site\n2025-05-06;3;x")));
        assertThat(Reading.of(files, TABLE).rows()).containsExactly(ROWS.get(0), ROWS.get(1), "3|x|2025-05-06");
    }

    @Test
    void keepsWhatStandsInQuotes() {
        String text =
                "n,s\n1,\"a,b\"\n2,\"two\r\nlines\"\n3,\"say \"\"hi\"\"\"\n4,5\" disk\n5,\"\"\n6,\" x \"\n7,\"NA\"\n8,NA\n";
        assertThat(read(text, "n INT, s STRING", "null=NA").rows())
                .containsExactly(
                        "1|a,b", "2|two\r\nlines", "3|say \"hi\"", "4|5\" disk", "5|", "6| x ", "7|NA", "8|NULL");
        refusal(text + "x,y\n", "n INT, s STRING").hasMessageStartingWith("in.csv, line 11, column n: 'x'");
        assertThat(read("n,s\n1, x \n", "n INT, s STRING", "keep-spaces").rows())
                .containsExactly("1| x ");
    }

    @Test
    void saysWhatItSkippedAboveTheHeader() {
        assertThat(read("All cells\n" + CLEAN, TABLE).warnings())
                .singleElement()
                .asString()
                .contains("line 2", "'All cells'");
        refusal("3,x,2025-01-01\n" + CLEAN, TABLE)
                .hasMessageContaining("line 1 looks like a row")
                .hasMessageContaining("--skip-lines");
        assertThat(read("3,x,2025-01-01\n" + CLEAN, TABLE, "skip-lines=1").rows())
                .isEqualTo(ROWS);
    }

    @Test
    void readsSwitchExports() {
        String[] options = {"columns=cell_id,-,site,opened", "timestamp-format=yyyyMMddHHmmss", "skip-footer=1"};
        assertThat(read("1|x|Mast 1|20250102000000\n2|y||20250304000000\n\"TRAILER|2\n\n", TABLE, options)
                        .rows())
                .isEqualTo(ROWS);
        assertThat(read("1|x|Mast 1|20250102000000|\n2|y||20250304000000|\nEND", TABLE, options)
                        .rows())
                .isEqualTo(ROWS);
        assertThat(read("END\n", TABLE, options).rows()).isEmpty();
        refusal("", TABLE, options).hasMessageContaining("fewer lines than --skip-footer 1");
        assertThat(read("1~|~Mast 1~|~2025-01-02", TABLE, "columns=cell_id,site,opened", "delimiter=~|~")
                        .rows())
                .containsExactly(ROWS.get(0));
        assertThat(read(CLEAN, TABLE, "columns=cell_id,site,opened").rows()).isEqualTo(ROWS);
    }

    @Test
    void refusesHeadersThatDoNotFit() {
        refusal("", TABLE).hasMessageContaining("is empty");
        refusal("1,Mast 1,2025-01-02\n", TABLE).hasMessageContaining("--columns");
        refusal("1,Mast 1,2025-01-02\n", "").hasMessageContaining("--columns");
        refusal("cell_id,site\n1,x\n", TABLE).hasMessageContaining("lacks the column opened");
        refusal("cell_id,site,Site,opened\n", TABLE).hasMessageContaining("names the column site twice");
        String extra = "cell_id,site,note,opened\n1,Mast 1,x,2025-01-02\n";
        refusal(extra, TABLE).hasMessageContaining("'note'").hasMessageContaining("--ignore-extra");
        assertThat(read(extra, TABLE, "ignore-extra").rows()).containsExactly(ROWS.get(0));
        refusal(extra.replace("note", ""), TABLE).hasMessageContaining("line 2: field 3 has no name but holds 'x'");
    }

    @Test
    void refusesRowsThatAreNotRows() {
        refusal(CLEAN + "3,x\n", TABLE).hasMessageContaining("line 4: the row has 2 fields, but the header has 3");
        refusal(CLEAN + "3,x,2025-01-01,\n", TABLE).hasMessageContaining("line 4: the row has 4 fields");
        refusal("a,b\nx,y\na,b\n", "a STRING, b STRING").hasMessageContaining("line 3: the row repeats the header");
        refusal("a,b\nx,1\nTotal,1\n", "").hasMessageContaining("line 3: the last row looks like a total");
        assertThat(read("a,b\nx,1\nTotal,1\n", "", "skip-footer=0").rows()).containsExactly("x|1", "Total|1");
    }

    @Test
    void refusesBrokenQuotesWhateverIsAllowed() {
        String open = "n,s\n1,\"open\n2,b\n";
        refusal(open, "n INT, s STRING", "max-bad-rows=9")
                .hasMessageContaining("line 2: a quote is opened and never closed");
        refusal("n,s\n1,\"Big\" Joe\n", "n INT, s STRING").hasMessageContaining("line 2: text follows a closing quote");
        assertThat(read(open, "n INT, s STRING", "quote=none").rows()).containsExactly("1|\"open", "2|b");
    }

    @Test
    void namesTheEncodingOption() {
        String text = "n,s\n" + "1,a\n".repeat(100_000) + "2,Zoë\n";
        Path latin = write("latin.csv", text.getBytes(StandardCharsets.ISO_8859_1));
        refusal(latin, "n INT, s STRING")
                .hasMessageContaining("latin.csv, line 100002")
                .hasMessageContaining("--encoding");
        assertThat(Reading.of(List.of(latin), "n INT, s STRING", "encoding=windows-1252")
                        .rows())
                .endsWith("2|Zoë");
        Path wide = write("wide.csv", CLEAN.getBytes(StandardCharsets.UTF_16));
        refusal(wide, TABLE).hasMessageContaining("--encoding");
        refusal(write("bare.csv", CLEAN.getBytes(StandardCharsets.UTF_16LE)), TABLE)
                .hasMessageContaining("--encoding UTF-16LE");
        assertThat(Reading.of(List.of(wide), TABLE, "encoding=UTF-16").rows()).isEqualTo(ROWS);
    }

    @Test
    void readsAllOfAGzipFileOrNone() {
        byte[] packed = gzip(CLEAN);
        assertThat(Reading.of(List.of(write("two.gz", Bytes.concat(packed, gzip("3,x,2025-05-06\n")))), TABLE)
                        .rows())
                .hasSize(3);
        refusal(write("cut.gz", Arrays.copyOf(packed, packed.length - 6)), TABLE)
                .hasMessageContaining("Cannot read cut.gz");
        refusal(write("junk.gz", Bytes.concat(packed, "junk".getBytes(UTF_8))), TABLE)
                .hasMessageContaining("Cannot read junk.gz");
        refusal("PK\u0003\u0004...", TABLE).hasMessageContaining("Save it as CSV");
    }

    @Test
    void readsAllOfAZstdFileOrNone() {
        byte[] packed = Zstd.compress(CLEAN.getBytes(UTF_8));
        byte[] skipped = {0x50, 0x2a, 0x4d, 0x18, 0, 0, 0, 0};
        byte[] frames = Bytes.concat(skipped, packed, Zstd.compress("3,x,2025-05-06\n".getBytes(UTF_8)));
        assertThat(Reading.of(List.of(write("two.zst", frames)), TABLE).rows())
                .containsExactly(ROWS.get(0), ROWS.get(1), "3|x|2025-05-06");
        for (int length = 4; length < packed.length; length++) {
            refusal(write("cut.zst", Arrays.copyOf(packed, length)), TABLE).hasMessageContaining("Cannot read cut.zst");
            refusal(write("cut.zst", Bytes.concat(packed, Arrays.copyOf(packed, length - 3))), TABLE)
                    .hasMessageContaining("Cannot read cut.zst");
        }
        refusal(write("junk.zst", Bytes.concat(packed, "some junk".getBytes(UTF_8))), TABLE)
                .hasMessageContaining("Cannot read junk.zst");
    }

    @Test
    void saysWhereTwoSeparatorsFit() {
        String table = "msisdn STRING, balance DECIMAL(9,2)";
        String[] options = {"columns=msisdn,balance", "decimal-mark=comma"};
        refusal("8613000000001;12,50\n", table, options).hasMessageContainingAll("',' and ';' both fit", "--delimiter");
        refusal("1\t2,5\nEND,1\n", table, "columns=msisdn,balance", "skip-footer=1")
                .hasMessageContaining("',' and tab both fit");
        assertThat(read("8613000000001;12,50\n8613000000002;13\n", table, options)
                        .rows())
                .containsExactly("8613000000001|12.50", "8613000000002|13.00");
        refusal("name;price, net\nx;1,50\n", "").hasMessageContaining("both fit");
        assertThat(read("a;b;c, net\nx;y;z,z\n", "").warnings())
                .singleElement()
                .asString()
                .contains("';' and ',' both fit");
    }

    @Test
    void readsEscapesInsideQuotes() {
        String text =
                """
                n,s,t
                1,"said \\"ok\\" twice","a\\\\"
                2,C:\\new\\,"two\\
                lines, ""x"" \\q"
                3,\\\\host,\\N
                """;
        String table = "n INT, s STRING, t STRING";
        assertThat(read(text, table, "escape=\\", "null=\\N").rows())
                .containsExactly("1|said \"ok\" twice|a\\", "2|C:\\new\\|two\nlines, \"x\" \\q", "3|\\\\host|NULL");
        refusal(text + "x,y,z\n", table, "escape=\\").hasMessageContaining("line 6, column n");
        refusal(text, table).hasMessageContaining("--escape '\\'");
    }

    @Test
    void readsEscapesEverywhereInAFileWithNoQuotes() {
        String text = "1\ta\\\tb\\\nc\\nd\n2\t\\N\n3\t\\\\N\n4\te\\\\\n";
        String[] options = {"columns=n,s", "quote=none", "escape=\\", "null=\\N"};
        assertThat(read(text, "n INT, s STRING", options).rows())
                .containsExactly("1|a\tb\nc\nd", "2|NULL", "3|\\N", "4|e\\");
        refusal(text + "x\ty\n", "n INT, s STRING", options).hasMessageContaining("line 6, column n");
    }

    @Test
    void namesTheOptionForEscapedNulls() {
        assertThat(read("n,s\n1,\\N\n2,\"\\N\"\n", "n INT, s STRING")
                        .tally()
                        .remarks()
                        .warnings())
                .containsExactly("Fields loaded as the text \\N: 1. If it stands for NULL, use --null '\\N'");
        refusal("n,s\n\\N,a\n", "n INT, s STRING").hasMessageContaining("--null '\\N'");
    }

    @Test
    void holdsToItsLimits() {
        String longest = "x".repeat(Limits.FIELD_CHARS);
        assertThat(read("n,s\n1," + longest + "\n", "").rows().get(0)).hasSize(Limits.FIELD_CHARS + 2);
        refusal("n,s\n1," + longest + "x\n", "")
                .hasMessageContaining("line 2: a field is longer than 8,000,000 characters");
        refusal("n,s\n1,\"" + longest + longest, "").hasMessageContaining("line 2: a field is longer than");
        refusal("n,s\n" + longest + "," + longest + ",x", "").hasMessageContaining("line 2: the row is longer than");
        refusal(("x".repeat(200_000) + "\n").repeat(3) + "y", "s STRING", "columns=s", "skip-lines=3")
                .hasMessageContaining("no row in its first 262,144 characters");
        String widest =
                IntStream.range(0, Limits.COLUMNS).mapToObj(i -> "c" + i).collect(Collectors.joining(","));
        assertThat(read(widest, "").columns()).hasSize(Limits.COLUMNS);
        refusal(widest + ",more", "").hasMessageContaining("more than 4,096 columns");
        refusal("n,s\n1" + ",".repeat(Limits.COLUMNS), "n INT, s STRING")
                .hasMessageContaining("line 2 has more than 4,096 columns");
    }
}

package io.carbide.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.ingest.file.RejectsFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RejectsTest extends FileTestBase {
    private static final String TABLE = "n INT, s STRING";
    private static final String[] LENIENT = {"max-bad-rows=9", "return-rejects"};

    private static String rejects(Reading reading) {
        return RejectsFile.write(reading.tally().keptRows(), Set.of());
    }

    @Test
    void allowsExactlyTheGivenNumber() {
        String text = "n,s\nx,a\n1,b\ny,c\n";
        assertThat(read(text, TABLE, "max-bad-rows=2").rows()).containsExactly("1|b");
        refusal(text, TABLE, "max-bad-rows=1")
                .hasMessageContaining("more bad rows than the 1")
                .hasMessageContaining("line 2, column n: 'x'");
    }

    @Test
    void rowsOfSeveralFilesLoadOnceMended() {
        List<Path> files = List.of(
                write("a.csv", "n,s\n1,good\n?2,\"a,\"\"b\"\"\nc\"\n?3,\"\"\n?4,\n?5,\" pad \"\n"),
                write("b.csv", "S;N\n=1+1;?6\n'@x;?7\n-8;?8\n"));
        String rejects = rejects(Reading.of(files, TABLE, LENIENT));
        assertThat(rejects)
                .startsWith("\ufeff_reject_file,_reject_line,_reject_reason,n,s\na.csv,3,")
                .contains(",?6,'=1+1\n", ",?8,-8\n");
        assertThat(read(rejects, TABLE, LENIENT).rows()).isEmpty();
        assertThat(read(rejects.replace("?", ""), TABLE).rows())
                .containsExactly("2|a,\"b\"\nc", "3|", "4|NULL", "5| pad ", "6|=1+1", "7|'@x", "8|-8");
    }

    @Test
    void rejectsOfRejectsKeepOneSetOfNotes() {
        String again = rejects(read(rejects(read("n,s\nx,=a\n", TABLE, LENIENT)), TABLE, LENIENT));
        assertThat(again)
                .startsWith("\ufeff_reject_file,_reject_line,_reject_reason,n,s\n")
                .endsWith(",x,'=a\n");
    }

    @Test
    void rowsOfTheWrongWidthStayBadUntilMended() {
        String rejects = rejects(read("n,s\n1\n2,a,b\n", TABLE, LENIENT));
        assertThat(read(rejects, TABLE, LENIENT).tally().badRows()).isEqualTo(2);
        assertThat(read(rejects.replace(",1\n", ",1,z\n").replace("a,b", "ab"), TABLE)
                        .rows())
                .containsExactly("1|z", "2|ab");
    }

    @Test
    void theOriginalsLayoutOptionsDoNotHarmTheRejects() {
        String[] options = {
            "columns=n,-,s", "delimiter=|", "skip-footer=1", "encoding=ISO-8859-1", "max-bad-rows=9", "return-rejects"
        };
        Path original = write("switch.dat", "?1|skip|Zoë\nEND\n".getBytes(StandardCharsets.ISO_8859_1));
        assertThat(read(rejects(Reading.of(List.of(original), TABLE, options)).replace("?", ""), TABLE, options)
                        .rows())
                .containsExactly("1|Zoë");
    }

    @Test
    void jsonLinesComeBackAsTheyWere() {
        String rejects = rejects(read("{\"n\": 1}\n{\"n\": \"?2\", \"s\": \"a\"}\n{\"n\": ?3}\n", TABLE, LENIENT));
        assertThat(rejects.lines()).hasSize(4).contains("{\"n\": ?3}");
        assertThat(read(rejects.replace("?", ""), TABLE).rows()).containsExactly("2|a", "3|NULL");
    }
}

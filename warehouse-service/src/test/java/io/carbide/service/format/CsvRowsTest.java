package io.carbide.service.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class CsvRowsTest {
    @Test
    void nullKeepsItsPlaceAndDiffersFromEmptyText() throws IOException {
        StringWriter out = new StringWriter();
        try (CsvRows csv = new CsvRows(out, List.of("a", "=b", "c", "d", "e"), CsvRows.Formulas.MARKED)) {
            csv.startRow();
            csv.writeNull();
            csv.writeText("");
            csv.writeNull();
            csv.writeText("one\r\n\"two\"");
            csv.writeNull();
            csv.endRow();
        }

        assertThat(out).hasToString("a,'=b,c,d,e\n,\"\",,\"one\r\n\"\"two\"\"\",\n");
    }
}

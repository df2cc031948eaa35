package io.carbide.service.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbide.service.client.RemoteResult;
import io.carbide.service.format.CsvRows;
import java.io.IOException;
import java.util.List;

/** CSV with a header. */
record CsvFormat(CsvRows.Formulas formulas) implements RowFormat {
    @Override
    public void print(RemoteResult result, Terminal terminal) throws IOException {
        List<RemoteResult.Column> columns = result.columns();
        try (CsvRows csv = new CsvRows(terminal.out(), result.columnNames(), formulas)) {
            while (result.hasNext()) {
                JsonNode row = result.next();
                csv.startRow();
                for (int i = 0; i < columns.size(); i++) {
                    if (row.get(i).isNull()) {
                        csv.writeNull();
                    } else if (columns.get(i).type().equals("string")) {
                        csv.writeText(row.get(i).asText());
                    } else {
                        csv.writeValue(RowFormat.text(row.get(i)));
                    }
                }
                csv.endRow();
            }
            if (csv.marked() > 0) {
                terminal.warn("Put ' before " + csv.marked()
                        + " value(s) that a spreadsheet would run as a formula; --verbatim leaves them as they are");
            }
        }
    }
}

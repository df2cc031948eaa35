package io.carbide.service.http;

import io.carbide.router.Reply;
import io.carbide.router.ResultColumn;
import io.carbide.service.CsvRows;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.List;

/** CSV with a header. It has no place for an error: only the broken transfer tells of one. */
record CsvResult(CsvRows.Formulas formulas) implements ResultFormat {
    @Override
    public String contentType() {
        return "text/csv; charset=utf-8";
    }

    @Override
    public void write(Reply reply, OutputStream out) throws IOException {
        List<ResultColumn> columns = reply.columns();
        if (columns.isEmpty()) {
            return;
        }
        List<String> header = columns.stream().map(ResultColumn::name).toList();
        try (CsvRows csv = new CsvRows(out, header, formulas)) {
            for (Iterator<List<Object>> rows = reply.rows(); rows.hasNext(); ) {
                List<Object> row = rows.next();
                csv.startRow();
                for (int i = 0; i < columns.size(); i++) {
                    Object value = row.get(i);
                    if (value == null) {
                        csv.writeNull();
                    } else if (value instanceof String text) {
                        csv.writeText(text);
                    } else {
                        csv.writeValue(JsonValues.text(value, columns.get(i).type()));
                    }
                }
                csv.endRow();
            }
        }
    }
}

package io.carbide.service.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbide.router.format.JsonValues;
import io.carbide.router.result.Reply;
import io.carbide.router.result.ResultColumn;
import io.carbide.service.format.CsvRows;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.io.output.ProxyOutputStream;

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
        try (Writer encoder = utf8(out);
                CsvRows csv = new CsvRows(encoder, header, formulas)) {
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

    /** Closing it hands over its last bytes, and neither flushes nor closes the stream. */
    private static Writer utf8(OutputStream out) {
        OutputStream shielded = new ProxyOutputStream(out) {
            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
        return new OutputStreamWriter(shielded, UTF_8);
    }
}

package io.carbide.router.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbide.router.format.ColumnKeys;
import io.carbide.router.format.JsonValues;
import io.carbide.router.format.RowsWriter;
import io.carbide.router.result.ResultColumn;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** CSV with a header, in which all text has quotes and NULL has none, so that no reader need take one for the other. */
record QuotedCsv(UnaryOperator<String> marking) implements RowsWriter {
    private static final Pattern PLAIN_NAME = Pattern.compile("\\w+");

    @Override
    public void write(List<ResultColumn> columns, Iterator<List<@Nullable Object>> rows, OutputStream out)
            throws IOException {
        writeLine(
                ColumnKeys.of(columns.stream().map(ResultColumn::name).toList()).stream()
                        .map(name -> PLAIN_NAME.matcher(name).matches() ? name : quoted(marking.apply(name)))
                        .toList(),
                out);
        while (rows.hasNext()) {
            List<@Nullable Object> row = rows.next();
            List<String> fields = new ArrayList<>(row.size());
            for (int i = 0; i < row.size(); i++) {
                fields.add(field(row.get(i), columns.get(i).type()));
            }
            writeLine(fields, out);
        }
    }

    private String field(@Nullable Object value, DataType type) throws IOException {
        if (value == null) {
            return "";
        }
        if (value instanceof String text) {
            return quoted(marking.apply(text));
        }
        String spelling = JsonValues.text(value, type);
        return value instanceof byte[] || value instanceof List || value instanceof Map ? quoted(spelling) : spelling;
    }

    private static String quoted(String text) {
        return '"' + text.replace("\"", "\"\"") + '"';
    }

    private static void writeLine(List<String> fields, OutputStream out) throws IOException {
        out.write(String.join(",", fields).getBytes(UTF_8));
        out.write('\n');
    }
}

package io.carbide.service.http;

import com.fasterxml.jackson.core.JsonGenerator;
import io.carbide.router.format.ColumnKeys;
import io.carbide.router.format.JsonValues;
import io.carbide.router.result.Reply;
import io.carbide.router.result.ResultColumn;
import io.carbide.state.error.CarbideException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.DataType;

/** A line with one JSON object for each row, and nothing else unless the rows fail: then a last line has the error. */
final class NdjsonResult implements ResultFormat {
    static final String TYPE = "application/x-ndjson";

    @Override
    public String contentType() {
        return TYPE;
    }

    @Override
    public void write(Reply reply, OutputStream out) throws IOException {
        List<String> keys =
                ColumnKeys.of(reply.columns().stream().map(ResultColumn::name).toList());
        List<DataType> types = reply.columns().stream().map(ResultColumn::type).toList();
        try (JsonGenerator json = JsonValues.JSON.createGenerator(out)) {
            json.setRootValueSeparator(null);
            try {
                for (Iterator<List<Object>> rows = reply.rows(); rows.hasNext(); ) {
                    JsonValues.writeObject(keys, types, rows.next(), json);
                    json.writeRaw('\n');
                }
            } catch (CarbideException failure) {
                json.writeObject(Map.of("error", ErrorReplies.describe(failure)));
                json.writeRaw('\n');
                throw failure;
            }
        }
    }
}

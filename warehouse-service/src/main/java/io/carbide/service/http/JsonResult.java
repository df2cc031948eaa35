package io.carbide.service.http;

import com.fasterxml.jackson.core.JsonGenerator;
import io.carbide.engine.released.TypeNames;
import io.carbide.router.format.JsonValues;
import io.carbide.router.result.Reply;
import io.carbide.router.result.ResultColumn;
import io.carbide.router.result.Stats;
import io.carbide.state.error.CarbideException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;

/** One JSON object. After the rows comes {@code stats} if they are complete, and {@code error} if they are not. */
final class JsonResult implements ResultFormat {
    private final long limit;

    /** @param limit rows past so many are left out, and the reply then has {@code truncated} and {@code rowCount} */
    JsonResult(long limit) {
        this.limit = limit;
    }

    @Override
    public String contentType() {
        return "application/json";
    }

    @Override
    public void write(Reply reply, OutputStream out) throws IOException {
        try (JsonGenerator json = JsonValues.JSON.createGenerator(out)) {
            json.writeStartObject();
            json.writeStringField("id", reply.id());
            List<ResultColumn> columns = reply.columns();
            writeColumns(columns, json);
            json.writeArrayFieldStart("rows");
            OptionalLong rowCount;
            try {
                boolean isTruncated = writeRows(reply, columns, json);
                rowCount = isTruncated ? OptionalLong.of(reply.skipRest()) : OptionalLong.empty();
            } catch (CarbideException failure) {
                json.writeEndArray();
                json.writeObjectField("error", ErrorReplies.describe(failure));
                json.writeEndObject();
                throw failure;
            }
            json.writeEndArray();
            if (rowCount.isPresent()) {
                json.writeBooleanField("truncated", true);
                json.writeNumberField("rowCount", rowCount.getAsLong());
            }
            writeOutcome(reply, json);
            json.writeEndObject();
            json.writeRaw('\n');
        }
    }

    /** Writes the members that are known once the rows have been read. */
    static void writeOutcome(Reply reply, JsonGenerator json) throws IOException {
        if (reply.rowsWritten().isPresent()) {
            json.writeNumberField("rowsWritten", reply.rowsWritten().getAsLong());
        }
        if (!reply.warnings().isEmpty()) {
            writeTexts("warnings", reply.warnings(), json);
        }
        Stats stats = reply.stats();
        json.writeObjectFieldStart("stats");
        json.writeStringField("route", stats.route());
        json.writeNumberField("elapsedMs", Math.round(stats.elapsedMs() * 1000) / 1000.0);
        json.writeNumberField("partitionsRead", stats.partitionsRead());
        json.writeNumberField("partitionsTotal", stats.partitionsTotal());
        json.writeNumberField("rowsScanned", stats.rowsScanned());
        writeTexts("derivedPredicates", stats.derivedPredicates(), json);
        writeTexts("summaries", stats.summaries(), json);
        json.writeEndObject();
    }

    private static void writeColumns(List<ResultColumn> columns, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("columns");
        for (ResultColumn column : columns) {
            json.writeStartObject();
            json.writeStringField("name", column.name());
            json.writeStringField("type", TypeNames.of(column.declaredType()));
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    /** Tells whether rows are left. */
    private boolean writeRows(Reply reply, List<ResultColumn> columns, JsonGenerator json) throws IOException {
        Iterator<List<Object>> rows = reply.rows();
        for (long written = 0; written < limit && rows.hasNext(); written++) {
            List<Object> row = rows.next();
            json.writeStartArray();
            for (int i = 0; i < columns.size(); i++) {
                JsonValues.write(row.get(i), columns.get(i).type(), json);
            }
            json.writeEndArray();
        }
        return rows.hasNext();
    }

    private static void writeTexts(String name, List<String> texts, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart(name);
        for (String text : texts) {
            json.writeString(text);
        }
        json.writeEndArray();
    }
}

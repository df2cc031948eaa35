package io.carbide.presto;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.collect.Iterables;
import io.carbide.presto.ClientQuery.Progress;
import io.carbide.presto.function.Flavor;
import io.carbide.router.result.Reply;
import io.carbide.router.result.ResultColumn;
import io.carbide.state.error.CarbideException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Writes one statement's replies. A field that is absent is left out, since clients test for keys and not for null. */
final class PageWriter {
    private static final JsonFactory JSON = new JsonFactory();
    private static final int PAGE_BYTES = 1 << 20;
    /** A last page is kept for minutes, so a larger one is followed by an empty one. */
    private static final int LAST_PAGE_BYTES = 16 << 10;
    /** Clients show progress in splits, which have no counterpart here. */
    private static final int SPLITS = 100;

    private final String id;
    private final String baseUrl;
    private final Flavor flavor;
    private final Work work;
    private final ColumnEncoding encoding;
    private long rowsSent;
    private boolean complete;

    private interface Fields {
        void write(JsonGenerator json, ByteArrayOutputStream written) throws IOException;
    }

    PageWriter(String id, String baseUrl, Flavor flavor, Work work) {
        this.id = id;
        this.baseUrl = baseUrl;
        this.flavor = flavor;
        this.work = work;
        this.encoding = new ColumnEncoding(flavor);
    }

    boolean isComplete() {
        return complete;
    }

    Page status(Progress progress) {
        return page((json, written) -> writeStats(json, progress.state(), progress));
    }

    Page pending(Progress progress, long nextToken) {
        return page((json, written) -> {
            writeNext(json, nextToken);
            writeStats(json, progress.state(), progress);
        });
    }

    Page failed(Progress progress, CarbideException failure) {
        return page((json, written) -> {
            writeStats(json, "FAILED", progress);
            ErrorEncoding.write(json, failure);
        });
    }

    /** The next rows of a query, or the outcome of an update. */
    Page rows(Progress progress, @Nullable Reply reply, long nextToken) {
        Page page = page((json, written) -> {
            if (reply == null || work.isUpdate(reply)) {
                writeUpdate(json, reply == null ? OptionalLong.empty() : reply.rowsWritten());
                complete = true;
            } else {
                List<ResultColumn> columns = work.columnsOf(reply);
                encoding.writeColumns(json, columns);
                complete = writeRows(json, written, columns, reply.rows()) < LAST_PAGE_BYTES
                        && !reply.rows().hasNext();
            }
            if (complete) {
                writeWarnings(json, Iterables.concat(work.warnings(), reply == null ? List.of() : reply.warnings()));
            } else {
                writeNext(json, nextToken);
            }
            writeStats(json, complete ? "FINISHED" : "RUNNING", progress);
        });
        return complete ? new Page(page.json(), work.headers()) : page;
    }

    private void writeUpdate(JsonGenerator json, OptionalLong count) throws IOException {
        json.writeStringField("updateType", work.effect().verb());
        if (count.isPresent()) {
            json.writeNumberField("updateCount", count.getAsLong());
        }
        // Presto answers DDL with one true, and Trino with nothing, which is what their shells expect to print.
        if (count.isEmpty() && flavor == Flavor.TRINO) {
            encoding.writeColumns(json, List.of());
            return;
        }
        ResultColumn column = count.isPresent()
                ? new ResultColumn("rows", DataTypes.LongType)
                : new ResultColumn("result", DataTypes.BooleanType);
        encoding.writeColumns(json, List.of(column));
        json.writeFieldName("data");
        json.writeRawValue("[[" + (count.isPresent() ? Long.toString(count.getAsLong()) : "true") + "]]");
    }

    /** Returns about how many bytes the rows took. */
    private int writeRows(
            JsonGenerator json, ByteArrayOutputStream written, List<ResultColumn> columns, Iterator<List<Object>> rows)
            throws IOException {
        if (!rows.hasNext()) {
            return 0;
        }
        int start = written.size() + json.getOutputBuffered();
        json.writeArrayFieldStart("data");
        do {
            List<Object> row = rows.next();
            json.writeStartArray();
            for (int i = 0; i < columns.size(); i++) {
                encoding.writeValue(
                        json, row.get(i), columns.get(i).type(), columns.get(i).digits());
            }
            json.writeEndArray();
            rowsSent++;
        } while (written.size() < PAGE_BYTES && rows.hasNext());
        json.writeEndArray();
        return written.size() + json.getOutputBuffered() - start;
    }

    private void writeNext(JsonGenerator json, long token) throws IOException {
        json.writeStringField("nextUri", baseUrl + "/v1/statement/" + id + "/" + token);
    }

    private void writeStats(JsonGenerator json, String state, Progress progress) throws IOException {
        boolean queued = state.equals("QUEUED");
        int done = (int) (progress.share() * SPLITS);
        json.writeObjectFieldStart("stats");
        json.writeStringField("state", state);
        json.writeBooleanField("queued", queued);
        json.writeBooleanField("scheduled", !queued);
        json.writeNumberField("nodes", queued ? 0 : 1);
        json.writeNumberField("totalSplits", SPLITS);
        json.writeNumberField("completedSplits", done);
        json.writeNumberField("progressPercentage", progress.share() * 100);
        json.writeNumberField("elapsedTimeMillis", progress.elapsedMillis());
        json.writeNumberField("processedRows", rowsSent);
        json.writeEndObject();
    }

    private static void writeWarnings(JsonGenerator json, Iterable<String> warnings) throws IOException {
        json.writeArrayFieldStart("warnings");
        for (String warning : warnings) {
            json.writeStartObject();
            json.writeFieldName("warningCode");
            json.writeRawValue("{\"code\":1,\"name\":\"CARBIDE_WARNING\"}");
            json.writeStringField("message", warning);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private Page page(Fields fields) {
        ByteArrayOutputStream written = new ByteArrayOutputStream(2048);
        try (JsonGenerator json = JSON.createGenerator(written)) {
            json.writeStartObject();
            json.writeStringField("id", id);
            json.writeStringField("infoUri", baseUrl + "/v1/query/" + id);
            fields.write(json, written);
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Page(written.toByteArray(), Map.of());
    }
}

package io.carbide.service.http;

import com.google.common.primitives.Longs;
import io.carbide.router.format.ArrowRows;
import io.carbide.router.format.ParquetRows;
import io.carbide.router.result.Reply;
import io.carbide.service.format.CsvRows;
import io.carbide.state.error.ErrorCode;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** A way to write a statement's reply, row by row. */
interface ResultFormat {
    Map<String, String> NAMES_BY_TYPE = Map.of(
            "text/csv",
            "csv",
            NdjsonResult.TYPE,
            "ndjson",
            BinaryResult.PARQUET_TYPE,
            "parquet",
            BinaryResult.ARROW_TYPE,
            "arrow");

    String contentType();

    /**
     * Writes the whole reply, and neither flushes nor closes the stream.
     *
     * @throws CarbideException if the rows failed, after saying so in the stream where the format has a way to
     */
    void write(Reply reply, OutputStream out) throws IOException;

    /** The format named by {@code ?format=}, or else by the first type in {@code Accept}. */
    static ResultFormat requestedBy(Context context) {
        String name = context.queryString() == null ? null : context.queryParam("format");
        if (name == null) {
            String accept = Objects.requireNonNullElse(context.header("Accept"), "");
            name = NAMES_BY_TYPE.entrySet().stream()
                    .filter(format -> accept.startsWith(format.getKey()))
                    .map(Map.Entry::getValue)
                    .findAny()
                    .orElse("json");
        }
        String limit = context.queryString() == null ? null : context.queryParam("limit");
        Long rows = limit == null ? Long.valueOf(Long.MAX_VALUE) : Longs.tryParse(limit);
        if (rows == null || rows < 0 || (limit != null && !name.equalsIgnoreCase("json"))) {
            throw ErrorCode.INVALID_REQUEST.error("limit takes a number of rows, and goes only with the format json");
        }
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "json" -> new JsonResult(rows);
            case "ndjson" -> new NdjsonResult();
            case "csv" ->
                new CsvResult(
                        "true".equals(context.queryParam("verbatim"))
                                ? CsvRows.Formulas.VERBATIM
                                : CsvRows.Formulas.MARKED);
            case "parquet" -> new BinaryResult(BinaryResult.PARQUET_TYPE, ParquetRows::write);
            case "arrow" -> new BinaryResult(BinaryResult.ARROW_TYPE, ArrowRows::write);
            default ->
                throw ErrorCode.INVALID_REQUEST.error(
                        "Unknown format '%s'. Use json, ndjson, csv, parquet or arrow", name);
        };
    }
}

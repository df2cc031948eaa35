package io.carbide.service.client;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** The reply to a statement, read row by row as it arrives. Each row is a JSON array. */
public final class RemoteResult implements Iterator<JsonNode>, AutoCloseable {
    /** A column's name and its type in Spark SQL's spelling. */
    public record Column(String name, String type) {}

    private final JsonParser parser;
    private final ObjectNode members = JsonNodeFactory.instance.objectNode();
    private final List<Column> columns = new ArrayList<>();
    private @Nullable JsonNode next;
    private boolean finished;
    private long rowsRead;

    RemoteResult(JsonParser parser) throws IOException {
        this.parser = parser;
        if (parser.nextToken() != JsonToken.START_OBJECT || !readMembersUpToRows()) {
            parser.close();
            throw new JsonParseException(parser, "The reply has no rows");
        }
        for (JsonNode column : members.path("columns")) {
            columns.add(
                    new Column(column.path("name").asText(), column.path("type").asText()));
        }
    }

    public List<Column> columns() {
        return Collections.unmodifiableList(columns);
    }

    public List<String> columnNames() {
        return columns.stream().map(Column::name).toList();
    }

    /** @throws ClientException if the statement or the connection failed after the first rows */
    @Override
    public boolean hasNext() {
        if (next != null || finished) {
            return next != null;
        }
        try {
            if (parser.nextToken() == JsonToken.START_ARRAY) {
                next = parser.readValueAsTree();
                return true;
            }
            finished = true;
            readMembersUpToRows();
            return false;
        } catch (IOException e) {
            throw ClientException.failed(
                    "The reply broke off after " + rowsRead + " rows: the result is incomplete", e);
        }
    }

    @Override
    public JsonNode next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        JsonNode row = requireNonNull(next);
        next = null;
        rowsRead++;
        return row;
    }

    public List<JsonNode> toList() {
        List<JsonNode> rows = new ArrayList<>();
        forEachRemaining(rows::add);
        return rows;
    }

    public long rowsRead() {
        return rowsRead;
    }

    /** A member that follows the rows, such as {@code stats} or {@code warnings}. Skips any rows not yet read. */
    public JsonNode trailer(String name) {
        while (hasNext()) {
            next();
        }
        return members.path(name);
    }

    private boolean readMembersUpToRows() throws IOException {
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            if (name.equals("rows")) {
                return true;
            }
            JsonNode value = parser.readValueAsTree();
            if (name.equals("error")) {
                throw ClientException.of(value, false);
            }
            members.set(name, value);
        }
        return false;
    }

    @Override
    public void close() {
        try {
            parser.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

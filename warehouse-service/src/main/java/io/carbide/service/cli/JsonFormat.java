package io.carbide.service.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.carbide.router.format.ColumnKeys;
import io.carbide.service.client.RemoteResult;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** One JSON array for each result, with an object for each row. A result that fails midway is left unclosed. */
final class JsonFormat implements RowFormat {
    @Override
    public void print(RemoteResult result, Terminal terminal) throws IOException {
        List<String> keys = ColumnKeys.of(result.columnNames());
        Writer out = terminal.out();
        out.write("[");
        String separator = "";
        while (result.hasNext()) {
            JsonNode row = result.next();
            ObjectNode object = JsonNodeFactory.instance.objectNode();
            for (int i = 0; i < keys.size(); i++) {
                object.set(keys.get(i), row.get(i));
            }
            out.write(separator + object);
            separator = ",\n ";
        }
        out.write("]\n");
    }
}

package io.carbide.service.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.carbide.service.client.RemoteResult;
import java.io.IOException;
import java.io.Writer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One JSON array for each result, with an object for each row. A result that fails midway is left unclosed. */
final class JsonFormat implements RowFormat {
    @Override
    public void print(RemoteResult result, Terminal terminal) throws IOException {
        List<String> keys = distinctNames(result.columns());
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

    /** A join may give two columns one name, and an object would keep only the last. */
    private static List<String> distinctNames(List<RemoteResult.Column> columns) {
        Set<String> names = new LinkedHashSet<>();
        for (RemoteResult.Column column : columns) {
            String name = column.name();
            for (int copy = 2; !names.add(name); copy++) {
                name = column.name() + "_" + copy;
            }
        }
        return List.copyOf(names);
    }
}

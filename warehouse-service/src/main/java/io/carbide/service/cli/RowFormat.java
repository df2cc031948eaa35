package io.carbide.service.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbide.service.client.RemoteResult;
import java.io.IOException;

/** A way to print rows. None holds a whole result in memory. */
interface RowFormat {
    void print(RemoteResult result, Terminal terminal) throws IOException;

    /** A value that is not NULL as text; arrays, maps and structs as JSON. */
    static String text(JsonNode value) {
        return value.isContainerNode() ? value.toString() : value.asText();
    }
}

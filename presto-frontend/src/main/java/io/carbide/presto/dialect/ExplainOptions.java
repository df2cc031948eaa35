package io.carbide.presto.dialect;

import io.carbide.state.error.ErrorCode;
import java.util.HashMap;
import java.util.Map;

/** Translates what stands between EXPLAIN and its statement. */
final class ExplainOptions {
    private ExplainOptions() {}

    /** Carbide's words for the same, with EXPLAIN. */
    static String read(Cursor in) {
        boolean runs = in.accept("ANALYZE");
        in.accept("VERBOSE");
        Lexeme at = in.peek();
        Map<String, String> options = new HashMap<>();
        if (in.isAt("(", "TYPE") || in.isAt("(", "FORMAT")) {
            in.parenthesized(() -> in.list(() -> in.expectAny("TYPE", "FORMAT").equals("TYPE")
                    ? options.put("TYPE", in.expectAny("LOGICAL", "DISTRIBUTED", "VALIDATE", "IO"))
                    : options.put("FORMAT", in.expectAny("TEXT", "GRAPHVIZ", "JSON"))));
        }
        String type = options.getOrDefault("TYPE", "DISTRIBUTED");
        String format = options.getOrDefault("FORMAT", "TEXT");
        if (runs && !type.equals("DISTRIBUTED")) {
            throw in.error(ErrorCode.NOT_SUPPORTED, "EXPLAIN ANALYZE with TYPE " + type + " is not supported", at);
        }
        // Both engines answer TYPE IO in JSON, also for FORMAT TEXT.
        if (type.equals("VALIDATE") || (type.equals("IO") && !format.equals("GRAPHVIZ"))) {
            return "EXPLAIN (TYPE " + type + ") ";
        }
        if (!format.equals("TEXT")) {
            throw in.error(
                    ErrorCode.NOT_SUPPORTED,
                    "EXPLAIN with TYPE " + type + " and FORMAT " + format + " is not supported",
                    at);
        }
        return runs ? "EXPLAIN ANALYZE " : "EXPLAIN ";
    }
}

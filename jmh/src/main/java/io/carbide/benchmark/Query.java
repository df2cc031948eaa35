package io.carbide.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;

/** A query on the TPC-H tables, in SQL that all peers accept. */
record Query(String name, String text) {
    /** The generator's own text. */
    static List<Query> tpch() {
        return read("io/trino/tpch/queries", 22).stream()
                .map(query -> new Query(
                        query.name,
                        query.text
                                .replaceAll("decimal '([\\d.]+)'", "$1")
                                .replaceAll("date\\(('[\\d-]+')\\)", "DATE $1")
                                .replaceAll("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);", "WITH revenue AS ($1)")
                                .replace(";", "")))
                .toList();
    }

    /** With windows, unions, rollups and repeated CTEs, which TPC-H lacks. */
    static List<Query> snowflake() {
        return read("io/carbide/benchmark/snowflake", 8);
    }

    private static List<Query> read(String folder, int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(number -> new Query("Q" + number, withoutComments(folder + "/q" + number + ".sql")))
                .toList();
    }

    private static String withoutComments(String resource) {
        try {
            return Resources.toString(Resources.getResource(resource), UTF_8).replaceAll("--.*", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.commons.lang3.StringUtils;

/**
 * What a warehouse should hold, and the writes that change it.
 *
 * @param rows each id's value; its partition is by {@code id % 1000}
 * @param bounds of the range partitions
 * @param copies other tables, with their row counts
 */
record CrashModel(SortedMap<Long, Integer> rows, SortedSet<Integer> bounds, SortedMap<String, Integer> copies) {
    static final CrashModel EMPTY = new CrashModel(new TreeMap<>(), new TreeSet<>(Set.of(500, 1000)), new TreeMap<>());
    private static final String PROPERTIES =
            "TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='500, 1000', 'SORT_COLUMNS'='id', 'LEARNED_MAPPINGS'='v', 'INDEX.by_v'='v')";

    static void create(Server server) {
        server.sql("CREATE TABLE t (id BIGINT, v INT) PARTITIONED BY (k INT) " + PROPERTIES);
        server.sql("CREATE MATERIALIZED VIEW by_v AS SELECT v, sum(id) AS ids FROM t GROUP BY v");
    }

    enum Kind {
        LOAD,
        OVERWRITE,
        SPLIT,
        REPARTITION,
        UPDATE,
        COMPACT,
        INSERT,
        DELETE,
        MERGE,
        RESTORE,
        REPLACE,
        CREATE,
        DROP,
        UNDROP;

        /** The writes that give one of this kind something to do. */
        List<Kind> needs() {
            return switch (this) {
                case LOAD, INSERT, SPLIT, CREATE -> List.of();
                case OVERWRITE, REPARTITION, UPDATE, DELETE, MERGE, RESTORE, REPLACE -> List.of(LOAD);
                case COMPACT -> List.of(LOAD, LOAD);
                case DROP -> List.of(CREATE);
                case UNDROP -> List.of(CREATE, DROP);
            };
        }
    }

    record Write(Kind kind, String path, String body, CrashModel after) {}

    /** @param serial is one more than that of the write before, which was the last of {@link Kind#needs} */
    Write next(Kind kind, int serial, Random random, Server server) {
        CrashModel after = new CrashModel(new TreeMap<>(rows), new TreeSet<>(bounds), new TreeMap<>(copies));
        if (kind == Kind.LOAD) {
            StringBuilder csv = new StringBuilder("id,v,k\n");
            LongStream.range(serial * 1000L, serial * 1000L + 1000).forEach(id -> {
                after.rows.put(id, serial);
                csv.append("%d,%d,%d\n".formatted(id, serial, id % 1000));
            });
            return new Write(kind, "/api/v1/load?table=t&label=load" + serial, csv.toString(), after);
        }
        return new Write(
                kind, "/api/v1/sql", Server.statement(after.change(kind, serial, random, server), Map.of()), after);
    }

    private String change(Kind kind, int serial, Random random, Server server) {
        switch (kind) {
            case OVERWRITE -> {
                rows.keySet().removeIf(id -> (id + serial) % 3 == 0);
                return "INSERT OVERWRITE t SELECT * FROM t WHERE (id + %d) %% 3 <> 0".formatted(serial);
            }
            case UPDATE -> {
                rows.replaceAll((id, value) -> id % 7 == serial % 7 ? -serial : value);
                return "UPDATE t SET v = %d WHERE id %% 7 = %d".formatted(-serial, serial % 7);
            }
            case SPLIT -> {
                int bound = newBound(random);
                int upper = bounds.tailSet(bound).first();
                bounds.add(bound);
                return "ALTER TABLE t SPLIT PARTITION FOR ('%d') INTO ('%d', '%d')".formatted(bound, bound, upper);
            }
            case REPARTITION -> {
                bounds.add(newBound(random));
                return "ALTER TABLE t REPARTITION BY (k) TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='%s')"
                        .formatted(StringUtils.join(bounds, ", "));
            }
            case CREATE -> {
                copies.put("copy" + serial, rows.size());
                return "CREATE TABLE copy%d AS SELECT * FROM t".formatted(serial);
            }
            case DROP -> {
                copies.remove("copy" + (serial - 1));
                return "DROP TABLE copy" + (serial - 1);
            }
            case UNDROP -> {
                copies.put("copy" + (serial - 2), rows.size());
                return "UNDROP TABLE copy" + (serial - 2);
            }
            case INSERT -> {
                rows.put(serial * 1000L, serial);
                return "INSERT INTO t VALUES (%d, %d, 0)".formatted(serial * 1000L, serial);
            }
            case DELETE -> {
                rows.keySet().removeIf(id -> id % 5 == serial % 5);
                return "DELETE FROM t WHERE id %% 5 = %d".formatted(serial % 5);
            }
            case MERGE -> {
                // So few rows that their files are only marked.
                long first = serial * 1000L - 5000;
                for (long id = Math.max(0, first); id < serial * 1000L + 1000; id += 50) {
                    if (id % 100 == 0 && rows.containsKey(id)) {
                        rows.remove(id);
                    } else {
                        rows.put(id, serial);
                    }
                }
                return ("MERGE INTO t USING (SELECT id, %d AS v, int(id %% 1000) AS k FROM range(%d, %d, 50)) s ON t.id = s.id"
                                + " WHEN MATCHED AND s.id %% 100 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *")
                        .formatted(serial, Math.max(0, first), serial * 1000L + 1000);
            }
            case RESTORE -> {
                rows.keySet().removeIf(id -> id / 1000 == serial - 1);
                String load = server.rows("SHOW VERSIONS FOR TABLE t").stream()
                        .filter(row -> row.contains("|LOAD|"))
                        .findFirst()
                        .orElseThrow();
                return "RESTORE TABLE t TO VERSION AS OF " + (Long.parseLong(load.split("\\|")[0]) - 1);
            }
            case REPLACE -> {
                rows.keySet().removeIf(id -> id % 2 == serial % 2);
                bounds.retainAll(EMPTY.bounds);
                return "CREATE OR REPLACE TABLE t PARTITIONED BY (k) %s AS SELECT * FROM t WHERE id %% 2 <> %d"
                        .formatted(PROPERTIES, serial % 2);
            }
            default -> {
                return "ALTER TABLE t COMPACT 'major'";
            }
        }
    }

    private int newBound(Random random) {
        return random.ints(1, 1000)
                .filter(value -> !bounds.contains(value))
                .findFirst()
                .orElseThrow();
    }

    static CrashModel read(Server server) {
        CrashModel found = new CrashModel(new TreeMap<>(), new TreeSet<>(), new TreeMap<>());
        for (JsonNode row : server.sql("SELECT id, v FROM t").path("rows")) {
            assertThat(found.rows.put(row.get(0).asLong(), row.get(1).asInt()))
                    .as("a second %s", row)
                    .isNull();
        }
        assertThat(server.rows("SELECT * FROM by_v")).containsExactlyInAnyOrderElementsOf(found.sums());
        server.sql("SHOW PARTITIONS t").path("rows").forEach(row -> Pattern.compile("k < (\\d+)")
                .matcher(row.get(0).asText())
                .results()
                .forEach(bound -> found.bounds.add(Integer.valueOf(bound.group(1)))));
        List<String> counts = server.rows("SHOW TABLES LIKE 'copy*'").stream()
                .map(row -> "SELECT '%1$s', count(id) FROM %1$s".formatted(row.split("\\|")[1]))
                .toList();
        if (!counts.isEmpty()) {
            server.sql(String.join(" UNION ALL ", counts))
                    .path("rows")
                    .forEach(row ->
                            found.copies.put(row.get(0).asText(), row.get(1).asInt()));
        }
        return found;
    }

    @Override
    public String toString() {
        return rows.size() + " rows with hash " + rows.hashCode() + ", bounds " + bounds + ", " + copies;
    }

    /** For each way of reading the table. */
    static List<Onlooker.Question<CrashModel>> questions() {
        return List.of(
                new Onlooker.Question<>("SELECT id, v FROM t", "auto", model -> model.rowsWhere(id -> true)),
                new Onlooker.Question<>(
                        "SELECT id, v FROM t WHERE id IN (1000, 1001, 1002, 1003, 1004, 1005, 1006)",
                        "auto",
                        model -> model.rowsWhere(id -> id >= 1000 && id <= 1006)),
                new Onlooker.Question<>("SELECT * FROM by_v", "auto", CrashModel::sums),
                new Onlooker.Question<>(
                        "SELECT v, sum(id) FROM t WHERE k + id >= 0 GROUP BY v", "spark", CrashModel::sums));
    }

    List<String> rowsWhere(LongPredicate hasId) {
        return rows.entrySet().stream()
                .filter(row -> hasId.test(row.getKey()))
                .map(row -> row.getKey() + "|" + row.getValue())
                .toList();
    }

    private List<String> sums() {
        return rows.keySet().stream()
                .collect(Collectors.groupingBy(rows::get, Collectors.summingLong(id -> id)))
                .entrySet()
                .stream()
                .map(group -> group.getKey() + "|" + group.getValue())
                .toList();
    }
}

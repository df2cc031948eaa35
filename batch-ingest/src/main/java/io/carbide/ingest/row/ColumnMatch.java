package io.carbide.ingest.row;

import io.carbide.ingest.file.Format;
import io.carbide.ingest.file.Header;
import io.carbide.ingest.file.Names;
import io.carbide.ingest.value.Field;
import io.carbide.ingest.value.TargetColumn;
import io.carbide.state.error.ErrorCode;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.BinaryType;

/**
 * Which field of each file fills which column, matched by name.
 *
 * @param columns the columns that rows will have: the table's, less those left for it to compute
 * @param fields for each header, the field of each column, or -1 where the file has none
 * @param defaults by name, the values of the columns that get something else than NULL where a row leaves them out
 */
public record ColumnMatch(
        List<TargetColumn> columns,
        Map<Header, List<Integer>> fields,
        Map<String, Literal> defaults,
        boolean ignoresExtra)
        implements Serializable {
    /** What to do with a field that is not a column. */
    public enum Extra {
        REFUSE,
        IGNORE
    }

    public static ColumnMatch of(List<Header> headers, Target target, Extra extra, Consumer<String> warnings) {
        Map<Header, Map<String, Integer>> found = new LinkedHashMap<>();
        headers.forEach(header -> found.computeIfAbsent(header, key -> match(header, target, extra, warnings)));
        List<TargetColumn> columns = target.columns().stream()
                .filter(column -> !target.computed().contains(column.name())
                        || found.values().stream().anyMatch(fields -> fields.containsKey(column.name())))
                .toList();
        Map<Header, List<Integer>> fields = new HashMap<>();
        found.forEach((header, byName) -> {
            checkMissing(
                    header,
                    columns.stream()
                            .map(TargetColumn::name)
                            .filter(name -> !byName.containsKey(name))
                            .toList(),
                    target,
                    warnings);
            fields.put(
                    header,
                    columns.stream()
                            .map(column -> byName.getOrDefault(column.name(), -1))
                            .toList());
        });
        return new ColumnMatch(columns, fields, target.defaults(), extra == Extra.IGNORE);
    }

    private static Map<String, Integer> match(Header header, Target target, Extra extra, Consumer<String> warnings) {
        Map<String, List<TargetColumn>> byKey =
                target.columns().stream().collect(Collectors.groupingBy(column -> Names.key(column.name())));
        Map<String, Integer> fields = new HashMap<>();
        List<String> unknown = new ArrayList<>();
        for (int i = 0; i < header.names().size(); i++) {
            String name = header.names().get(i);
            if (!header.isNamed(i)) {
                continue;
            }
            Optional<TargetColumn> column = choose(name, byKey.getOrDefault(Names.key(name), List.of()));
            if (column.isEmpty()) {
                unknown.add(Field.show(name));
                continue;
            }
            checkType(header, i, column.get());
            Integer earlier = fields.put(column.get().name(), i);
            if (earlier != null) {
                throw ErrorCode.INVALID_FILE.error(
                        "%s names the column %s twice, as %s and %s. Name its fields with --columns and --skip-lines 1",
                        header.file(),
                        column.get().name(),
                        Field.show(header.names().get(earlier)),
                        Field.show(name));
            }
        }
        if (!unknown.isEmpty() && extra == Extra.REFUSE) {
            throw ErrorCode.COLUMN_NOT_FOUND.error(
                    "%s has %s, which the table lacks; its columns are %s. Leave out what it lacks with --ignore-extra",
                    header.file(), listed(unknown), String.join(", ", target.names()));
        }
        if (!unknown.isEmpty()) {
            warnings.accept("%s: left out %s, which the table lacks".formatted(header.file(), listed(unknown)));
        }
        return fields;
    }

    /** Where columns differ only in punctuation, as a_b and ab do, the name must be spelled like one of them. */
    private static Optional<TargetColumn> choose(String name, List<TargetColumn> similar) {
        return similar.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst()
                .or(() -> similar.stream()
                        .filter(column -> similar.size() == 1 || column.name().equals(Names.column(name)))
                        .findFirst());
    }

    /** Bytes travel as base64, which any text column would take for the value itself. */
    private static void checkType(Header header, int field, TargetColumn column) {
        if (!header.types().isEmpty()
                && (header.types().get(field) instanceof BinaryType) != (column.type() instanceof BinaryType)) {
            throw ErrorCode.INVALID_FILE.error(
                    "%s stores %s as %s, which cannot be loaded into a column of type %s",
                    header.file(),
                    column.name(),
                    header.types().get(field).sql(),
                    column.type().sql());
        }
    }

    private static void checkMissing(Header header, List<String> missing, Target target, Consumer<String> warnings) {
        // Programs that write JSON often leave out a key whose value is null.
        boolean omitsNulls = header.format() == Format.JSONL;
        if (missing.isEmpty() || (omitsNulls && header.names().isEmpty())) {
            return;
        }
        List<String> required = missing.stream()
                .filter(name -> target.computed().contains(name)
                        || !(omitsNulls
                                || target.added().contains(name)
                                || target.defaults().containsKey(name)))
                .toList();
        if (!required.isEmpty()) {
            throw ErrorCode.COLUMN_NOT_FOUND.error(
                    "%s lacks %s. Only a column that was added after the table was created, or has a default, may be missing",
                    header.file(), listed(required));
        }
        missing.stream()
                .collect(Collectors.groupingBy(
                        name -> target.defaults().containsKey(name) ? "the default" : "NULL",
                        TreeMap::new,
                        Collectors.toList()))
                .forEach((value, names) -> warnings.accept(
                        "%s lacks %s; its rows get %s there".formatted(header.file(), listed(names), value)));
    }

    private static String listed(List<String> names) {
        return (names.size() == 1 ? "the column " : "the columns ") + String.join(", ", names);
    }
}

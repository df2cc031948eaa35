package io.carbide.ingest.row;

import com.google.common.collect.Maps;
import io.carbide.ingest.file.ColumnFinder;
import io.carbide.ingest.file.Format;
import io.carbide.ingest.file.Header;
import io.carbide.ingest.value.Field;
import io.carbide.ingest.value.TargetColumn;
import io.carbide.state.error.ErrorCode;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Which field of each file fills which column, matched by name.
 *
 * @param fields for each header, the field of each column, or -1 where the file has none
 * @param gaps for a header that has enough only for rows that delete, what is wrong with any other
 */
public record ColumnMatch(
        Target target, Map<Header, List<Integer>> fields, Map<Header, String> gaps, boolean ignoresExtra)
        implements Serializable {

    /** What to do with a field that is not a column. */
    public enum Extra {
        REFUSE,
        IGNORE,
        /** It has become one by now, unless it has no value. */
        ADD
    }

    public static ColumnMatch of(List<Header> headers, Target target, Extra extra, Consumer<String> warnings) {
        Map<Header, List<Integer>> fields = new HashMap<>();
        Map<Header, String> gaps = new HashMap<>();
        for (Header header : new LinkedHashSet<>(headers)) {
            Map<String, Integer> byName = match(header, target, extra, warnings);
            List<String> missing = target.names().stream()
                    .filter(name ->
                            !byName.containsKey(name) && !target.computed().containsKey(name))
                    .toList();
            checkMissing(header, missing, target, warnings).ifPresent(gap -> gaps.put(header, gap));
            fields.put(
                    header,
                    target.names().stream()
                            .map(name -> byName.getOrDefault(name, -1))
                            .toList());
        }
        if (!target.changes().signals().isEmpty()) {
            checkSignals(headers, target);
        }
        return new ColumnMatch(target, fields, gaps, extra == Extra.IGNORE);
    }

    /** JSON may lack a field of {@code --delete-when}. But if another is left out, that may be the one that was meant. */
    private static void checkSignals(List<Header> headers, Target target) {
        ColumnFinder finder = new ColumnFinder(target.names());
        Set<String> absent = new TreeSet<>(target.changes().signals());
        Set<String> unused = new LinkedHashSet<>();
        for (Header header : headers) {
            header.names().forEach(name -> finder.find(name).ifPresent(absent::remove));
            header.fieldsBeyond(target.names())
                    .forEach(field -> unused.add(Field.show(header.names().get(field))));
        }
        if (!absent.isEmpty() && !unused.isEmpty()) {
            throw ErrorCode.COLUMN_NOT_FOUND.error(
                    "--delete-when names %s, which is neither a column of the table nor a field of any row. The rows also have %s. If none of them deletes, leave out --delete-when",
                    String.join(", ", absent), String.join(", ", unused));
        }
    }

    /** Leaves the other columns unread in files that declare their types. Text is parsed anyway, so all of it is still checked. */
    public ColumnMatch readingOnly(List<TargetColumn> needed) {
        Set<TargetColumn> kept = Set.copyOf(needed);
        Map<Header, List<Integer>> fewer = new HashMap<>();
        fields.forEach((header, all) -> fewer.put(
                header,
                IntStream.range(0, all.size())
                        .mapToObj(i -> header.declaresType(all.get(i))
                                        && !kept.contains(target.columns().get(i))
                                ? -1
                                : all.get(i))
                        .toList()));
        return new ColumnMatch(target, fewer, gaps, ignoresExtra);
    }

    /** Whether any file has a field for the column. */
    public boolean reads(String column) {
        int position = target.names().indexOf(column);
        return fields.values().stream().anyMatch(ofFile -> ofFile.get(position) >= 0);
    }

    private static Map<String, Integer> match(Header header, Target target, Extra extra, Consumer<String> warnings) {
        Map<String, TargetColumn> byName = Maps.uniqueIndex(target.columns(), TargetColumn::name);
        ColumnFinder finder = new ColumnFinder(target.names());
        Map<String, Integer> fields = new HashMap<>();
        List<String> unknown = new ArrayList<>();
        for (int i = 0; i < header.names().size(); i++) {
            String name = header.names().get(i);
            if (!header.isNamed(i)) {
                continue;
            }
            Optional<TargetColumn> column = finder.find(name).map(byName::get);
            if (column.isEmpty()) {
                unknown.add(Field.show(name));
                continue;
            }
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
                    "%s has %s, which the table lacks; its columns are %s. Leave out what it lacks with --ignore-extra, or add it with --add-columns",
                    header.file(),
                    listed(unknown),
                    target.names().stream()
                            .filter(name -> !target.changes().signals().contains(name))
                            .collect(Collectors.joining(", ")));
        }
        if (!unknown.isEmpty()) {
            warnings.accept("%s: left out %s, which the table lacks%s"
                    .formatted(
                            header.file(), listed(unknown), extra == Extra.ADD ? " and no row has a value for" : ""));
        }
        return fields;
    }

    /** Refuses a file whose rows cannot do without what it lacks, or says why only those that delete can. */
    private static Optional<String> checkMissing(
            Header header, List<String> missing, Target target, Consumer<String> warnings) {
        // Programs that write JSON often leave out a key whose value is null.
        boolean omitsNulls = header.format() == Format.JSONL;
        if (missing.isEmpty()
                || (header.format() != Format.CSV && header.names().isEmpty())) {
            return Optional.empty();
        }
        List<String> required = missing.stream()
                .filter(name -> !(omitsNulls
                        || target.added().contains(name)
                        || target.defaults().containsKey(name)))
                .toList();
        required.stream().filter(target.changes().signals()::contains).findAny().ifPresent(name -> {
            throw ErrorCode.COLUMN_NOT_FOUND.error(
                    "--delete-when names %s, which is neither a column of the table nor a field of %s",
                    name, header.file());
        });
        List<String> names = target.names();
        if (!required.stream().map(names::indexOf).allMatch(target.changes()::spares)) {
            throw ErrorCode.COLUMN_NOT_FOUND.error(
                    "%s lacks %s. Only a column that was added after the table was created, or has a default, may be missing",
                    header.file(), listed(required));
        }
        if (!required.isEmpty()) {
            return Optional.of("the row lacks " + listed(required) + ", as only one that deletes may");
        }
        Set<String> signals = target.changes().signals();
        missing.stream()
                .filter(signals::contains)
                .forEach(name -> warnings.accept(
                        "--delete-when names %s, which is no column of the table, and which no row of %s has. Is it spelled rightly?"
                                .formatted(name, header.file())));
        missing.stream()
                .filter(name -> !signals.contains(name))
                .collect(Collectors.groupingBy(
                        name -> target.defaults().containsKey(name) ? "the default" : "NULL",
                        TreeMap::new,
                        Collectors.toList()))
                .forEach((value, alike) -> warnings.accept(
                        "%s lacks %s; its rows get %s there".formatted(header.file(), listed(alike), value)));
        return Optional.empty();
    }

    private static String listed(List<String> names) {
        return (names.size() == 1 ? "the column " : "the columns ") + String.join(", ", names);
    }
}

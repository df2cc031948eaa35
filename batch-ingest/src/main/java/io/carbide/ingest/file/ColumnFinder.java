package io.carbide.ingest.file;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds the column that a field fills, by {@linkplain Names#key names as people write them}. */
public final class ColumnFinder {
    private final Map<String, List<String>> byKey;

    public ColumnFinder(List<String> columns) {
        this.byKey = columns.stream().collect(Collectors.groupingBy(Names::key));
    }

    /** Where columns differ only in punctuation, as a_b and ab do, the name must be spelled like one of them. */
    public Optional<String> find(String name) {
        List<String> similar = byKey.getOrDefault(Names.key(name), List.of());
        return similar.stream().filter(name::equalsIgnoreCase).findFirst().or(() -> similar.stream()
                .filter(column -> similar.size() == 1 || column.equals(Names.column(name)))
                .findFirst());
    }

    /** The same for all names that fill one column, be it one of these or one that is yet to be made. */
    String identify(String name) {
        String key = Names.key(name);
        return find(name).map(column -> "=" + column).orElse(key.isEmpty() ? "?" + name : key);
    }
}

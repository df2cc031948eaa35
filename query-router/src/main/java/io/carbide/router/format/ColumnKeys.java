package io.carbide.router.format;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Column names as the keys of a JSON object. A join may give two columns one name, and an object keeps only one. */
public final class ColumnKeys {
    private ColumnKeys() {}

    /** {@code id, id} becomes {@code id, id_2}. A name that occurs once is never changed. */
    public static List<String> of(List<String> names) {
        Set<String> given = Set.copyOf(names);
        Set<String> keys = new LinkedHashSet<>();
        for (String name : names) {
            String key = name;
            for (int copy = 2; keys.contains(key) || (copy > 2 && given.contains(key)); copy++) {
                key = name + "_" + copy;
            }
            keys.add(key);
        }
        return List.copyOf(keys);
    }
}

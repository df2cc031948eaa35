package io.carbide.governance.ranger;

import io.carbide.governance.catalog.DataName;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Function;

/** What Hive's plugin learns from the metastore: who owns a database, table or view, and which columns a table has. */
public record Catalog(Function<DataName, Optional<String>> owners, Function<DataName, Collection<String>> columns) {
    Optional<String> ownerOf(DataName name) {
        return owners.apply(name);
    }

    Collection<String> columnsOf(DataName table) {
        return columns.apply(table);
    }
}

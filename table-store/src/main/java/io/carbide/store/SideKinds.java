package io.carbide.store;

import io.carbide.store.file.IndexKind;
import io.carbide.store.file.SideKind;
import io.carbide.store.summary.Summary;
import io.carbide.store.summary.SummaryKind;
import io.carbide.store.table.TableDefinition;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** The side files that each of a table's data files is to have: one for each index and each summary. */
final class SideKinds {
    private SideKinds() {}

    static List<SideKind> of(TableDefinition table, SparkSession session) {
        return Stream.concat(
                        IndexKind.allOf(table).stream(),
                        Summary.of(table).stream().map(summary -> SummaryKind.of(summary, session)))
                .toList();
    }

    /** Needs no session. */
    static Set<String> namesOf(TableDefinition table) {
        return Stream.concat(
                        IndexKind.allOf(table).stream().map(SideKind::name),
                        Summary.of(table).stream().map(Summary::kind))
                .collect(Collectors.toSet());
    }
}

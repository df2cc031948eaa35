package io.carbide.governance.policy;

import io.carbide.governance.access.Restriction;
import io.carbide.governance.catalog.DataName;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/**
 * The row filters and masks on the tables of a statement. Statements with equal ones may share a plan or a result.
 *
 * @param byTable without the tables that have none
 * @param user empty unless one of them may depend on who reads
 */
public record InForce(Map<DataName, List<Restriction>> byTable, String user) {
    public static final InForce NONE = new InForce(Map.of(), "");

    static InForce of(Map<DataName, List<Restriction>> byTable, String reader) {
        // Each of the functions that give the reader has this word in its name.
        boolean mayNameReader = byTable.values().stream()
                .flatMap(List::stream)
                .anyMatch(restriction -> StringUtils.containsIgnoreCase(restriction.sql(), "user"));
        return new InForce(Map.copyOf(byTable), mayNameReader ? reader : "");
    }

    public boolean isEmpty() {
        return byTable.isEmpty();
    }

    public boolean includes(InForce other) {
        return byTable.entrySet().containsAll(other.byTable.entrySet());
    }

    /** Their names. Their texts are not for the reader, since a mask may hold a secret salt. */
    public List<String> describe() {
        return byTable.entrySet().stream()
                .flatMap(table -> table.getValue().stream().map(restriction -> "%s: %s on %s"
                        .formatted(restriction.isMask() ? "Mask" : "Row filter", restriction.name(), table.getKey())))
                .distinct()
                .sorted()
                .toList();
    }
}

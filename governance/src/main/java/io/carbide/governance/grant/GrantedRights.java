package io.carbide.governance.grant;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.carbide.engine.statement.Privilege;
import io.carbide.governance.access.Restriction;
import io.carbide.governance.access.Rights;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.catalog.KnownTable;
import io.carbide.state.storage.AllowedFolders;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What some grants, row filters and masks add up to. */
final class GrantedRights implements Rights {
    private final Map<DataName, Set<Privilege>> held = new HashMap<>();
    private final Set<DataName> containers = new HashSet<>();
    private final List<String> folders = new ArrayList<>();

    private final ListMultimap<DataName, Restriction> restrictions = ArrayListMultimap.create();

    GrantedRights(List<Grant> grants, List<Policy> policies) {
        policies.stream()
                .sorted(Comparator.comparing(policy -> policy.restriction().toString()))
                .filter(policy -> !restrictions.containsEntry(policy.on(), policy.restriction()))
                .forEachOrdered(policy -> restrictions.put(policy.on(), policy.restriction()));
        for (Grant grant : grants) {
            if (grant.privilege() == Privilege.EXPORT) {
                folders.add(grant.on().table());
                continue;
            }
            held.computeIfAbsent(grant.on(), name -> EnumSet.noneOf(Privilege.class))
                    .add(grant.privilege());
            containers.addAll(List.of(
                    DataName.ofDatabase(grant.on().database()), grant.on().wholeTable()));
        }
    }

    @Override
    public boolean allow(Privilege privilege, DataName name) {
        if (privilege == Privilege.EXPORT) {
            return name.isFiles() && new AllowedFolders(folders).holds(name.table());
        }
        return holds(privilege, name.wholeTable())
                || holds(privilege, DataName.ofDatabase(name.database()))
                || holds(privilege, name);
    }

    @Override
    public boolean mayRestrict() {
        return !restrictions.isEmpty();
    }

    @Override
    public List<Restriction> restrictionsOn(KnownTable table) {
        return List.copyOf(restrictions.get(table.key()));
    }

    private boolean holds(Privilege privilege, DataName name) {
        return held.getOrDefault(name, Set.of()).contains(privilege);
    }

    /** To create tables in a database is no reason to learn of those that others have there. */
    @Override
    public boolean reveal(DataName name) {
        return containers.contains(name)
                || GrantStatements.ON_TABLES.stream().anyMatch(privilege -> allow(privilege, name));
    }
}

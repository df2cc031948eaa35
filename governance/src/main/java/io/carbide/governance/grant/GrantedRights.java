package io.carbide.governance.grant;

import io.carbide.engine.statement.Privilege;
import io.carbide.governance.access.Rights;
import io.carbide.governance.catalog.DataName;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What some grants add up to. */
final class GrantedRights implements Rights {
    private final Map<DataName, Set<Privilege>> held = new HashMap<>();
    private final Set<DataName> containers = new HashSet<>();

    GrantedRights(List<Grant> grants) {
        for (Grant grant : grants) {
            held.computeIfAbsent(grant.on(), name -> EnumSet.noneOf(Privilege.class))
                    .add(grant.privilege());
            containers.addAll(List.of(
                    DataName.ofDatabase(grant.on().database()), grant.on().wholeTable()));
        }
    }

    @Override
    public boolean allow(Privilege privilege, DataName name) {
        return holds(privilege, name.wholeTable())
                || holds(privilege, DataName.ofDatabase(name.database()))
                || holds(privilege, name);
    }

    private boolean holds(Privilege privilege, DataName name) {
        return held.getOrDefault(name, Set.of()).contains(privilege);
    }

    /** To create tables in a database is no reason to learn of those that others have there. */
    @Override
    public boolean reveal(DataName name) {
        return containers.contains(name)
                || Arrays.stream(Privilege.values())
                        .anyMatch(privilege -> privilege != Privilege.CREATE && allow(privilege, name));
    }
}

package io.carbide.governance.ranger;

import io.carbide.engine.sql.Privilege;
import io.carbide.governance.DataName;
import io.carbide.governance.access.Rights;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.ranger.plugin.model.RangerPolicy;
import org.apache.ranger.plugin.policyengine.RangerAccessRequest;
import org.apache.ranger.plugin.policyengine.RangerAccessRequestImpl;
import org.apache.ranger.plugin.policyengine.RangerAccessResourceImpl;
import org.apache.ranger.plugin.policyengine.RangerAccessResult;
import org.apache.ranger.plugin.policyengine.RangerPolicyEngine;

/** Asks Ranger's engine as Hive's plugin would. Carbide applies no masks or row filters, so it denies what one covers. */
record RangerRights(RangerPolicyEngine engine, String user, Set<String> groups) implements Rights {
    @Override
    public boolean allow(Privilege privilege, DataName name) {
        String access =
                switch (privilege) {
                    case INSERT, UPDATE, DELETE -> "update";
                    case SELECT, CREATE, ALTER, DROP -> privilege.name().toLowerCase(Locale.ROOT);
                };
        boolean seesRows =
                privilege == Privilege.SELECT || privilege == Privilege.UPDATE || privilege == Privilege.DELETE;
        return ask(access, name, RangerPolicy.POLICY_TYPE_ACCESS).getIsAllowed()
                && !(seesRows
                        && ask("select", name.wholeTable(), RangerPolicy.POLICY_TYPE_ROWFILTER)
                                .isRowFilterEnabled())
                && !(privilege == Privilege.SELECT
                        && !name.column().isEmpty()
                        && ask("select", name, RangerPolicy.POLICY_TYPE_DATAMASK)
                                .isMaskEnabled());
    }

    @Override
    public boolean reveal(DataName name) {
        return ask(RangerPolicyEngine.ANY_ACCESS, name, RangerPolicy.POLICY_TYPE_ACCESS)
                        .getIsAllowed()
                && (name.column().isEmpty()
                        || Arrays.stream(Privilege.values())
                                .anyMatch(privilege -> privilege != Privilege.CREATE && allow(privilege, name)));
    }

    private RangerAccessResult ask(String access, DataName name, int policyType) {
        Map<String, Object> parts =
                new HashMap<>(Map.of("database", name.database(), "table", name.table(), "column", name.column()));
        parts.values().removeIf(""::equals);
        RangerAccessRequestImpl request =
                new RangerAccessRequestImpl(new RangerAccessResourceImpl(parts), access, user, groups, null);
        if (request.isAccessTypeAny()) {
            request.setResourceMatchingScope(RangerAccessRequest.ResourceMatchingScope.SELF_OR_DESCENDANTS);
        }
        return engine.evaluatePolicies(request, policyType, null);
    }
}

package io.carbide.governance.grant;

import io.carbide.governance.access.Restriction;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.grant.Grant.Grantee;

/**
 * A row filter or mask for one user or role.
 *
 * @param on the {@linkplain KnownTable#key key} of its table
 */
record Policy(Grantee grantee, DataName on, Restriction restriction) {
    boolean isNamed(String name, boolean isMask, DataName table) {
        return on.equals(table)
                && restriction.isMask() == isMask
                && restriction.name().equals(name);
    }
}

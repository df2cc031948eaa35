package io.carbide.governance.grant;

import io.carbide.governance.grant.Grant.Grantee;

/**
 * The right of one user or role to act for a user.
 *
 * @param user empty for all users
 * @param reachesAdministrator whether it named one. So promoting a user gives nothing to those who may act for them.
 */
record ImpersonationGrant(Grantee grantee, String user, boolean reachesAdministrator) {
    boolean covers(String name) {
        return user.isEmpty() || user.equals(name);
    }

    /** As GRANT writes it. */
    String privilege() {
        return "IMPERSONATE ON " + (user.isEmpty() ? "ALL USERS" : "USER " + user);
    }
}

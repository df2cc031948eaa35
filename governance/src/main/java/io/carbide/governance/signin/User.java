package io.carbide.governance.signin;

import java.util.Set;

/**
 * A user at one moment, whether local or from a directory. It is always whole: where the groups cannot be learned there is
 * no such value and the statement fails, since a missing group would lift the filters and denials that are meant for it.
 *
 * @param groups for Ranger's policies
 * @param rolesOfGroups only those that the configuration gives to the groups. The grants add the others
 */
public record User(String name, boolean isAdministrator, Set<String> groups, Set<String> rolesOfGroups) {
    public User {
        groups = Set.copyOf(groups);
        rolesOfGroups = Set.copyOf(rolesOfGroups);
    }

    static User of(Account account) {
        return new User(account.name(), account.administrator(), Set.copyOf(account.groups()), Set.of());
    }
}

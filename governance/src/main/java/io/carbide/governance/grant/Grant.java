package io.carbide.governance.grant;

import io.carbide.engine.statement.Privilege;
import io.carbide.governance.catalog.DataName;

/**
 * One privilege of one user or role.
 *
 * @param columnId for a grant on a column: what that stays known by when it is renamed
 */
public record Grant(Grantee grantee, Privilege privilege, DataName on, String columnId) {
    /** A user or a role. */
    public record Grantee(Kind kind, String name) {
        /** The role that every user has. */
        static final Grantee PUBLIC = new Grantee(Kind.ROLE, "public");

        static Grantee user(String name) {
            return new Grantee(Kind.USER, name);
        }

        @Override
        public String toString() {
            return kind + " " + name;
        }
    }

    /** Users and roles have names apart. */
    public enum Kind {
        USER,
        ROLE
    }

    Grant movedTo(DataName name) {
        return new Grant(grantee, privilege, name, columnId);
    }
}

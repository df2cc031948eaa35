package io.carbide.governance.access;

import io.carbide.engine.statement.Privilege;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.catalog.KnownTable;
import java.util.List;

/** What one user holds at one moment, by Carbide's grants or by Ranger's policies. */
public interface Rights {
    Rights ALL = new Rights() {
        @Override
        public boolean allow(Privilege privilege, DataName name) {
            return true;
        }

        @Override
        public boolean reveal(DataName name) {
            return true;
        }
    };

    boolean allow(Privilege privilege, DataName name);

    /** Whether the user holds something on it, or on a part of it. */
    boolean reveal(DataName name);

    /** False if {@link #restrictionsOn} gives none, for whatever table. */
    default boolean mayRestrict() {
        return false;
    }

    /** The row filters and masks that are on a table or view for the user. */
    default List<Restriction> restrictionsOn(KnownTable table) {
        return List.of();
    }

    /** Whether they tell who may create, alter and drop a database itself. Otherwise only administrators may. */
    default boolean coverDatabases() {
        return false;
    }
}

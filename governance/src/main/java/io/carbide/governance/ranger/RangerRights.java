package io.carbide.governance.ranger;

import static org.apache.ranger.plugin.model.RangerPolicy.POLICY_TYPE_ACCESS;
import static org.apache.ranger.plugin.model.RangerPolicy.POLICY_TYPE_DATAMASK;
import static org.apache.ranger.plugin.model.RangerPolicy.POLICY_TYPE_ROWFILTER;

import io.carbide.engine.statement.Privilege;
import io.carbide.governance.access.Restriction;
import io.carbide.governance.access.Rights;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.catalog.KnownTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.ranger.plugin.policyengine.RangerAccessRequest.ResourceMatchingScope;
import org.apache.ranger.plugin.policyengine.RangerAccessRequestImpl;
import org.apache.ranger.plugin.policyengine.RangerAccessResourceImpl;
import org.apache.ranger.plugin.policyengine.RangerAccessResult;
import org.apache.ranger.plugin.policyengine.RangerPolicyEngine;

/** Asks Ranger's engine as Hive's plugin would. */
final class RangerRights implements Rights {
    private static final String SELECT = "select";
    private static final String UPDATE = "update";
    private static final String NAME = "from Ranger";
    private static final long NO_POLICY = -1;

    private final RangerPolicyEngine engine;
    private final String user;
    private final Set<String> groups;
    private final Catalog catalog;
    private final Map<DataName, Optional<String>> owners = new ConcurrentHashMap<>();
    private final Map<DataName, Boolean> shownWhole = new ConcurrentHashMap<>();

    RangerRights(RangerPolicyEngine engine, String user, Set<String> groups, Catalog catalog) {
        this.engine = engine;
        this.user = user;
        this.groups = groups;
        this.catalog = catalog;
    }

    @Override
    public boolean allow(Privilege privilege, DataName name) {
        DataName table = name.wholeTable();
        Optional<String> owner = name.isFiles()
                ? Optional.empty()
                : ownerOf(privilege == Privilege.CREATE ? DataName.ofDatabase(name.database()) : table);
        return switch (privilege) {
            case SELECT -> allows(SELECT, name, owner) && (name.column().isEmpty() || !isMaskedAndDropped(name, owner));
            case INSERT, DELETE -> allows(UPDATE, name, owner) && isShownWhole(table);
            case UPDATE -> allowsUpdate(name, owner) && isShownWhole(table);
            case CREATE -> allows("create", name, owner);
            case ALTER -> allows("alter", name, owner);
            case DROP -> allows("drop", name, owner);
            case EXPORT -> name.isFiles() && allowsWriteTo(name.table());
        };
    }

    @Override
    public boolean reveal(DataName name) {
        return allows(RangerPolicyEngine.ANY_ACCESS, name, ownerOf(name.wholeTable()))
                && (name.column().isEmpty()
                        || Arrays.stream(Privilege.values())
                                .anyMatch(privilege -> privilege != Privilege.CREATE && allow(privilege, name)));
    }

    @Override
    public boolean mayRestrict() {
        return true;
    }

    @Override
    public List<Restriction> restrictionsOn(KnownTable table) {
        Optional<String> owner = ownerOf(table.name());
        List<Restriction> found = new ArrayList<>();
        RangerAccessResult filter = ask(request(SELECT, table.name(), owner), POLICY_TYPE_ROWFILTER);
        if (filter.isRowFilterEnabled()) {
            found.add(Restriction.of(NAME, table, "", filter.getFilterExpr()));
        }
        for (KnownTable.Field column : table.columns().get()) {
            RangerAccessResult mask =
                    ask(request(SELECT, table.name().withColumn(column.name()), owner), POLICY_TYPE_DATAMASK);
            if (mask.isMaskEnabled()) {
                found.add(Restriction.of(
                        NAME,
                        table,
                        column.name(),
                        HiveMasks.sqlOf(mask.getMaskType(), mask.getMaskedValue(), column)));
            }
        }
        return found;
    }

    /** An earlier version may have a column for which no mask is asked, since the table no longer has it. */
    private boolean isMaskedAndDropped(DataName column, Optional<String> owner) {
        return isMasked(column, owner)
                && !catalog.columnsOf(column.wholeTable()).contains(column.column());
    }

    @Override
    public boolean coverDatabases() {
        return true;
    }

    /** As Hive asks for INSERT OVERWRITE DIRECTORY. */
    private boolean allowsWriteTo(String folder) {
        Map<String, Object> url = new HashMap<>(Map.of("url", folder.startsWith("/") ? "file://" + folder : folder));
        return ask(
                        new RangerAccessRequestImpl(new RangerAccessResourceImpl(url), "write", user, groups, null),
                        POLICY_TYPE_ACCESS)
                .getIsAllowed();
    }

    /** Ranger matches a policy on a table with no request for a column, nor the reverse. A denial on either counts. */
    private boolean allowsUpdate(DataName name, Optional<String> owner) {
        RangerAccessResult onTable = ask(request(UPDATE, name.wholeTable(), owner), POLICY_TYPE_ACCESS);
        return name.column().isEmpty()
                ? onTable.getIsAllowed()
                        && catalog.columnsOf(name).stream()
                                .allMatch(column -> allows(UPDATE, name.withColumn(column), owner))
                : (onTable.getIsAllowed() || onTable.getPolicyId() == NO_POLICY) && allows(UPDATE, name, owner);
    }

    /**
     * Hive's plugin lets nobody write to a table that a filter or mask covers for them, and asks that as if the table had no
     * owner. It takes the first mask that matches for all columns, so each is asked too: the first may be "unmasked".
     */
    private boolean isShownWhole(DataName table) {
        return shownWhole.computeIfAbsent(table, same -> {
            Collection<String> columns = catalog.columnsOf(table);
            return Stream.of(ownerOf(table), Optional.<String>empty())
                    .distinct()
                    .noneMatch(owner -> isFiltered(table, owner)
                            || isMasked(table, owner)
                            || columns.stream().anyMatch(column -> isMasked(table.withColumn(column), owner)));
        });
    }

    private Optional<String> ownerOf(DataName name) {
        return owners.computeIfAbsent(name, catalog::ownerOf);
    }

    private boolean allows(String access, DataName name, Optional<String> owner) {
        return ask(request(access, name, owner), POLICY_TYPE_ACCESS).getIsAllowed();
    }

    private boolean isFiltered(DataName table, Optional<String> owner) {
        return ask(request(SELECT, table, owner), POLICY_TYPE_ROWFILTER).isRowFilterEnabled();
    }

    private boolean isMasked(DataName name, Optional<String> owner) {
        RangerAccessRequestImpl request = request(SELECT, name, owner);
        if (name.column().isEmpty()) {
            request.setResourceMatchingScope(ResourceMatchingScope.SELF_OR_DESCENDANTS);
        }
        return ask(request, POLICY_TYPE_DATAMASK).isMaskEnabled();
    }

    private RangerAccessResult ask(RangerAccessRequestImpl request, int policyType) {
        return engine.evaluatePolicies(request, policyType, null);
    }

    private RangerAccessRequestImpl request(String access, DataName name, Optional<String> owner) {
        Map<String, Object> parts =
                new HashMap<>(Map.of("database", name.database(), "table", name.table(), "column", name.column()));
        parts.values().removeIf(""::equals);
        return new RangerAccessRequestImpl(
                new RangerAccessResourceImpl(parts, owner.orElse(null)), access, user, groups, null);
    }
}

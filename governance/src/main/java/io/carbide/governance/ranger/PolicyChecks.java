package io.carbide.governance.ranger;

import static org.apache.ranger.plugin.model.RangerPolicy.POLICY_TYPE_ACCESS;
import static org.apache.ranger.plugin.model.RangerPolicy.POLICY_TYPE_DATAMASK;
import static org.apache.ranger.plugin.model.RangerPolicy.POLICY_TYPE_ROWFILTER;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.ranger.plugin.model.RangerPolicy;
import org.apache.ranger.plugin.model.RangerPolicy.RangerPolicyItem;
import org.apache.ranger.plugin.model.RangerPolicy.RangerPolicyItemAccess;
import org.apache.ranger.plugin.model.RangerPolicy.RangerPolicyItemCondition;
import org.apache.ranger.plugin.model.RangerPolicy.RangerPolicyResource;
import org.apache.ranger.plugin.model.RangerServiceDef;
import org.apache.ranger.plugin.model.RangerValiditySchedule;
import org.apache.ranger.plugin.model.validation.RangerServiceDefHelper;
import org.apache.ranger.plugin.model.validation.RangerValidityScheduleValidator;
import org.apache.ranger.plugin.policyresourcematcher.RangerDefaultPolicyResourceMatcher;
import org.apache.ranger.plugin.util.RangerRequestExprResolver;
import org.apache.ranger.plugin.util.ServiceDefUtil;

/** Refuses what Ranger's engine would pass over in a policy, with at most a line in the log. Each refusal names the field. */
final class PolicyChecks {
    static final String TAG = "tag";

    private static final String OF_HIVE = "hive:";
    private static final String LONG_AGO = "1970/01/01 00:00:00";

    /** One of a policy's lists of items, which counts only in a policy of its type. */
    private record Items(
            String field,
            int policyType,
            boolean restricts,
            Function<RangerPolicy, List<? extends RangerPolicyItem>> all) {
        /** A tag policy also has items for other kinds of service. */
        List<? extends RangerPolicyItem> forHive(RangerPolicy policy) {
            return all.apply(policy).stream()
                    .filter(item -> item.getAccesses().stream().anyMatch(access -> isForHive(policy, access)))
                    .toList();
        }
    }

    private static final Items DENIALS =
            new Items("denyPolicyItems", POLICY_TYPE_ACCESS, true, RangerPolicy::getDenyPolicyItems);
    private static final List<Items> ITEMS = List.of(
            new Items("policyItems", POLICY_TYPE_ACCESS, false, RangerPolicy::getPolicyItems),
            new Items("allowExceptions", POLICY_TYPE_ACCESS, true, RangerPolicy::getAllowExceptions),
            DENIALS,
            new Items("denyExceptions", POLICY_TYPE_ACCESS, false, RangerPolicy::getDenyExceptions),
            new Items("dataMaskPolicyItems", POLICY_TYPE_DATAMASK, true, RangerPolicy::getDataMaskPolicyItems),
            new Items("rowFilterPolicyItems", POLICY_TYPE_ROWFILTER, true, RangerPolicy::getRowFilterPolicyItems));

    private final RangerServiceDefHelper definition;
    private final boolean knowsRoles;

    PolicyChecks(RangerServiceDef definition, boolean knowsRoles) {
        this.definition = new RangerServiceDefHelper(ServiceDefUtil.normalize(definition), false);
        this.knowsRoles = knowsRoles;
    }

    static String describe(String policy) {
        return "the policy '" + policy + "'";
    }

    static void require(boolean holds, String what, String fault, String field) throws IOException {
        if (!holds) {
            throw new IOException("%s %s (%s)".formatted(what, fault, field));
        }
    }

    void check(RangerPolicy policy) throws IOException {
        String what = describe(policy.getName());
        int type = Objects.requireNonNullElse(policy.getPolicyType(), POLICY_TYPE_ACCESS);
        require(
                ITEMS.stream().anyMatch(items -> items.policyType() == type),
                what,
                "is of an unknown type",
                "policyType");
        checkResource(policy.getResources(), type, what, "resources");
        for (Map<String, RangerPolicyResource> resource : additionalResourcesOf(policy)) {
            checkResource(resource, type, what, "additionalResources");
        }
        checkConditions(Objects.requireNonNullElse(policy.getConditions(), List.of()), what, "conditions");
        require(
                policy.getValiditySchedules().stream().allMatch(PolicyChecks::isValid),
                what,
                "has an invalid time or time zone",
                "validitySchedules");
        for (Items items : ITEMS) {
            for (RangerPolicyItem item : items.forHive(policy)) {
                checkConditions(item.getConditions(), what, items.field() + ".conditions");
                if (items.restricts()) {
                    require(items.policyType() == type, what, "has items of another policyType", items.field());
                    checkRestriction(policy, item, items.field());
                }
            }
        }
    }

    /** What the engine passes over in an item that allows only takes access away. */
    private void checkRestriction(RangerPolicy policy, RangerPolicyItem item, String field) throws IOException {
        String what = describe(policy.getName());
        require(
                knowsRoles || item.getRoles().isEmpty(),
                what,
                "restricts a role, whose members only Ranger Admin knows",
                field + ".roles");
        String prefix = policy.getResources().containsKey(TAG) ? OF_HIVE : "";
        for (RangerPolicyItemAccess access : item.getAccesses()) {
            String type = StringUtils.removeStart(access.getType(), prefix);
            require(
                    !isForHive(policy, access)
                            || definition.getServiceDef().getAccessTypes().stream()
                                    .anyMatch(known -> StringUtils.removeStart(known.getName(), prefix)
                                            .equalsIgnoreCase(type)),
                    what,
                    "restricts the unknown access type '" + access.getType() + "'",
                    field + ".accesses");
        }
    }

    /** Conditions need the client's address or a script engine. */
    private void checkConditions(List<RangerPolicyItemCondition> conditions, String what, String field)
            throws IOException {
        boolean isForTags = TAG.equals(definition.getServiceDef().getName());
        for (RangerPolicyItemCondition condition : conditions) {
            require(
                    isForTags && AccessedAfterExpiry.evaluates(condition),
                    what,
                    "has a condition that Carbide cannot evaluate, '" + condition.getType() + "'",
                    field);
        }
    }

    void checkResource(Map<String, RangerPolicyResource> resource, int policyType, String what, String field)
            throws IOException {
        require(
                !resource.isEmpty()
                        && definition.getResourceHierarchies(policyType, resource.keySet()).stream()
                                .anyMatch(levels -> RangerDefaultPolicyResourceMatcher.isHierarchyValidForResources(
                                        levels, resource)),
                what,
                "is on " + resource.keySet() + ", which is no resource of the service",
                field);
        for (RangerPolicyResource level : resource.values()) {
            // The engine takes no values for all of them.
            require(
                    level.getValues().stream().anyMatch(StringUtils::isNotEmpty),
                    what,
                    "has a resource with no values",
                    field);
            require(
                    level.getValues().stream().noneMatch(RangerRequestExprResolver::hasExpressions),
                    what,
                    "has an expression, which Carbide cannot evaluate",
                    field);
        }
    }

    static void requireNoRestriction(RangerPolicy byTag) throws IOException {
        List<String> fields = restrictionsOf(byTag);
        require(
                fields.isEmpty(),
                describe(byTag.getName()),
                "restricts by a tag, which takes the tags from Ranger Admin: ranger.url, and a user in the service's tag.download.auth.users",
                String.join(", ", fields));
    }

    static boolean deniesOnlyWhatExpired(RangerPolicy byTag) {
        return byTag.getResources().equals(Map.of(TAG, new RangerPolicyResource("EXPIRES_ON")))
                && additionalResourcesOf(byTag).isEmpty()
                && restrictionsOf(byTag).equals(List.of(DENIALS.field()))
                && DENIALS.forHive(byTag).stream()
                        .allMatch(item -> item.getConditions().stream().anyMatch(AccessedAfterExpiry::evaluates));
    }

    private static List<Map<String, RangerPolicyResource>> additionalResourcesOf(RangerPolicy policy) {
        return Objects.requireNonNullElse(policy.getAdditionalResources(), List.of());
    }

    private static List<String> restrictionsOf(RangerPolicy policy) {
        return Stream.concat(
                        ITEMS.stream()
                                .filter(items -> items.restricts()
                                        && !items.forHive(policy).isEmpty())
                                .map(Items::field),
                        policy.getIsDenyAllElse() ? Stream.of("isDenyAllElse") : Stream.empty())
                .toList();
    }

    private static boolean isForHive(RangerPolicy policy, RangerPolicyItemAccess access) {
        String type = StringUtils.defaultString(access.getType());
        return !policy.getResources().containsKey(TAG) || type.startsWith(OF_HIVE) || !type.contains(":");
    }

    /**
     * The engine takes a time that it cannot read for no limit. The validator is made for what a person enters: it takes no
     * start for the present, and counts the months of a recurrence otherwise than Admin stores them.
     */
    private static boolean isValid(RangerValiditySchedule schedule) {
        RangerValiditySchedule started = new RangerValiditySchedule(
                StringUtils.defaultIfEmpty(schedule.getStartTime(), LONG_AGO),
                schedule.getEndTime(),
                schedule.getTimeZone(),
                List.of());
        return new RangerValidityScheduleValidator(started).validate(new ArrayList<>()) != null;
    }
}

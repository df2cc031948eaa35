package io.carbide.governance.ranger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.ranger.authorization.hadoop.config.RangerPluginConfig;
import org.apache.ranger.plugin.model.RangerPolicy;
import org.apache.ranger.plugin.model.RangerServiceDef;
import org.apache.ranger.plugin.policyengine.RangerPluginContext;
import org.apache.ranger.plugin.policyengine.RangerPolicyEngine;
import org.apache.ranger.plugin.policyengine.RangerPolicyEngineImpl;
import org.apache.ranger.plugin.policyengine.RangerPolicyEngineOptions;
import org.apache.ranger.plugin.util.JsonUtilsV2;
import org.apache.ranger.plugin.util.RangerRoles;
import org.apache.ranger.plugin.util.ServicePolicies;

/** Builds Ranger's own engine from its JSON. Policies that it could follow only in part are refused: a denial might be lost. */
final class PolicyEngines {
    private static final String HIVE = "hive";

    private PolicyEngines() {}

    /** @param roles absent for a file, which holds no members of roles */
    static RangerPolicyEngine of(String service, String policies, Optional<String> roles) throws IOException {
        ServicePolicies all = JsonUtilsV2.getMapper().readValue(policies, ServicePolicies.class);
        List<RangerPolicy> given = Objects.requireNonNullElse(all.getPolicies(), List.of());
        // An export can hold several services, and defines none.
        all.setPolicies(given.stream()
                .filter(policy -> service.equals(policy.getService()))
                .collect(Collectors.toList()));
        all.setServiceName(service);
        if (all.getServiceDef() == null) {
            all.setServiceDef(JsonUtilsV2.getMapper()
                    .readValue(
                            Resources.toString(
                                    Resources.getResource("service-defs/ranger-servicedef-hive.json"), UTF_8),
                            RangerServiceDef.class));
        }
        require(HIVE.equals(all.getServiceDef().getName()), "they are not those of a Hive service");
        require(given.isEmpty() || !all.getPolicies().isEmpty(), "none is of the service " + service);
        require(
                given.stream().noneMatch(policy -> "tag".equals(policy.getServiceType()) && restricts(policy))
                        && (all.getTagPolicies() == null
                                || all.getTagPolicies().getPolicies().stream().noneMatch(PolicyEngines::restricts)),
                "a tag policy denies or masks, and Carbide does not know the tags");
        for (RangerPolicy policy : all.getPolicies()) {
            require(
                    StringUtils.isEmpty(policy.getZoneName()) || all.getSecurityZones() != null,
                    "the policy '" + policy.getName() + "' is in a security zone that they do not define");
            require(
                    !hasConditions(policy),
                    "the policy '" + policy.getName() + "' has a condition, which Carbide cannot evaluate");
            require(
                    roles.isPresent()
                            || restrictionsOf(policy)
                                    .allMatch(item -> item.getRoles() == null
                                            || item.getRoles().isEmpty()),
                    "the policy '" + policy.getName() + "' restricts a role, whose members only Ranger Admin knows");
        }
        RangerPolicyEngineOptions options = new RangerPolicyEngineOptions();
        options.disableContextEnrichers = true;
        options.disableTagPolicyEvaluation = true;
        return new RangerPolicyEngineImpl(
                all,
                new RangerPluginContext(new RangerPluginConfig(HIVE, service, "carbide", null, null, options)),
                roles.isPresent() ? JsonUtilsV2.getMapper().readValue(roles.get(), RangerRoles.class) : null);
    }

    /** Conditions need the client's address or a script engine. Ranger's engine would pass over them, and allow. */
    private static boolean hasConditions(RangerPolicy policy) {
        Stream<RangerPolicy.RangerPolicyItem> items = Stream.concat(
                restrictionsOf(policy),
                Stream.of(policy.getPolicyItems(), policy.getDenyExceptions())
                        .filter(Objects::nonNull)
                        .flatMap(List::stream));
        return !Boolean.FALSE.equals(policy.getIsEnabled())
                && Stream.concat(
                                Stream.of(policy.getConditions()),
                                items.map(RangerPolicy.RangerPolicyItem::getConditions))
                        .anyMatch(conditions -> conditions != null && !conditions.isEmpty());
    }

    private static boolean restricts(RangerPolicy policy) {
        return restrictionsOf(policy).findAny().isPresent();
    }

    private static Stream<RangerPolicy.RangerPolicyItem> restrictionsOf(RangerPolicy policy) {
        return Boolean.FALSE.equals(policy.getIsEnabled())
                ? Stream.empty()
                : Stream.of(
                                policy.getDenyPolicyItems(),
                                policy.getAllowExceptions(),
                                policy.getDataMaskPolicyItems(),
                                policy.getRowFilterPolicyItems())
                        .filter(Objects::nonNull)
                        .flatMap(List::stream);
    }

    private static void require(boolean holds, String otherwise) throws IOException {
        if (!holds) {
            throw new IOException(otherwise);
        }
    }
}

package io.carbide.governance.ranger;

import static io.carbide.governance.ranger.PolicyChecks.TAG;
import static io.carbide.governance.ranger.PolicyChecks.describe;
import static io.carbide.governance.ranger.PolicyChecks.require;
import static org.apache.ranger.plugin.model.RangerPolicy.POLICY_TYPE_ACCESS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import com.google.common.io.Resources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.ranger.authorization.hadoop.config.RangerPluginConfig;
import org.apache.ranger.plugin.contextenricher.RangerTagEnricher;
import org.apache.ranger.plugin.model.RangerPolicy;
import org.apache.ranger.plugin.model.RangerPolicy.RangerPolicyItemDataMaskInfo;
import org.apache.ranger.plugin.model.RangerPolicy.RangerPolicyResource;
import org.apache.ranger.plugin.model.RangerServiceDef;
import org.apache.ranger.plugin.model.RangerServiceDef.RangerContextEnricherDef;
import org.apache.ranger.plugin.model.RangerServiceDef.RangerPolicyConditionDef;
import org.apache.ranger.plugin.model.RangerServiceResource;
import org.apache.ranger.plugin.policyengine.RangerPluginContext;
import org.apache.ranger.plugin.policyengine.RangerPolicyEngine;
import org.apache.ranger.plugin.policyengine.RangerPolicyEngineImpl;
import org.apache.ranger.plugin.policyengine.RangerPolicyEngineOptions;
import org.apache.ranger.plugin.util.RangerRequestExprResolver;
import org.apache.ranger.plugin.util.RangerRoles;
import org.apache.ranger.plugin.util.ServicePolicies;
import org.apache.ranger.plugin.util.ServiceTags;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds Ranger's own engine from its JSON. Policies that it could follow only in part are refused: a denial might be lost. */
final class PolicyEngines {
    private static final Logger LOG = LoggerFactory.getLogger(PolicyEngines.class);
    private static final String HIVE = "hive";
    private static final String LIST = "the list of policies";

    /** It cannot be applied, so the table is denied, and the audit quotes this. */
    private static final String NO_SQL = "`an expression of Ranger's, which Carbide cannot evaluate`";

    /** What an export has around its policies. */
    private static final List<String> EXPORT_FIELDS = List.of(
            "metaDataInfo", "startIndex", "pageSize", "totalCount", "resultSize", "sortType", "sortBy", "queryTimeMS");

    /**
     * Ranger's JSON.
     *
     * @param withholdsTags whether Admin may have tags that it did not give
     */
    record Documents(String policies, Optional<String> roles, Optional<String> tags, boolean withholdsTags) {
        /** A file holds neither the members of roles nor what is tagged. */
        static Documents ofFile(String policies) {
            return new Documents(policies, Optional.empty(), Optional.empty(), false);
        }
    }

    private final String service;
    private final Documents documents;
    private long lastId;

    private PolicyEngines(String service, Documents documents) {
        this.service = service;
        this.documents = documents;
    }

    static RangerPolicyEngine of(String service, Documents documents) throws IOException {
        return new PolicyEngines(service, documents).build();
    }

    private RangerPolicyEngine build() throws IOException {
        ServicePolicies all = read();
        PolicyChecks checks =
                new PolicyChecks(all.getServiceDef(), documents.roles().isPresent());
        List<RangerPolicy> own = new ArrayList<>();
        for (RangerPolicy policy : enabled(all.getPolicies())) {
            if (TAG.equals(policy.getServiceType()) || policy.getResources().containsKey(TAG)) {
                leaveOut(policy);
            } else {
                require(
                        StringUtils.isEmpty(policy.getZoneName()),
                        describe(policy.getName()),
                        "is in a security zone, but is not listed with that zone's definition",
                        "zoneName");
                own.add(policy);
            }
        }
        all.setPolicies(prepare(own, checks));
        if (all.getSecurityZones() != null) {
            for (Map.Entry<String, ServicePolicies.SecurityZoneInfo> zone :
                    all.getSecurityZones().entrySet()) {
                prepareZone("the security zone '" + zone.getKey() + "'", zone.getValue(), checks);
            }
        }
        Optional<ServiceTags> tags = prepareTags(all, checks);
        RangerPolicyEngineOptions options = new RangerPolicyEngineOptions();
        options.disableTagPolicyEvaluation = tags.isEmpty();
        RangerPolicyEngineImpl engine = new RangerPolicyEngineImpl(
                all,
                new RangerPluginContext(new RangerPluginConfig(HIVE, service, "carbide", null, null, options)),
                KnownFields.read(
                        KnownFields.parse(documents.roles().orElse("{}")), RangerRoles.class, "the list of roles"));
        tags.ifPresent(tagged -> ((RangerTagEnricher)
                        engine.getPolicyEngine().getAllContextEnrichers().get(0))
                .setServiceTags(tagged));
        return engine;
    }

    /** An export can hold several services, and defines none. */
    private ServicePolicies read() throws IOException {
        ObjectNode document = KnownFields.parse(documents.policies());
        JsonNode given = document.path("policies");
        require(document.path("totalCount").asLong() <= given.size(), LIST, "is one page of several", "totalCount");
        ArrayNode kept = document.arrayNode();
        for (JsonNode policy : given) {
            String owner = policy.path("service").asText("");
            require(!owner.isEmpty(), describe(policy.path("name").asText()), "names no service", "service");
            if (owner.equals(service)
                    || TAG.equals(policy.path("serviceType").asText())
                    || policy.path("resources").has(TAG)) {
                kept.add(policy);
            }
        }
        require(
                given.isEmpty() || given.findValuesAsText("service").contains(service),
                LIST,
                "has some, but none is of the service " + service,
                "service");
        ServicePolicies all =
                KnownFields.read(document.remove(EXPORT_FIELDS).set("policies", kept), ServicePolicies.class, LIST);
        require(
                service.equals(Objects.requireNonNullElse(all.getServiceName(), service)),
                LIST,
                "is not that of the service " + service,
                "serviceName");
        all.setServiceName(service);
        if (all.getServiceDef() == null) {
            all.setServiceDef(KnownFields.JSON.readValue(
                    Resources.toByteArray(Resources.getResource("service-defs/ranger-servicedef-hive.json")),
                    RangerServiceDef.class));
        }
        require(HIVE.equals(all.getServiceDef().getName()), LIST, "is not that of a Hive service", "serviceDef");
        // They serve only conditions and expressions.
        all.getServiceDef().setContextEnrichers(new ArrayList<>());
        return all;
    }

    private void prepareZone(String what, ServicePolicies.SecurityZoneInfo zone, PolicyChecks checks)
            throws IOException {
        require(zone.getResources() != null, what, "has no resources", "resources");
        for (Map<String, List<String>> resource : zone.getResources()) {
            checks.checkResource(
                    Maps.transformValues(resource, values -> new RangerPolicyResource(values, false, false)),
                    POLICY_TYPE_ACCESS,
                    what,
                    "resources");
        }
        zone.setPolicies(prepare(enabled(zone.getPolicies()), checks));
    }

    /** Gives what is tagged, if there are tag policies to follow. */
    private Optional<ServiceTags> prepareTags(ServicePolicies all, PolicyChecks checks) throws IOException {
        ServicePolicies.TagPolicies byTag = all.getTagPolicies();
        if (byTag == null) {
            return Optional.empty();
        }
        if (documents.tags().isEmpty()) {
            for (RangerPolicy policy : enabled(byTag.getPolicies())) {
                leaveOut(policy);
            }
            return Optional.empty();
        }
        RangerServiceDef definition = byTag.getServiceDef();
        require(
                StringUtils.isNotEmpty(byTag.getServiceName()),
                LIST,
                "names no tag service",
                "tagPolicies.serviceName");
        require(definition != null, LIST, "does not define its tag service", "tagPolicies.serviceDef");
        // With no options, the enricher downloads nothing itself.
        definition.setContextEnrichers(
                List.of(new RangerContextEnricherDef(1L, TAG, RangerTagEnricher.class.getName(), Map.of())));
        definition.setPolicyConditions(List.of(new RangerPolicyConditionDef(
                1L, AccessedAfterExpiry.NAME, AccessedAfterExpiry.class.getName(), Map.of())));
        byTag.setPolicies(prepare(
                enabled(byTag.getPolicies()),
                new PolicyChecks(definition, documents.roles().isPresent())));
        ServiceTags tags =
                KnownFields.read(KnownFields.parse(documents.tags().get()), ServiceTags.class, "the list of tags");
        for (RangerServiceResource tagged : tags.getServiceResources()) {
            checks.checkResource(
                    tagged.getResourceElements(),
                    POLICY_TYPE_ACCESS,
                    "the tagged resource " + tagged.getId(),
                    "resourceElements");
        }
        return Optional.of(tags);
    }

    /**
     * Where it is unknown what is tagged, a tag policy that only allows can be left out. So can the one that every tag
     * service starts with, or no export of such a Ranger could be used.
     */
    private void leaveOut(RangerPolicy byTag) throws IOException {
        if (documents.withholdsTags() || !PolicyChecks.deniesOnlyWhatExpired(byTag)) {
            PolicyChecks.requireNoRestriction(byTag);
        }
        LOG.warn("The tag policy '{}' has no effect: it is unknown what is tagged", byTag.getName());
    }

    private List<RangerPolicy> prepare(List<RangerPolicy> policies, PolicyChecks checks) throws IOException {
        for (RangerPolicy policy : policies) {
            checks.check(policy);
            if (!(policy.getDataMaskPolicyItems().isEmpty()
                            && policy.getRowFilterPolicyItems().isEmpty())
                    && policy.getResources().values().stream()
                            .flatMap(level -> level.getValues().stream())
                            .anyMatch(name -> name.contains("*"))) {
                LOG.warn(
                        "The policy '{}' has a wildcard, which Ranger by default does not match in a mask or row filter",
                        policy.getName());
            }
            // Of the policies that share an id, or have none, the engine asks only one.
            policy.setId(++lastId);
            // An expression of Ranger's that cannot be evaluated would leave no filter or mask.
            policy.getRowFilterPolicyItems().stream()
                    .map(RangerPolicy.RangerRowFilterPolicyItem::getRowFilterInfo)
                    .filter(filter -> hasExpressions(filter.getFilterExpr()))
                    .forEach(filter -> filter.setFilterExpr(NO_SQL));
            for (RangerPolicy.RangerDataMaskPolicyItem item : policy.getDataMaskPolicyItems()) {
                RangerPolicyItemDataMaskInfo mask = item.getDataMaskInfo();
                // Hive's plugin takes no notice of a mask's condition.
                item.setDataMaskInfo(new RangerPolicyItemDataMaskInfo(
                        mask.getDataMaskType(),
                        null,
                        hasExpressions(mask.getValueExpr()) ? NO_SQL : mask.getValueExpr()));
            }
        }
        return new ArrayList<>(policies);
    }

    private static boolean hasExpressions(@Nullable String text) {
        return text != null && RangerRequestExprResolver.hasExpressions(text);
    }

    private static List<RangerPolicy> enabled(@Nullable List<RangerPolicy> policies) {
        return policies == null
                ? List.of()
                : policies.stream().filter(RangerPolicy::getIsEnabled).toList();
    }
}

package io.carbide.governance.ranger;

import static io.carbide.governance.ranger.Policies.ANN;
import static io.carbide.governance.ranger.Policies.EXPIRED;
import static io.carbide.governance.ranger.Policies.EXPIRES_ON;
import static io.carbide.governance.ranger.Policies.OPEN;
import static io.carbide.governance.ranger.Policies.byTag;
import static io.carbide.governance.ranger.Policies.document;
import static io.carbide.governance.ranger.Policies.download;
import static io.carbide.governance.ranger.Policies.file;
import static io.carbide.governance.ranger.Policies.filter;
import static io.carbide.governance.ranger.Policies.items;
import static io.carbide.governance.ranger.Policies.listed;
import static io.carbide.governance.ranger.Policies.mask;
import static io.carbide.governance.ranger.Policies.name;
import static io.carbide.governance.ranger.Policies.onTag;
import static io.carbide.governance.ranger.Policies.policy;
import static io.carbide.governance.ranger.Policies.resource;
import static io.carbide.governance.ranger.Policies.rightsOf;
import static io.carbide.governance.ranger.Policies.tagged;
import static io.carbide.governance.ranger.Policies.zone;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import io.carbide.engine.statement.Privilege;
import io.carbide.governance.ranger.KnownFields.Treatment;
import io.carbide.governance.ranger.PolicyEngines.Documents;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.ranger.plugin.util.RangerRoles;
import org.apache.ranger.plugin.util.ServicePolicies;
import org.apache.ranger.plugin.util.ServiceTags;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever is not followed refuses the policies. */
class PolicyRefusalsTest {
    private static final String READS = items("policyItems", ANN, "select");
    private static final String NEVER = "'conditions': [{'type': '_expression', 'values': ['false']}]";

    /** Fails for a version of Ranger that has other fields: decide on each in {@code fields.txt}. */
    @Test
    void everyFieldOfRangersClassesIsDecidedOn() {
        Set<String> written = new TreeSet<>();
        for (Class<?> root : List.of(ServicePolicies.class, RangerRoles.class, ServiceTags.class)) {
            collect(KnownFields.JSON.constructType(root), written);
        }
        assertThat(KnownFields.ALL.cellSet().stream().map(cell -> cell.getRowKey() + "." + cell.getColumnKey()))
                .containsExactlyInAnyOrderElementsOf(written);
    }

    private static void collect(JavaType type, Set<String> written) {
        if (type.isContainerType()) {
            collect(type.getContentType(), written);
        } else if (KnownFields.hasListedFields(type.getRawClass())) {
            for (BeanPropertyDefinition field :
                    KnownFields.JSON.getSerializationConfig().introspect(type).findProperties()) {
                if (!field.couldSerialize()) {
                    continue;
                }
                written.add(field.getPrimaryMember().getDeclaringClass().getSimpleName() + "." + field.getName());
                if (KnownFields.treatmentOf(type.getRawClass(), field.getName())
                        .filter(Set.of(Treatment.FOLLOWED, Treatment.CHECKED)::contains)
                        .isPresent()) {
                    collect(field.getPrimaryType(), written);
                }
            }
        }
    }

    static Stream<Arguments> policies() {
        String on = "calls.*.*";
        return Stream.of(
                arguments("conditions", policy(on, READS, NEVER)),
                arguments("conditions", policy(on, READS, EXPIRED)),
                arguments("policyItems.conditions", policy(on, items("policyItems", ANN + ", " + NEVER, "select"))),
                arguments("denyExceptions.conditions", policy(on, items("denyExceptions", ANN + ", " + NEVER, "all"))),
                arguments("dataMaskPolicyItems.conditions", mask(on, ANN + ", " + NEVER, "MASK")),
                arguments("rowFilterPolicyItems.roles", filter("calls.*", "'roles': ['r']", "false")),
                arguments("allowExceptions.roles", policy(on, items("allowExceptions", "'roles': ['r']", "all"))),
                arguments("denyPolicyItems.accesses", policy(on, items("denyPolicyItems", ANN, "_ALL"))),
                arguments("denyPolicyItems.accesses", policy(on, items("denyPolicyItems", ANN, "hive:select"))),
                arguments("dataMaskPolicyItems", mask(on, ANN, "MASK").replace("'policyType': 1", "'policyType': 0")),
                arguments("policyType", policy(on, READS, "'policyType': 7")),
                arguments("resources", policy(on, READS).replace("'table'", "'tabel'")),
                arguments("resources", policy(on, READS).replace("['*']", "[]")),
                arguments("resources", filter(on, ANN, "false")),
                arguments("resources", policy(on, READS).replace("['calls']", "['${{USER.db}}']")),
                arguments(
                        "additionalResources",
                        policy(on, READS, "'additionalResources': [" + resource("${{x}}") + "]")),
                arguments("validitySchedules", policy(on, READS, "'validitySchedules': [{'endTime': '2020-01-01'}]")),
                arguments("validitySchedules", policy(on, READS, "'validitySchedules': [{'timeZone': 'Mars'}]")),
                arguments("novel", policy(on, READS, "'novel': false")),
                arguments("novel", policy(on, items("policyItems", ANN + ", 'novel': ['x']", "select"))),
                arguments("novel", policy(on, READS).replace("'isAllowed'", "'novel': 1, 'isAllowed'")),
                arguments("novel", policy(on, READS).replace("'values'", "'novel': 1, 'values'")));
    }

    @ParameterizedTest
    @MethodSource("policies")
    void aPolicyIsRefusedInAZoneAsOutside(String field, String policy) {
        assertRefused(file(listed(OPEN, policy)), "the policy 'calls.*", field);
        assertRefused(file(listed(OPEN), zone(listed(policy))), "the policy 'calls.*", field);
    }

    static Stream<Arguments> documents() {
        String onlyAnn = onTag("PII", items("policyItems", ANN, "hive:select"), "'isDenyAllElse': true");
        String deltas = "'policyDeltas': [{'changeType': 2}]";
        String open = listed(OPEN);
        String list = "the list of policies";
        return Stream.of(
                arguments("the policy 'PII'", "isDenyAllElse", file(open, byTag(onlyAnn))),
                arguments("the policy 'PII'", "isDenyAllElse", file(listed(OPEN, onlyAnn))),
                arguments(
                        "the policy 'PII'",
                        "denyPolicyItems",
                        file(open, byTag(EXPIRES_ON.replace("EXPIRES_ON", "PII")))),
                arguments(
                        "the policy 'EXPIRES_ON'",
                        "denyPolicyItems",
                        file(open, byTag(EXPIRES_ON.replace(EXPIRED, ANN)))),
                arguments(
                        "the policy 'EXPIRES_ON'",
                        "denyPolicyItems",
                        new Documents(document(open, byTag(EXPIRES_ON)), Optional.of("{}"), Optional.empty(), true)),
                arguments(
                        "the policy 'EXPIRES_ON'",
                        "denyPolicyItems.conditions",
                        download("{}", "{}", byTag(EXPIRES_ON.replace(EXPIRED, NEVER)))),
                arguments(
                        "the policy 'calls'",
                        "zoneName",
                        file(listed(policy("calls", READS, "'zoneName': 'eu'")), zone(open))),
                arguments("the policy '*.*.*'", "service", file(open.replace("'service': 'warehouse', ", ""))),
                arguments("the security zone 'eu'", "resources", file(zone(open).replace("['calls']", "['${{x}}']"))),
                arguments(list, "serviceName", file(zone(open), "'serviceName': 'other'")),
                arguments(list, "serviceDef", file(open, "'serviceDef': {'name': 'hdfs'}")),
                arguments(
                        list, "tagPolicies.serviceDef", download("{}", "{}", "'tagPolicies': {'serviceName': 'tags'}")),
                arguments(list, "totalCount", file(open, "'totalCount': 2")),
                arguments(list, "policyDeltas", file(deltas)),
                arguments(list, "policyDeltas", file(zone(deltas))),
                arguments(list, "gdsInfo", file(open, "'gdsInfo': {'datasets': [1]}")),
                arguments(list, "novel", file(zone("'novel': true"))),
                arguments(
                        "the list of roles", "novel", download(document("'rangerRoles': [{'novel': 1}]"), "{}", open)),
                arguments("the list of tags", "isDelta", download("{}", document("'isDelta': true"), byTag())),
                arguments(
                        "the tagged resource 7",
                        "resourceElements",
                        download("{}", tagged("${{x}}", "PII", ""), byTag())));
    }

    @ParameterizedTest
    @MethodSource("documents")
    void aRefusalNamesThePlaceAndTheField(String place, String field, Documents documents) {
        assertRefused(documents, place, field);
    }

    private static void assertRefused(Documents documents, String place, String field) {
        assertThatThrownBy(() -> rightsOf("ann", documents))
                .isInstanceOf(IOException.class)
                .hasMessageStartingWith(place)
                .hasMessageEndingWith("(" + field + ")");
    }

    @Test
    void aFieldThatIsGivenTwiceIsRefused() {
        assertThatThrownBy(() -> rightsOf("ann", file(listed(), listed(OPEN))))
                .hasMessageContaining("Duplicate field 'policies'");
    }

    @Test
    void whatCannotMatterIsNotRefused() throws IOException {
        Documents export = file(
                "'metaDataInfo': {'Exported by': 'admin'}, 'startIndex': 0, 'totalCount': 0, 'queryTimeMS': 1",
                listed(
                        policy("*.*.*", READS, "'novel': [], 'other': null, 'conditions': [], 'policyLabels': ['a']"),
                        policy("*.*.*", READS, NEVER, "'isEnabled': false"),
                        policy("*.*.*", READS, NEVER, "'novel': 1").replace("warehouse", "staging"),
                        onTag("PII", items("denyPolicyItems", ANN, "hdfs:read")),
                        onTag("PII", items("policyItems", ANN + ", " + NEVER, "hive:select"))));
        assertThat(rightsOf("ann", export).allow(Privilege.SELECT, name("calls.cdr.peer")))
                .isTrue();
    }
}

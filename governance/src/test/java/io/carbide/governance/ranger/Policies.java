package io.carbide.governance.ranger;

import io.carbide.governance.access.Rights;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.ranger.PolicyEngines.Documents;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Ranger's JSON in short, with single quotes for double. Every table has the columns charge and peer. */
final class Policies {
    /** Ann owns calls.cdr, and Bob the database calls. */
    static final Catalog CATALOG = new Catalog(
            name -> switch (name.toString()) {
                case "calls.cdr" -> Optional.of("ann");
                case "calls" -> Optional.of("bob");
                default -> Optional.empty();
            },
            table -> List.of("charge", "peer"));

    /** Lets everybody do everything. */
    static final String OPEN = policy("*.*.*", items("policyItems", "'groups': ['public']", "all"));

    static final String ANN = "'users': ['ann']";
    static final String EXPIRED = "'conditions': [{'type': 'accessed-after-expiry', 'values': ['yes']}]";
    static final String EXPIRES_ON = onTag(
            "EXPIRES_ON",
            items("denyPolicyItems", "'groups': ['public'], " + EXPIRED, "hdfs:read", "hive:select", "hive:all"));

    private static final String TAG_SERVICE =
            """
            'serviceName': 'tags', 'serviceDef': {'name': 'tag', 'resources': [{'name': 'tag', 'level': 1}],
              'accessTypes': [{'name': 'hdfs:read'}, {'name': 'hive:select'}, {'name': 'hive:update'},
                {'name': 'hive:all', 'impliedGrants': ['hive:select', 'hive:update']}],
              'dataMaskDef': {'resources': [{'name': 'tag'}], 'accessTypes': [{'name': 'hive:select'}], 'maskTypes': [{'name': 'hive:MASK'}]},
              'rowFilterDef': {'resources': [{'name': 'tag'}], 'accessTypes': [{'name': 'hive:select'}]}}""";

    private Policies() {}

    static DataName name(String dotted) {
        String[] parts = (dotted + "..").split("\\.", -1);
        return new DataName(parts[0], parts[1], parts[2]);
    }

    static String resource(String dotted) {
        List<String> levels = new ArrayList<>();
        for (String value : dotted.split("\\.", -1)) {
            levels.add("'%s': {'values': ['%s']}"
                    .formatted(List.of("database", "table", "column").get(levels.size()), value));
        }
        return "{" + String.join(", ", levels) + "}";
    }

    static String policy(String on, String... fields) {
        return "{'service': 'warehouse', 'name': '%s', 'resources': %s, %s}"
                .formatted(on, resource(on), String.join(", ", fields));
    }

    static String onTag(String tag, String... fields) {
        return "{'service': 'tags', 'name': '%s', 'resources': {'tag': {'values': ['%s']}}, %s}"
                .formatted(tag, tag, String.join(", ", fields));
    }

    static String items(String list, String fields, String... accesses) {
        return "'%s': [{%s, 'accesses': [%s]}]"
                .formatted(
                        list,
                        fields,
                        Stream.of(accesses)
                                .map("{'type': '%s', 'isAllowed': true}"::formatted)
                                .collect(Collectors.joining(", ")));
    }

    static String mask(String on, String whom, String type) {
        return policy(
                on,
                "'policyType': 1",
                items("dataMaskPolicyItems", whom + ", 'dataMaskInfo': {'dataMaskType': '" + type + "'}", "select"));
    }

    static String filter(String on, String whom, String rows) {
        return policy(
                on,
                "'policyType': 2",
                items("rowFilterPolicyItems", whom + ", 'rowFilterInfo': {'filterExpr': '" + rows + "'}", "select"));
    }

    static String listed(String... policies) {
        return "'policies': [" + String.join(", ", policies) + "]";
    }

    /** The zone eu, which holds the database calls. */
    static String zone(String... fields) {
        return "'securityZones': {'eu': {'zoneName': 'eu', 'resources': [{'database': ['calls'], 'table': ['*'], 'column': ['*']}], %s}}"
                .formatted(String.join(", ", fields));
    }

    static String byTag(String... policies) {
        return "'tagPolicies': {%s, %s}".formatted(TAG_SERVICE, listed(policies));
    }

    static String tagged(String on, String tag, String expiry) {
        return document(
                "'op': 'add_or_update', 'isDelta': false, 'resourceToTagIds': {'7': [3]}",
                "'tags': {'3': {'type': '%s', 'attributes': {'expiry_date': '%s'}}}".formatted(tag, expiry),
                "'serviceResources': [{'id': 7, 'resourceElements': %s}]".formatted(resource(on)));
    }

    static String document(String... fields) {
        return ("{" + String.join(", ", fields) + "}").replace('\'', '"');
    }

    static Documents file(String... fields) {
        return Documents.ofFile(document(fields));
    }

    static Documents download(String roles, String tags, String... fields) {
        return new Documents(document(fields), Optional.of(roles), Optional.of(tags), false);
    }

    /** Ann alone is in the group analysts. */
    static Rights rightsOf(String user, Documents documents) throws IOException {
        return new RangerRights(
                PolicyEngines.of("warehouse", documents),
                user,
                user.equals("ann") ? Set.of("analysts") : Set.of(),
                CATALOG);
    }
}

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

import io.carbide.engine.statement.Privilege;
import io.carbide.governance.access.Rights;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.catalog.KnownTable;
import io.carbide.governance.ranger.PolicyEngines.Documents;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The fields that are followed, and the access types that statements take. */
class RangerRightsTest {
    private static final String ANN_READS = items("policyItems", ANN, "select");
    private static final String ANN_DOES_NOT_READ = items("denyPolicyItems", ANN, "select");

    /** @param decisions each as "ann may SELECT calls.cdr.peer", or with "cannot". To read under a filter or mask is "cannot" */
    private static void assertDecides(Documents documents, String... decisions) throws IOException {
        for (String decision : decisions) {
            String[] words = decision.split(" ", -1);
            Rights rights = rightsOf(words[0], documents);
            Privilege privilege = Privilege.valueOf(words[2]);
            DataName name = name(words[3]);
            assertThat(rights.allow(privilege, name) && !(privilege == Privilege.SELECT && isRestricted(name, rights)))
                    .as(decision)
                    .isEqualTo(words[1].equals("may"));
        }
    }

    private static boolean isRestricted(DataName column, Rights rights) {
        DataName table = column.wholeTable();
        KnownTable known =
                new KnownTable(table, table, () -> KnownTable.fieldsOf(StructType.fromDDL("charge INT, peer STRING")));
        return rights.restrictionsOn(known).stream()
                .anyMatch(restriction ->
                        !restriction.isMask() || restriction.column().equals(column.column()));
    }

    @Test
    void aMaskedColumnIsReadThroughItsMaskUnlessOnlyAnEarlierVersionHasIt() throws IOException {
        Rights rights = rightsOf(
                "ann", file(listed(OPEN, mask("calls.cdr.peer", ANN, "MASK"), mask("calls.cdr.gone", ANN, "MASK"))));
        assertThat(rights.allow(Privilege.SELECT, name("calls.cdr.peer"))).isTrue();
        assertThat(rights.allow(Privilege.SELECT, name("calls.cdr.gone"))).isFalse();
    }

    @Test
    void theDefaultPoliciesGiveOwnersWhatIsTheirs() throws IOException {
        String owner = items("policyItems", "'users': ['{OWNER}'], 'delegateAdmin': true", "all");
        String create = items("policyItems", "'groups': ['public']", "create");
        String defaults = listed(
                policy("*", owner),
                policy("*", create),
                policy("*.*", owner),
                policy("*.*.*", owner),
                policy("*.*", owner).replace("'table'", "'udf'"),
                policy("*", items("policyItems", "'users': ['hive']", "all")).replace("'database'", "'url'"),
                policy("default.*.*", create),
                policy("information_schema.*.*", items("policyItems", "'groups': ['public']", "select")));
        for (Documents documents : List.of(
                file(defaults, byTag(EXPIRES_ON)),
                file(defaults.replaceFirst("\\[", "[" + EXPIRES_ON + ", ")),
                download("{}", "{}", defaults, byTag(EXPIRES_ON)))) {
            assertDecides(
                    documents,
                    "ann may SELECT calls.cdr.peer",
                    "ann may INSERT calls.cdr",
                    "ann may DROP calls.cdr",
                    "ann cannot SELECT calls.unowned.peer",
                    "ann may CREATE default.notes",
                    "ann may CREATE fresh",
                    "ann cannot CREATE calls.notes",
                    "ann cannot CREATE calls.cdr",
                    "ann cannot DROP calls",
                    "bob may CREATE calls.notes",
                    "bob may DROP calls",
                    "bob cannot SELECT calls.cdr.peer");
        }
    }

    @Test
    void aMaskOrFilterStopsEveryWriteToItsTable() throws IOException {
        for (String cover : List.of(
                mask("calls.cdr.peer", ANN, "MASK_HASH"),
                mask("calls.cdr.charge", ANN, "MASK_NONE") + ", " + mask("calls.cdr.peer", ANN, "MASK_HASH"),
                mask("calls.cdr.peer", "'users': ['{OWNER}']", "CUSTOM', 'valueExpr': '${{USER.mask}}"),
                filter("calls.cdr", ANN, "peer = 1"),
                filter("calls.cdr", ANN, "${{USER.rows}}"))) {
            assertDecides(
                    file(listed(OPEN, cover)),
                    "ann cannot SELECT calls.cdr.peer",
                    "ann cannot UPDATE calls.cdr.peer",
                    "ann cannot UPDATE calls.cdr.charge",
                    "ann cannot INSERT calls.cdr",
                    "ann cannot DELETE calls.cdr",
                    "ann may INSERT calls.cells",
                    "bob may UPDATE calls.cdr.peer",
                    "bob may INSERT calls.cdr");
        }
        assertDecides(
                file(listed(OPEN, mask("calls.cdr.peer", ANN, "MASK_NONE"), filter("calls.cdr", ANN, ""))),
                "ann may SELECT calls.cdr.peer",
                "ann may UPDATE calls.cdr.peer");
    }

    @Test
    void aUserIsMatchedWhateverTheCase() throws IOException {
        String spelled = "'users': ['Ann']";
        String roles = document("'rangerRoles': [{'name': 'kept', 'users': [{'name': 'ANN', 'isAdmin': false}]}]");
        for (String restriction : List.of(
                policy("calls.cdr.*", items("denyPolicyItems", spelled, "select")),
                policy("calls.cdr.*", items("denyPolicyItems", "'roles': ['kept']", "select")),
                filter("calls.cdr", spelled, "peer = 1"))) {
            assertDecides(
                    download(roles, "{}", listed(OPEN, restriction)),
                    "ann cannot SELECT calls.cdr.peer",
                    "bob may SELECT calls.cdr.peer");
        }
    }

    @Test
    void anUpdateIsDecidedByColumn() throws IOException {
        String deny = items("denyPolicyItems", ANN, "update");
        assertDecides(
                file(listed(OPEN, policy("calls.cdr.peer", deny), policy("calls.cells", deny))),
                "ann cannot UPDATE calls.cdr.peer",
                "ann cannot UPDATE calls.cdr",
                "ann may UPDATE calls.cdr.charge",
                "ann may INSERT calls.cdr",
                "ann cannot UPDATE calls.cells.charge",
                "ann cannot DELETE calls.cells");
        assertDecides(
                file(listed(policy("calls.cdr.peer", items("policyItems", ANN, "update")))),
                "ann may UPDATE calls.cdr.peer",
                "ann cannot UPDATE calls.cdr.charge",
                "ann cannot INSERT calls.cdr");
    }

    @Test
    void itemsExceptionsAndPrioritiesAreWeighed() throws IOException {
        String may = "ann may SELECT calls.cdr.peer";
        String cannot = "ann cannot SELECT calls.cdr.peer";
        String denial = policy("calls.cdr.*", ANN_DOES_NOT_READ);
        assertDecides(file(listed(OPEN, denial)), cannot, "bob may SELECT calls.cdr.peer");
        assertDecides(file(listed(OPEN, denial).replace("'service'", "'id': 1, 'service'")), cannot);
        assertDecides(file(listed(denial, policy("calls.*.*", ANN_READS, "'policyPriority': 1"))), may);
        assertDecides(
                file(listed(OPEN, policy("calls.cdr.*", ANN_DOES_NOT_READ, "'isEnabled': false, 'novel': 1"))), may);
        assertDecides(
                file(listed(OPEN, policy("calls.cdr.*", ANN_DOES_NOT_READ, items("denyExceptions", ANN, "select")))),
                may);
        assertDecides(
                file(listed(policy("*.*.*", ANN_READS, items("allowExceptions", "'groups': ['analysts']", "all")))),
                cannot);
        assertDecides(
                file(listed(OPEN, policy("calls.cdr.*", ANN_READS, "'isDenyAllElse': true"))),
                may,
                "ann cannot INSERT calls.cdr",
                "bob cannot SELECT calls.cdr.peer");
        assertDecides(file(listed(policy("*.*.*", ANN_READS.replace("true", "false")))), cannot);
        assertDecides(file(listed(policy("*.*.*", items("policyItems", ANN + ", 'delegateAdmin': true")))), cannot);
        assertDecides(
                file(listed(denial), "'serviceConfig': {'ranger.plugin.super.groups': 'analysts'}"),
                may,
                "bob cannot SELECT calls.cdr.peer");
    }

    @Test
    void resourcesCanBeExcludedAddedAndNamedAfterTheirOwner() throws IOException {
        assertDecides(
                file(listed(policy("calls.cdr.peer", ANN_READS).replace("['peer']", "['peer'], 'isExcludes': true"))),
                "ann may SELECT calls.cdr.charge",
                "ann cannot SELECT calls.cdr.peer");
        assertDecides(
                file(listed(
                        OPEN,
                        policy(
                                "x.y.z",
                                ANN_DOES_NOT_READ,
                                "'additionalResources': [" + resource("calls.*.p??r") + "]"))),
                "ann may SELECT calls.cdr.charge",
                "ann cannot SELECT calls.cdr.peer");
        assertDecides(
                file(listed(policy("calls.*.of_{OWNER}", ANN_READS))),
                "ann may SELECT calls.cdr.of_ann",
                "ann cannot SELECT calls.cells.of_ann");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
            cannot | "'endTime': '2020/01/01 00:00:00'"
            cannot | "'startTime': '2999/01/01 00:00:00'"
            may    | "'startTime': '2020/01/01 00:00:00', 'endTime': '2999/01/01 00:00:00', 'timeZone': 'Asia/Tokyo'"
            cannot | "'recurrences': [{'schedule': {'minute': '0', 'hour': '0', 'dayOfMonth': '1', 'dayOfWeek': '*', 'month': '0', 'year': '2020'}, 'interval': {'hours': 1}}]"
            may    | "'recurrences': [{'schedule': {'minute': '0', 'hour': '*', 'dayOfMonth': '*', 'dayOfWeek': '*', 'month': '*', 'year': '*'}, 'interval': {'days': 2}}]"
            """)
    void aPolicyHoldsWithinItsSchedule(String decision, String schedule) throws IOException {
        assertDecides(
                file(listed(policy("*.*.*", ANN_READS, "'validitySchedules': [{" + schedule + "}]"))),
                "ann " + decision + " SELECT calls.cdr.peer");
    }

    @Test
    void rolesNest() throws IOException {
        String roles = document("'rangerRoles': [{'name': 'outer', 'roles': [{'name': 'inner'}]},"
                + " {'name': 'inner', 'groups': [{'name': 'analysts', 'isAdmin': false}]}]");
        assertDecides(
                download(
                        roles,
                        "{}",
                        listed(OPEN, policy("*.*.*", items("denyPolicyItems", "'roles': ['outer']", "all")))),
                "ann cannot SELECT calls.cdr.peer",
                "bob may SELECT calls.cdr.peer");
    }

    @Test
    void inAZoneOnlyItsOwnPoliciesCount() throws IOException {
        assertDecides(
                file(listed(OPEN), zone(listed(policy("calls.*.*", ANN_READS, "'zoneName': 'eu'")))),
                "ann may SELECT calls.cdr.peer",
                "bob cannot SELECT calls.cdr.peer",
                "bob may SELECT sales.orders.peer");
        assertDecides(file(listed(OPEN), zone("'containsAssociatedTagService': false")), "ann cannot INSERT calls.cdr");
        assertDecides(
                file(zone(listed(OPEN, mask("calls.cdr.peer", ANN, "MASK"), filter("calls.cells", ANN, "peer = 1")))),
                "ann may SELECT calls.cdr.charge",
                "ann cannot SELECT calls.cdr.peer",
                "ann cannot DELETE calls.cdr",
                "ann cannot INSERT calls.cells");
    }

    @Test
    void tagPoliciesHoldForWhatIsTagged() throws IOException {
        String tags = tagged("calls.cdr", "PII", "");
        String reads = items("policyItems", ANN, "hive:select");
        assertDecides(
                download("{}", tags, listed(OPEN), byTag(onTag("PII", reads, "'isDenyAllElse': true"))),
                "ann may SELECT calls.cdr.peer",
                "ann cannot INSERT calls.cdr",
                "bob cannot SELECT calls.cdr.peer",
                "bob may SELECT calls.cells.peer");
        assertDecides(
                download("{}", tags, byTag(onTag("PII", reads))),
                "ann may SELECT calls.cdr.peer",
                "ann cannot SELECT calls.cells.peer");
        String inZone = onTag("PII", items("denyPolicyItems", ANN, "hive:update", "all"), "'zoneName': 'eu'");
        assertDecides(
                download("{}", tags, zone(listed(OPEN), "'containsAssociatedTagService': true"), byTag(inZone)),
                "ann cannot SELECT calls.cdr.peer",
                "bob may SELECT calls.cdr.peer");
        String masks =
                items("dataMaskPolicyItems", ANN + ", 'dataMaskInfo': {'dataMaskType': 'hive:MASK'}", "hive:select");
        assertDecides(
                download(
                        "{}",
                        tagged("calls.cdr.peer", "PII", ""),
                        listed(OPEN),
                        byTag(onTag("PII", "'policyType': 1", masks))),
                "ann may SELECT calls.cdr.charge",
                "ann cannot SELECT calls.cdr.peer",
                "ann cannot INSERT calls.cdr");
        String filters =
                items("rowFilterPolicyItems", ANN + ", 'rowFilterInfo': {'filterExpr': 'peer = 1'}", "hive:select");
        assertDecides(
                download("{}", tags, listed(OPEN), byTag(onTag("PII", "'policyType': 2", filters))),
                "ann cannot SELECT calls.cdr.charge",
                "ann cannot INSERT calls.cdr",
                "bob may INSERT calls.cdr");
    }

    @ParameterizedTest
    @CsvSource({
        "2020/01/01, cannot",
        "2999/01/01, may",
        "2020-01-01T00:00:00.000Z, cannot",
        "2999-01-01T00:00:00.000Z, may",
        "2999/13/01, cannot",
        "'', cannot"
    })
    void whatHasExpiredIsDenied(String expiry, String decision) throws IOException {
        assertDecides(
                download("{}", tagged("calls.cdr", "EXPIRES_ON", expiry), listed(OPEN), byTag(EXPIRES_ON)),
                "ann " + decision + " SELECT calls.cdr.peer",
                "ann may SELECT calls.cells.peer");
        String untilExpiry = items("policyItems", ANN + ", " + EXPIRED.replace("yes", "no"), "hive:select");
        assertDecides(
                download("{}", tagged("calls.cdr", "LENT", expiry), byTag(onTag("LENT", untilExpiry))),
                "ann " + decision + " SELECT calls.cdr.peer");
    }
}

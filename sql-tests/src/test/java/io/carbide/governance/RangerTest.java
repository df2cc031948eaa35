package io.carbide.governance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.engine.statement.Identity;
import io.carbide.governance.ranger.RangerConfig;
import io.carbide.router.Request;
import io.carbide.router.RouterConfig;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Statements under Ranger's default policies, with a few restrictions beside them. */
class RangerTest {
    private static final Path FOLDER = TestWarehouse.newFolder();
    private static final String POLICIES =
            """
            {"policies": [
              {"service": "warehouse", "name": "all - database", "resources": {"database": {"values": ["*"]}},
               "policyItems": [$OWNER, {"groups": ["public"], "accesses": [{"type": "create"}]}]},
              {"service": "warehouse", "name": "all - database, table, column", "resources": $ON(*, *, *), "policyItems": [$OWNER]},
              {"service": "warehouse", "name": "default database", "resources": $ON(default, *, *),
               "policyItems": [{"groups": ["public"], "accesses": [{"type": "create"}]}]},
              {"service": "tags", "serviceType": "tag", "name": "EXPIRES_ON", "resources": {"tag": {"values": ["EXPIRES_ON"]}},
               "denyPolicyItems": [{"groups": ["public"], "accesses": [{"type": "hive:select"}],
                 "conditions": [{"type": "accessed-after-expiry", "values": ["yes"]}]}]},

              {"service": "warehouse", "name": "exports", "resources": {"url": {"values": ["file://$FOLDER/exports"], "isRecursive": true}},
               "policyItems": [{"users": ["ann"], "accesses": [{"type": "write"}]}, {"users": ["bob"], "accesses": [{"type": "read"}]}]},
              {"service": "warehouse", "name": "guests", "resources": $ON(annex, *, *),
               "policyItems": [{"users": ["bob"], "accesses": [{"type": "create"}]}]},
              {"service": "warehouse", "name": "team", "resources": $ON(ranged, t, *),
               "policyItems": [{"users": ["masked", "filtered", "denied"], "accesses": [{"type": "select"}, {"type": "update"}]}]},
              {"service": "warehouse", "name": "one column", "resources": $ON(ranged, t, k),
               "policyItems": [{"users": ["narrow"], "accesses": [{"type": "update"}]}]},
              {"service": "warehouse", "name": "no update", "resources": $ON(ranged, t, a),
               "denyPolicyItems": [{"users": ["denied"], "accesses": [{"type": "update"}]}]},
              {"service": "warehouse", "name": "mask", "policyType": 1, "resources": $ON(ranged, t, a),
               "dataMaskPolicyItems": [{"users": ["masked"], "accesses": [{"type": "select"}], "dataMaskInfo": {"dataMaskType": "MASK"}}]},
              {"service": "warehouse", "name": "filter", "policyType": 2,
               "resources": {"database": {"values": ["ranged"]}, "table": {"values": ["t"]}},
               "rowFilterPolicyItems": [{"users": ["filtered"], "accesses": [{"type": "select"}], "rowFilterInfo": {"filterExpr": "k = 1"}}]}]}
            """
                    .replace("$FOLDER", FOLDER.toString())
                    .replace("$OWNER", "{\"users\": [\"{OWNER}\"], \"accesses\": [{\"type\": \"all\"}]}")
                    .replaceAll(
                            "\\$ON\\((\\S+), (\\S+), (\\S+)\\)",
                            "{\"database\": {\"values\": [\"$1\"]}, \"table\": {\"values\": [\"$2\"]}, \"column\": {\"values\": [\"$3\"]}}");

    @BeforeAll
    static void start() throws IOException {
        TestWarehouse.sql("CREATE DATABASE ranged");
        TestWarehouse.sql("CREATE TABLE ranged.t AS SELECT 1 AS k, 'a' AS a");
        TestWarehouse.rows(
                Request.of("CREATE VIEW ranged.earlier AS SELECT 7").withIdentity(Identity.OWNER.claiming("ann")));
        Path file = Files.writeString(TestWarehouse.newFolder().resolve("policies.json"), POLICIES);
        TestWarehouse.restart(
                RouterConfig.DEFAULT,
                TestWarehouse.GOVERNANCE.withRanger(new RangerConfig.FromFile("warehouse", file)));
    }

    @AfterAll
    static void stop() {
        TestWarehouse.sql("DROP DATABASE ranged CASCADE");
        TestWarehouse.restart();
    }

    private static List<List<Object>> as(String user, String sql) {
        return TestWarehouse.rows(Request.of(sql).withIdentity(new Identity(user, false, "")));
    }

    private static void assertDenied(String user, String... statements) {
        for (String sql : statements) {
            assertThatThrownBy(() -> as(user, sql), "%s: %s", user, sql).hasMessageStartingWith("Permission denied");
        }
    }

    @Test
    void whoCreatesATableOwnsItUnderAnyNameUntilItIsDropped() {
        as("ann", "CREATE TABLE owned (k INT)");
        as("ann", "INSERT INTO owned VALUES (1)");
        as("bob", "CREATE TABLE IF NOT EXISTS owned (k INT)");
        assertThat(as("ann", "SELECT * FROM owned")).containsExactly(List.of(1));
        assertDenied("bob", "SELECT * FROM owned", "DROP TABLE owned", "ALTER TABLE owned RENAME TO taken");

        TestWarehouse.rows(
                Request.of("ALTER TABLE owned RENAME TO renamed").withIdentity(Identity.OWNER.claiming("bob")));
        assertThat(as("ann", "SELECT * FROM renamed")).containsExactly(List.of(1));
        assertDenied("bob", "SELECT * FROM renamed");
        assertDenied("ann", "DROP TABLE IF EXISTS owned");

        as("ann", "DROP TABLE renamed");
        as("bob", "CREATE VIEW renamed AS SELECT 2");
        assertThat(as("bob", "SELECT * FROM renamed")).containsExactly(List.of(2));
        assertDenied("ann", "SELECT * FROM renamed", "CREATE OR REPLACE VIEW renamed AS SELECT 3");
        as("bob", "DROP VIEW renamed");
    }

    @Test
    void anOwnerOutlastsARestartAndWhatHasNoneIsNobodys() {
        assertThat(as("ann", "SELECT * FROM ranged.earlier")).containsExactly(List.of(7));
        assertDenied("ann", "SELECT * FROM ranged.t", "CREATE TABLE ranged.more (k INT)", "DROP DATABASE ranged");
    }

    @Test
    void aStatementThatCreatesNothingLeavesNoOwner() {
        assertThatThrownBy(() -> as("ann", "CREATE TABLE unmade AS SELECT nothing"))
                .hasMessageContaining("nothing");
        assertDenied("ann", "DROP TABLE IF EXISTS unmade");
    }

    @Test
    void theOwnerOfADatabaseCreatesInItButOwnsOnlyWhatTheyMade() {
        as("ann", "CREATE DATABASE annex");
        as("eve", "CREATE DATABASE IF NOT EXISTS annex");
        as("ann", "CREATE TABLE annex.hers (k INT) USING parquet");
        as("ann", "ALTER DATABASE annex SET DBPROPERTIES ('team' = 'north')");
        as("bob", "CREATE VIEW annex.his AS SELECT 1");
        assertThat(as("ann", "SHOW TABLES IN annex")).containsExactly(List.of("annex", "hers", false));
        assertDenied(
                "eve",
                "CREATE TABLE annex.other (k INT)",
                "ALTER DATABASE annex SET DBPROPERTIES ('team' = 'south')",
                "DROP DATABASE annex");
        String place = " LOCATION '" + TestWarehouse.newFolder() + "'";
        assertDenied(
                "ann",
                "SELECT * FROM annex.his",
                "DROP DATABASE annex CASCADE",
                "ALTER DATABASE annex SET" + place,
                "CREATE DATABASE placed" + place);
        as("bob", "DROP VIEW annex.his");
        as("ann", "DROP DATABASE annex CASCADE");
        assertDenied("ann", "DROP DATABASE IF EXISTS annex");
    }

    @Test
    void writesAreDeniedAsByHivesPlugin() {
        for (String user : List.of("masked", "filtered")) {
            assertDenied(
                    user,
                    "UPDATE ranged.t SET a = 'b'",
                    "UPDATE ranged.t SET k = 5",
                    "INSERT INTO ranged.t VALUES (2, 'b')",
                    "INSERT OVERWRITE ranged.t VALUES (2, 'b')",
                    "DELETE FROM ranged.t",
                    "TRUNCATE TABLE ranged.t");
        }
        for (String user : List.of("denied", "narrow")) {
            assertDenied(user, "UPDATE ranged.t SET a = 'b'", "UPDATE ranged.t x SET k = 5, x.`A` = 'b'");
        }
        assertThat(as("masked", "SELECT k FROM ranged.t")).containsExactly(List.of(1));
        as("narrow", "UPDATE ranged.t SET k = 2");
        as("denied", "UPDATE ranged.t SET k = k + 1");
        assertThat(TestWarehouse.sql("SELECT * FROM ranged.t")).containsExactly(List.of(3, "a"));
    }

    @Test
    void copyTakesWriteOnTheFoldersUrl() {
        String copy = "COPY (SELECT 1 AS k) TO '" + FOLDER + "/%s'";
        assertDenied("bob", copy.formatted("exports/day"));
        assertDenied("ann", copy.formatted("other"), copy.formatted("exports/../other"));
        assertThat(as("ann", copy.formatted("exports/day")).get(0)).startsWith(1L, 1L);
    }
}

package io.carbide.governance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import io.carbide.engine.statement.Identity;
import io.carbide.governance.ranger.RangerConfig;
import io.carbide.router.Request;
import io.carbide.router.RouterConfig;
import io.carbide.scripts.SqlScript;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
               "rowFilterPolicyItems": [{"users": ["filtered"], "accesses": [{"type": "select"}], "rowFilterInfo": {"filterExpr": "k = 1"}}]},

              {"service": "warehouse", "name": "people", "resources": $ON(ranged, people","older, *),
               "policyItems": [{"groups": ["public"], "accesses": [{"type": "all"}]}]},
              {"service": "warehouse", "name": "kinds of mask", "policyType": 1, "resources": $ON(ranged, people","older, id","name","born","score),
               "dataMaskPolicyItems": [$MASK(mask, MASK), $MASK(mask_show_last_4, MASK_SHOW_LAST_4), $MASK(mask_show_first_4, MASK_SHOW_FIRST_4), $MASK(mask_hash, MASK_HASH),
                 $MASK(mask_date_show_year, MASK_DATE_SHOW_YEAR), $MASK(mask_null, MASK_NULL), $MASK(mask_none, MASK_NONE), $MASK(custom, CUSTOM)]},
              {"service": "warehouse", "name": "kinds of filter", "policyType": 2,
               "resources": {"database": {"values": ["ranged"]}, "table": {"values": ["people"]}},
               "rowFilterPolicyItems": [
                 {"users": ["al", "cy"], "accesses": [{"type": "select"}], "rowFilterInfo": {"filterExpr": "name = current_user()"}},
                 {"users": ["scripted"], "accesses": [{"type": "select"}], "rowFilterInfo": {"filterExpr": "name <> '${{USER.name}}'"}}]}]}
            """
                    .replaceAll(
                            "\\$MASK\\((\\w+), (\\w+)\\)",
                            "{\"users\": [\"$1\"], \"accesses\": [{\"type\": \"select\"}],"
                                    + " \"dataMaskInfo\": {\"dataMaskType\": \"$2\", \"valueExpr\": \"if(id < 0, {col}, NULL)\"}}")
                    .replace("$FOLDER", FOLDER.toString())
                    .replace("$OWNER", "{\"users\": [\"{OWNER}\"], \"accesses\": [{\"type\": \"all\"}]}")
                    .replaceAll(
                            "\\$ON\\((\\S+), (\\S+), (\\S+)\\)",
                            "{\"database\": {\"values\": [\"$1\"]}, \"table\": {\"values\": [\"$2\"]}, \"column\": {\"values\": [\"$3\"]}}");

    @BeforeAll
    static void start() throws IOException {
        TestWarehouse.sql("CREATE DATABASE ranged");
        TestWarehouse.sql("CREATE TABLE ranged.t AS SELECT 1 AS k, 'a' AS a");
        TestWarehouse.sql(
                "CREATE TABLE ranged.people AS VALUES (-98765, 'Ab-12 cd34', DATE '1980-07-06', 1.5D), (7, 'al', NULL, NULL) AS t (id, name, born, score)");
        TestWarehouse.sql("CREATE TABLE ranged.older (id INT, name CHAR(9), born VARCHAR(9)) USING parquet");
        TestWarehouse.sql("INSERT INTO ranged.older VALUES (1, '123456', '123456')");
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

    @ParameterizedTest
    @CsvSource({
        "MASK, -11111|Xx-nn xxnn|0001-01-01|NULL, 1|xx|NULL|NULL",
        "MASK_SHOW_LAST_4, -18765|xx-xx cd34|NULL|NULL, 7|al|NULL|NULL",
        "MASK_SHOW_FIRST_4, -98761|Ab-1x xxxx|NULL|NULL, 7|al|NULL|NULL",
        "MASK_DATE_SHOW_YEAR, -11111|xx-xx xxxx|1980-01-01|NULL, 1|xx|NULL|NULL",
        "MASK_NULL, NULL|NULL|NULL|NULL, NULL|NULL|NULL|NULL",
        "MASK_NONE, -98765|Ab-12 cd34|1980-07-06|1.5, 7|al|NULL|NULL",
        "CUSTOM, -98765|Ab-12 cd34|1980-07-06|1.5, NULL|NULL|NULL|NULL"
    })
    void eachKindOfMaskIsApplied(String kind, String first, String second) {
        assertThat(as(kind.toLowerCase(Locale.ROOT), "SELECT * FROM ranged.people"))
                .map(SqlScript::format)
                .containsExactlyInAnyOrder(first, second);
    }

    @Test
    void paddedAndLimitedTextIsMaskedAlikeOnEachRun() {
        for (int run = 0; run < 2; run++) {
            assertThat(as("mask_show_last_4", "SELECT name, born FROM ranged.older WHERE id > 0"))
                    .containsExactly(List.of("xx3456", "xx3456"));
        }
    }

    @Test
    void aHashIsOfTextOnly() {
        assertThat(as("mask_hash", "SELECT name, id FROM ranged.people"))
                .contains(Arrays.asList(
                        Hashing.sha256()
                                .hashString("al", StandardCharsets.UTF_8)
                                .toString(),
                        null));
    }

    @Test
    void aRowFilterIsAppliedForEachUserOrElseDenies() {
        String lookup = "SELECT name FROM ranged.people WHERE id = 7";
        assertThat(as("al", lookup)).containsExactly(List.of("al"));
        assertThat(as("cy", lookup)).isEmpty();
        assertDenied("scripted", lookup);
        assertDenied(
                "al",
                "SHOW STATS FOR ranged.people",
                "DROP TABLE ranged.people",
                "ALTER TABLE ranged.people RENAME TO default.mine");
        assertThatThrownBy(() -> TestWarehouse.sql("CREATE ROW FILTER own ON ranged.people FOR al AS true"))
                .hasMessageContaining("kept there");
    }

    @Test
    void copyTakesWriteOnTheFoldersUrl() {
        String copy = "COPY (SELECT 1 AS k) TO '" + FOLDER + "/%s'";
        assertDenied("bob", copy.formatted("exports/day"));
        assertDenied("ann", copy.formatted("other"), copy.formatted("exports/../other"));
        assertThat(as("ann", copy.formatted("exports/day")).get(0)).startsWith(1L, 1L);
    }
}

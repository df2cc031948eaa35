package io.carbide.governance;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.carbide.engine.statement.Identity;
import io.carbide.governance.ranger.RangerConfig;
import io.carbide.router.Request;
import io.carbide.router.RouterConfig;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Spark would let anybody do to the server is refused by default, to its owner too. Also runs the pipeline on Ranger's policies. */
class ExposureTest {
    private static final Path FOLDER = TestWarehouse.newFolder();
    private static final Path OPEN = FOLDER.resolve("open");
    private static final Path CLOSED = FOLDER.resolve("closed");
    private static final Path POLICIES = FOLDER.resolve("policies.json");
    private static final String POLICY =
            """
            {"policies": [{"id": 1, "service": "warehouse", "name": "keys", "isEnabled": true,
              "resources": {"database": {"values": ["exposed"]}, "table": {"values": ["t"]}, "column": {"values": ["k"]}},
              "policyItems": [{"users": ["ann"], "accesses": [{"type": "select", "isAllowed": true}]}]}]}""";

    /** Spark with no guard, as another program on the same metastore is. */
    private static SparkSession unguarded;

    @BeforeAll
    static void start() throws IOException {
        Files.writeString(Files.createDirectories(OPEN.resolve("rows")).resolve("rows.csv"), "shared\n");
        Files.writeString(Files.createDirectory(CLOSED).resolve("rows.csv"), "private\n");
        Files.createSymbolicLink(OPEN.resolve("link"), CLOSED);
        Files.writeString(POLICIES, POLICY);
        String data = TestWarehouse.shared().engine().folder().root().toString();
        TestWarehouse.restart(
                RouterConfig.DEFAULT,
                GovernanceConfig.DEFAULT
                        .allowing(Set.of(), List.of(OPEN.toString(), data))
                        .withRanger(new RangerConfig.FromFile("warehouse", POLICIES)));
        sql("CREATE DATABASE exposed");
        sql("CREATE TABLE exposed.t TBLPROPERTIES ('SORT_COLUMNS'='k') AS SELECT 1 AS k, 'a' AS a");
        sql("CREATE TABLE exposed.plain (a STRING) PARTITIONED BY (p INT) STORED AS TEXTFILE");
        sql("CREATE TABLE exposed.parted (a STRING) PARTITIONED BY (p STRING)");
        sql("CREATE TABLE exposed.files (a STRING) USING parquet");
        sql("CREATE VIEW exposed.v AS SELECT 1 AS n");
        unguarded = TestWarehouse.shared().engine().newSession(noRules -> {});
        unguarded.conf().set("spark.sql.runSQLOnFiles", "true");
    }

    @AfterAll
    static void stop() {
        TestWarehouse.restart();
    }

    private static String placed(String statement) {
        return statement
                .replace("$CLOSED", CLOSED.toString())
                .replace("$OPEN", OPEN.toString())
                .replace(
                        "$DATA", TestWarehouse.shared().engine().folder().root().toString());
    }

    private static void assertRefused(String statement, ErrorCode code, String reason) {
        CarbideException failure = catchThrowableOfType(CarbideException.class, () -> sql(placed(statement)));
        assertThat(failure).as(statement).hasMessageContaining(reason);
        assertThat(failure.code()).as(statement).isEqualTo(code);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
            SELECT reflect('java.lang.Math', 'abs', -1) AS x                    | function reflect
            SELECT REFLECT('java.lang.Math', 'abs', -1) AS x                    | function reflect
            SELECT `java_method`('java.lang.Math', 'abs', -1) AS x              | function java_method
            SELECT xpath_string('<!DOCTYPE a SYSTEM \\'file:$CLOSED/rows.csv\\'><a/>', 'a') AS x | function xpath_string
            SELECT x FROM VALUES (xpath_int('<a>1</a>', 'a')) AS t(x)           | function xpath_int
            SELECT input_file_name() AS x                                       | function input_file_name
            SELECT TRANSFORM(a) USING 'cat' AS x FROM exposed.plain             | TRANSFORM
            MAP a USING 'cat' AS x FROM exposed.plain                           | TRANSFORM
            REDUCE a USING 'cat' AS x FROM exposed.plain                        | TRANSFORM
            SELECT value AS x FROM text.`$CLOSED`                               | A path
            """)
    void aQueryIsRefusedWhereverItStands(String query, String reason) {
        unguarded.sql(placed("CREATE OR REPLACE VIEW exposed.older AS " + query));
        for (String statement : List.of(
                "%s",
                "SELECT * FROM (%s) AS inner_query",
                "SELECT * FROM exposed.t WHERE k = 1 AND a IN (%s)",
                "WITH unused AS (%s) SELECT 1",
                "CREATE VIEW exposed.refused AS %s",
                "CREATE TEMPORARY VIEW refused AS %s",
                "ALTER VIEW exposed.v AS %s",
                "SELECT * FROM exposed.older",
                "SELECT (SELECT max(x) FROM exposed.older)",
                "EXPLAIN %s",
                "EXPLAIN (TYPE IO) %s",
                "EXPLAIN (TYPE VALIDATE) %s",
                "DESCRIBE QUERY %s",
                "SHOW STATS FOR (%s)",
                "CREATE TABLE exposed.refused AS %s",
                "INSERT INTO exposed.plain PARTITION (p = 1) %s",
                "DELETE FROM exposed.t WHERE EXISTS (%s)")) {
            assertRefused(statement.formatted(query), ErrorCode.NOT_ALLOWED, reason);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
            SELECT rank() OVER w FROM exposed.t WINDOW w AS (ORDER BY reflect('java.lang.Math', 'abs', k)) | reflect
            SELECT * FROM exposed.t LATERAL VIEW explode(xpath('<a/>', 'a')) AS x        | xpath
            UPDATE exposed.t SET a = reflect('java.lang.Math', 'abs', -1)                | reflect
            CREATE MAPPING ON exposed.parted (a) AS xpath_string(a, 'a')                 | xpath
            SELECT * FROM explode(xpath('<a/>', 'a'))                                    | xpath
            SELECT * FROM range(xpath_int('<a>1</a>', 'a'))                              | xpath
            SELECT 1 LIMIT 1 OFFSET xpath_int('<a>1</a>', 'a')                           | xpath
            CREATE TABLE exposed.x (a INT DEFAULT xpath_int('<a>1</a>', 'a'))            | xpath
            CREATE TABLE exposed.x (a INT DEFAULT xpath_int('<a>1</a>', 'a')) USING orc  | xpath
            ALTER TABLE exposed.t ADD COLUMN b INT DEFAULT xpath_int('<a>1</a>', 'a')    | xpath
            ALTER TABLE exposed.files ADD COLUMN b INT DEFAULT xpath_int('<a>1</a>', 'a') | xpath
            ALTER TABLE exposed.files ALTER COLUMN a SET DEFAULT xpath_string('<a/>', 'a') | xpath
            CREATE TABLE exposed.x (a INT) USING csv OPTIONS (sep xpath_string('<a/>', 'a')) | xpath
            SELECT _metadata.file_path FROM exposed.files                                | _metadata
            SELECT a FROM exposed.files f WHERE f._metadata.file_size > 0                | _metadata
            SELECT a FROM exposed.files ORDER BY _metadata.file_name                     | _metadata
            SELECT f._metadata FROM exposed.files f JOIN exposed.t ON k = 1              | _metadata
            INSERT INTO exposed.files SELECT _metadata.file_path FROM exposed.files      | _metadata
            ADD JAR '$CLOSED/dummy.jar'                                                  | ADD JAR
            ADD FILE '$CLOSED/rows.csv'                                                  | ADD FILE
            CREATE FUNCTION exposed.f AS 'example.Dummy'                                 | CREATE FUNCTION
            CREATE TEMPORARY FUNCTION f AS 'example.Dummy' USING JAR '$CLOSED/dummy.jar' | CREATE FUNCTION
            CREATE TABLE exposed.x (a INT) ROW FORMAT SERDE 'example.Dummy'              | class example.Dummy
            CREATE TABLE exposed.x (a INT) STORED AS INPUTFORMAT 'example.Dummy' OUTPUTFORMAT 'example.Dummy' | class example.Dummy
            CREATE TABLE exposed.x (a INT) USING hive OPTIONS (serde 'example.Dummy')    | class example.Dummy
            CREATE TABLE exposed.x (a INT) USING csv OPTIONS (compression 'example.Dummy') | class example.Dummy
            ALTER TABLE exposed.plain SET SERDE 'example.Dummy'                          | class example.Dummy
            CREATE TABLE exposed.x (a INT) USING example.Dummy                           | format example.Dummy
            CREATE TABLE exposed.x USING jdbc OPTIONS (url 'jdbc:dummy:', dbtable 't')   | format jdbc
            CREATE TABLE exposed.x (a INT) STORED AS AVRO                                | format AVRO
            CREATE TABLE exposed.x (a INT) USING parquet OPTIONS ('fs.file.impl' 'example.Dummy') | property fs.file.impl
            CREATE TEMPORARY VIEW x USING csv OPTIONS (path '$CLOSED')                   | with USING
            CREATE TEMPORARY VIEW x USING jdbc OPTIONS (url 'jdbc:dummy:', dbtable 't')  | with USING
            CREATE TABLE exposed.x USING csv OPTIONS (PATH '$CLOSED')                    | location
            CREATE TABLE exposed.x USING csv LOCATION '$CLOSED'                          | location
            CREATE TABLE exposed.x USING csv LOCATION '$CLOSED/new' AS SELECT 1 AS a     | location
            CREATE TABLE exposed.x USING csv LOCATION '$OPEN/../closed'                  | location
            CREATE TABLE exposed.x USING csv LOCATION '$OPEN/{..,x}/closed'              | location
            CREATE TABLE exposed.x USING csv LOCATION '$OPEN/link'                       | location
            CREATE TABLE exposed.x USING csv LOCATION '$OPEN-too'                        | location
            CREATE TABLE exposed.x USING csv LOCATION 'relative'                         | location
            CREATE TABLE exposed.x USING text LOCATION '$DATA/state'                     | location
            CREATE DATABASE elsewhere LOCATION '$CLOSED'                                 | location
            ALTER DATABASE exposed SET LOCATION '$CLOSED'                                | location
            ALTER TABLE exposed.plain SET LOCATION '$CLOSED'                             | location
            ALTER TABLE exposed.plain ADD PARTITION (p = 2) LOCATION '$CLOSED'           | location
            ALTER TABLE exposed.plain SET SERDEPROPERTIES ('path' = '$CLOSED')           | location
            LOAD DATA LOCAL INPATH '$CLOSED/rows.csv' INTO TABLE exposed.plain PARTITION (p = 1) | location
            INSERT OVERWRITE DIRECTORY '$CLOSED/out' USING csv SELECT 1                  | DIRECTORY
            INSERT OVERWRITE LOCAL DIRECTORY '$CLOSED/out' SELECT 1                      | DIRECTORY
            ALTER VIEW exposed.v SET TBLPROPERTIES ('view.sqlConfig.spark.sql.runSQLOnFiles' = 'true') | property view.
            ALTER VIEW exposed.v UNSET TBLPROPERTIES ('view.sqlConfig.spark.sql.runSQLOnFiles') | property view.
            """)
    void aStatementIsRefused(String statement, String reason) {
        assertRefused(statement, ErrorCode.NOT_ALLOWED, reason);
        assertThat(CLOSED.toFile().list()).containsExactly("rows.csv");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
            LOAD DATA INPATH '$CLOSED/rows.csv' INTO TABLE exposed.t                     | NOT_SUPPORTED   | use carbide load
            LOAD DATA INPATH '$OPEN/rows' INTO TABLE exposed.t OPTIONS ('BAD_RECORD_PATH' = '$CLOSED') | SYNTAX_ERROR | OPTIONS
            ALTER TABLE exposed.t ADD SEGMENT OPTIONS ('path' = '$CLOSED', 'format' = 'carbon') | SYNTAX_ERROR | line 1
            CREATE EXTERNAL TABLE exposed.x (a INT) STORED AS carbondata LOCATION '$OPEN/rows' | NOT_SUPPORTED | only Carbide writes
            CREATE TABLE exposed.x LIKE exposed.t USING csv LOCATION '$CLOSED'           | NOT_SUPPORTED   | CREATE TABLE
            SELECT IDENTIFIER('reflect')('java.lang.Math', 'abs', -1)                    | NOT_SUPPORTED   | IDENTIFIER
            SELECT IDENTIFIER('ref' 'lect')('java.lang.Math', 'abs', -1)                 | NOT_SUPPORTED   | IDENTIFIER
            SELECT IDENTIFIER(lower('reflect'))('java.lang.Math', 'abs', -1)             | SYNTAX_ERROR    | line 1
            SELECT IDENTIFIER(lower('k')) FROM exposed.t                                 | FUNCTION_NOT_FOUND | identifier
            SELECT * FROM IDENTIFIER(lower('exposed.t'))                                 | INVALID_STATEMENT | no table function
            CREATE MAPPING ON exposed.parted (a) AS IDENTIFIER('xpath_string')(a, 'a')   | NOT_SUPPORTED   | not supported
            DROP TABLE IDENTIFIER('exposed.t')                                           | NOT_SUPPORTED   | IDENTIFIER
            CREATE TABLE exposed.x (a INT DEFAULT IDENTIFIER('xpath_int')('<a/>', 'a')) USING orc | NOT_SUPPORTED | IDENTIFIER
            CREATE TABLE exposed.x (a STRING DEFAULT current_user) USING orc             | NOT_SUPPORTED   | current_user
            CREATE TABLE exposed.x (a INT, b INT GENERATED ALWAYS AS (a + 1))            | NOT_SUPPORTED   | GENERATED
            CREATE TABLE exposed.x (a INT) USING csv OPTIONS (PATH concat('$CLOSED'))    | INVALID_STATEMENT | only literal strings
            CREATE TABLE exposed.x (a INT) USING csv OPTIONS (codec concat('a.', 'B'))   | NOT_SUPPORTED   | option codec
            CREATE TABLE exposed.x (a INT) USING csv OPTIONS (sep DATE '2025-03-01')     | NOT_SUPPORTED   | option sep
            SELECT * FROM exposed.t TIMESTAMP AS OF (SELECT max(a) FROM exposed.t)       | NOT_SUPPORTED   | AS OF
            SELECT * FROM exposed.files VERSION AS OF 1                                  | NOT_SUPPORTED   | AS OF
            SELECT * FROM exposed.t WHERE k = :key                                       | NOT_SUPPORTED   | named parameter
            INSERT INTO exposed.files REPLACE WHERE a = 'a' SELECT 'b'                   | NOT_SUPPORTED   | INSERT INTO
            ANALYZE TABLES IN exposed COMPUTE STATISTICS                                 | NOT_SUPPORTED   | ANALYZE TABLES
            SET CATALOG spark_catalog                                                    | NOT_SUPPORTED   | SET CATALOG
            ADD ARCHIVE '$CLOSED/rows.csv'                                               | NOT_SUPPORTED   | ADD ARCHIVE
            LIST JAR                                                                     | NOT_SUPPORTED   | LIST JAR
            SET spark.sql.variable.substitute = true                                     | INVALID_SETTING | environment
            SET spark.sql.runSQLOnFiles = true                                           | INVALID_SETTING | files
            """)
    void aStatementIsNotUnderstood(String statement, ErrorCode code, String reason) {
        assertRefused(statement, code, reason);
    }

    @Test
    void aFunctionOfTheMetastoreIsNotLoaded() {
        unguarded.sql("CREATE FUNCTION exposed.dummy AS 'example.Dummy'");
        assertRefused("SELECT exposed.dummy(1)", ErrorCode.FUNCTION_NOT_FOUND, "exposed.dummy");
        assertRefused("SELECT spark_catalog.exposed.dummy(1)", ErrorCode.FUNCTION_NOT_FOUND, "exposed.dummy");
        // Spark looks there for a table function that is called as a plain one, and the other way round.
        assertRefused("SELECT range(1)", ErrorCode.FUNCTION_NOT_FOUND, "Undefined function: 'range'");
        assertRefused("SELECT * FROM abs(1)", ErrorCode.INVALID_STATEMENT, "abs is no table function");
    }

    @Test
    void whatAnotherProgramHasStoredIsCheckedToo() {
        unguarded.sql(
                "CREATE VIEW exposed.computing AS SELECT IDENTIFIER('reflect')('java.lang.Math', 'abs', -1) AS x");
        unguarded.sql("CREATE TABLE exposed.defaulting (a INT DEFAULT xpath_int('<a>1</a>', 'a')) USING parquet");

        assertRefused("SELECT * FROM exposed.computing", ErrorCode.NOT_SUPPORTED, "IDENTIFIER");
        assertRefused("INSERT INTO exposed.defaulting VALUES (DEFAULT)", ErrorCode.NOT_ALLOWED, "xpath_int");
    }

    @Test
    void aViewThatCannotBeParsedDoesNotTellItsText() {
        unguarded.sql("CREATE VIEW exposed.unreadable AS SELECT 'private' AS x, IDENTIFIER(lower('abs'))(1) AS y");

        assertThatThrownBy(() -> sql("SELECT x FROM exposed.unreadable"))
                .isInstanceOfSatisfying(CarbideException.class, failure -> assertThat(failure.code())
                        .isEqualTo(ErrorCode.SYNTAX_ERROR))
                .hasMessageNotContaining("private");
    }

    @Test
    void aMarkCannotStandInTextThatIsKept() {
        for (String statement : List.of(
                "ALTER VIEW exposed.v AS SELECT ? AS n", "ALTER TABLE exposed.files ALTER COLUMN a SET DEFAULT ?")) {
            assertThatThrownBy(() -> TestWarehouse.rows(Request.of(statement).withParameters(List.of("a"))))
                    .hasMessageContaining("only for a value in a query or a write");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"${system:java.version}", "${env:PATH}"})
    void variablesStayTextAlsoAfterResetAndInAViewThatAsksForThem(String variable) {
        String query = "SELECT '" + variable + "' AS x";
        unguarded.sql("CREATE OR REPLACE VIEW exposed.asking AS " + query);
        unguarded.sql(
                "ALTER VIEW exposed.asking SET TBLPROPERTIES ('view.sqlConfig.spark.sql.variable.substitute' = 'true')");
        assertThat(unguarded.sql("SELECT * FROM exposed.asking").first().getString(0))
                .isNotEqualTo(variable);
        String session = TestWarehouse.shared().openSession();
        Stream.of("RESET", "RESET spark.sql.variable.substitute")
                .forEach(reset -> TestWarehouse.rows(Request.of(reset).withSession(session)));
        for (String statement : List.of(query, "SELECT (" + query + ")", "SELECT * FROM exposed.asking")) {
            assertThat(TestWarehouse.rows(Request.of(statement).withSession(session)))
                    .containsExactly(List.of(variable));
        }
    }

    @Test
    void anOpenedFolderHoldsExternalTables() {
        sql(placed("CREATE TABLE exposed.outside (a STRING) USING csv LOCATION '$OPEN/rows'"));
        assertThat(sql("SELECT a FROM exposed.outside")).containsExactly(List.of("shared"));
    }

    @Test
    void sparksWebPagesAreOffAndItsOldLibrariesReplaced() {
        assertThat(TestWarehouse.shared().engine().spark().uiWebUrl().isDefined())
                .isFalse();
        Map.of(
                        org.apache.log4j.Logger.class, "log4j-1.2-api-2.",
                        org.xerial.snappy.Snappy.class, "snappy-java-1.1.10.",
                        org.apache.commons.text.StringSubstitutor.class, "commons-text-1.1",
                        org.apache.hadoop.fs.FileUtil.class, "hadoop-client-api-3.4.")
                .forEach((type, jar) -> assertThat(type.getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .getPath())
                        .contains("/" + jar));
    }

    @Test
    void lengthAndNestingAreLimited() {
        assertThat(sql("SELECT " + "(".repeat(100) + "1" + ")".repeat(100))).containsExactly(List.of(1));
        assertRefused(
                "SELECT " + "(".repeat(101) + "1" + ")".repeat(101), ErrorCode.INVALID_REQUEST, "more than 100 deep");
        assertRefused(
                "SELECT " + "CASE WHEN true THEN ".repeat(101) + "1" + " END".repeat(101),
                ErrorCode.INVALID_REQUEST,
                "more than 100 deep");
        assertRefused("SELECT 1" + " + 1".repeat(20_000), ErrorCode.INVALID_REQUEST, "nests too deeply");
        assertRefused("SELECT 1" + " ".repeat(10_000_000), ErrorCode.INVALID_REQUEST, "the limit is 10000000");
    }

    @Test
    void rangerDecidesInPlaceOfGrants() throws IOException {
        Identity ann = new Identity("ann", false, "");
        Request lookup = Request.of("SELECT k FROM exposed.t WHERE k = 1").withIdentity(ann);
        assertThat(TestWarehouse.rows(lookup)).containsExactly(List.of(1));
        assertThat(TestWarehouse.rows(Request.of("SHOW TABLES IN exposed").withIdentity(ann)))
                .containsExactly(List.of("exposed", "t", false));
        assertThatThrownBy(() -> TestWarehouse.rows(
                        Request.of("SELECT k FROM exposed.t WHERE a = 'a'").withIdentity(ann)))
                .hasMessageEndingWith("only these columns of exposed.t: k");
        assertRefused("GRANT SELECT ON exposed.t TO ann", ErrorCode.NOT_SUPPORTED, "Ranger");
        // Hive's policies cannot say who may act for whom.
        sql("GRANT IMPERSONATE ON USER ann TO superset");
        assertThat(sql("SHOW GRANTS")).extracting(row -> row.get(2)).containsExactly("IMPERSONATE ON USER ann");
        sql("REVOKE IMPERSONATE ON USER ann FROM superset");
        Files.writeString(POLICIES, POLICY.replace("ann", "robert"));
        assertThatThrownBy(() -> TestWarehouse.rows(lookup)).hasMessageStartingWith("Permission denied");
    }
}

package io.carbide.presto;

import static io.carbide.presto.TestServer.rows;
import static io.carbide.presto.TestServer.update;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * The kinds of statement that dbt's Trino adapter sends, in its order, through Trino's driver. In them {@code @name} stands for a
 * relation's full name, as dbt quotes it. {@code sql-tests/dbt} has a project for the real adapter.
 */
@Tag("slow")
class DbtTest {
    private static final String LONG_DESCRIPTION = "It is described at length. ".repeat(200);

    private static Connection trino;

    @BeforeAll
    static void seedASchemaThatDidNotExist() throws SQLException {
        trino = TestServer.connect("trino");
        trino.setSchema("dbt");
        assertThat(read("select schema_name from \"carbide\".INFORMATION_SCHEMA.schemata"))
                .contains(List.of("default"))
                .doesNotContain(List.of("dbt"));
        run("create schema if not exists \"carbide\".\"dbt\"");
        assertThat(kindOf("raw")).isEmpty();

        run("create table @raw (\"id\" INTEGER, \"batch\" INTEGER, \"amount\" decimal(10,2), \"at\" TIMESTAMP)");
        run(
                """
                EXECUTE IMMEDIATE 'insert into @raw ("id", "batch", "amount", "at") values (?,?,?,?),(?,?,?,?),(?,?,?,?),(?,?,?,?)'
                USING 1, 1, DECIMAL '1.5', TIMESTAMP '2025-01-01 08:00:00.000000', 2, 1, NULL, TIMESTAMP '2025-01-02 08:00:00.000000',
                  2, 2, DECIMAL '20', TIMESTAMP '2025-02-01 08:00:00.000000', 3, 2, DECIMAL '3', TIMESTAMP '2025-02-02 08:00:00.000000'""");
    }

    @AfterAll
    static void close() throws SQLException {
        run("drop schema if exists \"carbide\".\"dbt\" cascade");
        trino.close();
    }

    @Test
    void aTableIsBuiltAgainBesideTheOldOneAndRenamedUnderItsView() throws SQLException {
        String layout = "comment 'By day' WITH (format = 'PARQUET', partitioning = ARRAY['day(at)'])";
        run(
                "create table @daily " + layout + " as (" + batch(1) + ")",
                "create or replace view @latest security definer as select max(id) as id from @daily",
                "create table @daily__dbt_tmp " + layout + " as (" + batch(2) + ")",
                "alter table @daily rename to @daily__dbt_backup",
                "alter table @daily__dbt_tmp rename to @daily",
                "drop table if exists @daily__dbt_backup");

        assertThat(read("select * from @latest")).containsExactly(List.of(3));
        assertThat(read("show partitions @daily").toString()).contains("2025-02-02");
        assertThat(kindOf("daily")).containsExactly(List.of("table"));
        assertThat(kindOf("latest")).containsExactly(List.of("view"));
        assertThat(kindOf("daily__dbt_backup")).isEmpty();
    }

    @Test
    void aContractCreatesItsTableAndThenFillsIt() throws SQLException {
        assertThat(read("select * from (select cast(null as integer) as id) as __dbt_sbq where false limit 0"))
                .isEmpty();
        run(
                "create or replace table @agreed (id integer not null) comment 'Agreed' WITH (sorted_by = ARRAY['id'])",
                "insert into @agreed (select id from (" + batch(1) + ") as model_subq)",
                "create table if not exists @agreed as (select 9 as id)");

        assertThat(read("select * from @agreed order by id")).containsExactly(List.of(1), List.of(2));
    }

    @Test
    void appendAddsTheRowsOfATemporaryView() throws SQLException {
        startIncremental("appended", "view");
        run(insertInto("appended"), "drop view if exists @appended__dbt_tmp");

        assertThat(read("select id from @appended order by id").toString()).isEqualTo("[[1], [2], [2], [3]]");
    }

    @Test
    void deleteAndInsertReplacesRowsByOneKeyOrSeveral() throws SQLException {
        startIncremental("replaced", "table");
        run("delete from @replaced where (id) in (select id from @replaced__dbt_tmp)", insertInto("replaced"));
        assertHasLatestAmounts("replaced");

        run(
                """
                delete from @replaced where exists (select 1 from @replaced__dbt_tmp
                  where @replaced.id = @replaced__dbt_tmp.id and @replaced.batch = @replaced__dbt_tmp.batch)""",
                insertInto("replaced"));
        assertHasLatestAmounts("replaced");

        run("delete from @replaced where (at >= TIMESTAMP '2025-02-01 00:00:00+00:00')", insertInto("replaced"));
        assertHasLatestAmounts("replaced");
    }

    @Test
    void mergeUpdatesAndInsertsAfterAChangeOfColumns() throws SQLException {
        startIncremental("merged", "view");
        run(
                "alter table @merged add column \"id__dbt_alter\" bigint",
                "update @merged set \"id__dbt_alter\" = CAST(\"id\" AS bigint)",
                "alter table @merged drop column \"id\"",
                "alter table @merged rename column \"id__dbt_alter\" to \"id\"",
                """
                merge into @merged as DBT_INTERNAL_DEST using @merged__dbt_tmp as DBT_INTERNAL_SOURCE
                on (DBT_INTERNAL_SOURCE.id = DBT_INTERNAL_DEST.id)
                when matched then update set "amount" = DBT_INTERNAL_SOURCE."amount", "id" = DBT_INTERNAL_SOURCE."id"
                when not matched then insert ("id", "amount") values (DBT_INTERNAL_SOURCE."id", DBT_INTERNAL_SOURCE."amount")""");

        assertHasLatestAmounts("merged");
        assertThat(
                        read(
                                """
                        select column_name, data_type from "carbide".INFORMATION_SCHEMA.columns
                        where table_catalog = 'carbide' and table_schema = 'dbt' and table_name = 'merged'"""))
                .containsExactly(
                        List.of("batch", "integer"),
                        List.of("amount", "decimal(10,2)"),
                        List.of("at", "timestamp(3)"),
                        List.of("id", "bigint"));
    }

    @Test
    void aSnapshotClosesChangedRowsAtTheTimeOfItsRun() throws SQLException {
        String hash =
                "lower(to_hex(md5(to_utf8(concat(cast(id as varchar), '|', cast(current_timestamp as varchar))))))";
        String fresh =
                "select id, amount, " + hash + " as scd_id, nullif(current_timestamp, current_timestamp) as valid_to";
        run(
                "create table @history as (" + fresh + " from (" + batch(1) + ") sbq)",
                """
                create table @history__dbt_tmp as (
                  %s, 'insert' as change from (%s) source
                  union all
                  select old.id, old.amount, old.scd_id, current_timestamp, 'update' from @history old join (%2$s) source on old.id = source.id
                  where old.valid_to is null
                  union all
                  select id, amount, scd_id, valid_to, 'kept' from @history)"""
                        .formatted(fresh, batch(2)),
                """
                merge into @history as target using @history__dbt_tmp as staged on staged.scd_id = target.scd_id
                when matched and target.valid_to is null and staged.change in ('update', 'delete') then update set valid_to = staged.valid_to
                when not matched and staged.change = 'insert'
                  then insert ("id", "amount", "scd_id", "valid_to") values (staged."id", staged."amount", staged."scd_id", staged."valid_to")""");

        assertThat(read("select id, valid_to is null from @history order by 1, 2")
                        .toString())
                .isEqualTo("[[1, true], [2, false], [2, true], [3, true]]");
    }

    @Test
    void aTestCountsItsFailures() throws SQLException {
        assertThat(
                        read(
                                """
                        select count(*) as failures, count(*) != 0 as should_warn
                        from (select id from @raw group by id having count(*) > 1) dbt_internal_test"""))
                .containsExactly(List.of(1L, true));
    }

    /** The metastore would try for a minute to store each long one. */
    @Test
    @Timeout(45)
    void descriptionsOfAnyLengthReachTheCatalog() throws SQLException {
        run(
                "create table @described as (select id from @raw)",
                "comment on table @described is 'It''s a table'",
                "comment on column @described.id is '" + LONG_DESCRIPTION + "'",
                "create or replace view @shown security invoker as select id, id + 1 as next, 0 as zero from @described",
                "comment on view @shown is 'A view'",
                "comment on column @shown.\"next\" is '" + LONG_DESCRIPTION + "Next'",
                "comment on column @shown.zero is 'Gone'",
                "comment on column @shown.zero is null",
                "alter view @shown rename to @seen",
                "create or replace view @above as select next from @seen",
                "create table @stored as (select next from @seen)");

        assertThat(
                        read(
                                """
                        with columns as (select table_schema, table_name, column_name, ordinal_position, comment as "column_comment"
                          from "carbide".INFORMATION_SCHEMA.columns),
                        comments as (select schema_name as "table_schema", table_name, comment as "table_comment"
                          from system.metadata.table_comments where catalog_name = 'carbide' and schema_name in ('dbt'))
                        select table_comment, column_name, column_comment from columns join comments using ("table_schema", "table_name")
                        where table_name in ('above', 'described', 'seen', 'stored') order by table_name, ordinal_position"""))
                .containsExactly(
                        asList(null, "next", LONG_DESCRIPTION + "Next"),
                        List.of("It's a table", "id", LONG_DESCRIPTION),
                        asList("A view", "id", null),
                        List.of("A view", "next", LONG_DESCRIPTION + "Next"),
                        asList("A view", "zero", null),
                        asList(null, "next", null));
        assertThat(read("select max(next) from @above")).containsExactly(List.of(4));
    }

    @Test
    void aMaterializedViewIsListedAsOneAndRefreshed() throws SQLException {
        run(
                "create table @counted as (" + batch(1) + ")",
                "create materialized view @counts as select batch, count(*) as n from @counted group by batch",
                "insert into @counted (" + batch(1) + ")",
                "refresh materialized view @counts");

        assertThat(kindOf("counts")).containsExactly(List.of("materialized_view"));
        assertThat(read("select * from @counts")).containsExactly(List.of(1, 4L));
        run("drop materialized view if exists @counts");
        assertThat(kindOf("counts")).isEmpty();
    }

    @Test
    void grantsAreListedSoThatThoseNoLongerWantedCanBeRevoked() throws SQLException {
        String grants = "select grantee, lower(privilege_type) from information_schema.table_privileges"
                + " where table_catalog = 'carbide' and table_schema = 'dbt' and table_name = 'raw'";

        run("grant select on @raw to \"ann\"", "grant select (id) on @raw to \"bob\"");
        assertThat(read(grants)).containsExactly(List.of("ann", "select"));
        run("revoke select on @raw from ann");
        assertThat(read(grants)).isEmpty();
    }

    private static String batch(int number) {
        return "select * from @raw where batch = " + number;
    }

    /** The first run, and the start of the second. */
    private static void startIncremental(String model, String temporaryKind) throws SQLException {
        run(
                "create table @" + model + " as (" + batch(1) + ")",
                temporaryKind.equals("view")
                        ? "create or replace view @" + model + "__dbt_tmp security definer as " + batch(2)
                        : "create table @" + model + "__dbt_tmp as (" + batch(2) + ")");
    }

    private static String insertInto(String model) {
        String columns = "\"id\", \"batch\", \"amount\", \"at\"";
        return "insert into @%s (%s) (select %2$s from @%1$s__dbt_tmp)".formatted(model, columns);
    }

    private static void assertHasLatestAmounts(String model) throws SQLException {
        assertThat(read("select amount from @" + model + " order by id"))
                .containsExactly(
                        List.of(new BigDecimal("1.50")),
                        List.of(new BigDecimal("20.00")),
                        List.of(new BigDecimal("3.00")));
    }

    private static List<List<Object>> kindOf(String relation) throws SQLException {
        try (PreparedStatement query = trino.prepareStatement(
                """
                select case when mv.name is not null then 'materialized_view' when t.table_type = 'VIEW' then 'view' else 'table' end
                from "carbide".INFORMATION_SCHEMA.tables t
                left join (select * from system.metadata.materialized_views where catalog_name = 'carbide') mv
                  on mv.schema_name = t.table_schema and mv.name = t.table_name
                where t.table_schema = 'dbt' and t.table_name = ?""")) {
            query.setString(1, relation);
            return rows(query.executeQuery());
        }
    }

    private static void run(String... statements) throws SQLException {
        for (String statement : statements) {
            update(trino, asSent(statement));
        }
    }

    private static List<List<Object>> read(String query) throws SQLException {
        return rows(trino, asSent(query));
    }

    private static String asSent(String sql) {
        return "/* {\"app\": \"dbt\"} */\n" + sql.replaceAll("@(\\w+)", "\"carbide\".\"dbt\".\"$1\"");
    }
}

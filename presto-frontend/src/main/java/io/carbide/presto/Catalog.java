package io.carbide.presto;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.Identity;
import io.carbide.engine.statement.Viewer;
import io.carbide.presto.dialect.MetadataTable;
import io.carbide.presto.dialect.WantedNames;
import io.carbide.presto.function.Flavor;
import io.carbide.presto.function.SqlTypes;
import io.carbide.router.Request;
import io.carbide.router.Warehouse;
import io.carbide.router.result.Reply;
import io.carbide.router.result.ResultColumn;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.summary.Summary;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** The schemas, tables and columns that users can see, and the rows of the metadata tables made from them. */
final class Catalog {
    static final String INFORMATION_SCHEMA = "information_schema";

    private static final String NAME = MetadataTable.CATALOG;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Warehouse warehouse;
    private final Identity sender;

    /** Asked before anything is read, and only by a statement that lists something. */
    private final Supplier<Viewer> viewer;

    /** @param viewText null for a table */
    record Relation(
            String schema,
            String name,
            List<StructField> columns,
            @Nullable String comment,
            @Nullable String viewText) {}

    Catalog(Warehouse warehouse, Identity sender) {
        this.viewer = Suppliers.memoize(() -> warehouse.governance().viewer(sender));
        this.warehouse = warehouse;
        this.sender = sender;
    }

    List<String> schemas() {
        return Stream.concat(
                        Scala.list(warehouse.engine().metastore().listDatabases()).stream()
                                .filter(viewer.get()::seesDatabase),
                        Stream.of(INFORMATION_SCHEMA))
                .distinct()
                .sorted()
                .toList();
    }

    void checkSchema(String schema) {
        if (!schemas().contains(schema)) {
            throw ErrorCode.DATABASE_NOT_FOUND.error("Schema '%s' does not exist", schema);
        }
    }

    List<Relation> relations(String schema) {
        return relations(schema, WantedNames.ALL);
    }

    /** It may give more than is wanted. */
    private List<Relation> relations(String schema, WantedNames wanted) {
        Viewer user = viewer.get();
        SortedMap<String, Relation> relations = new TreeMap<>();
        if (schema.equals(INFORMATION_SCHEMA)) {
            for (MetadataTable table : MetadataTable.values()) {
                if (table.qualifiedName().get(0).equals(schema)) {
                    String name = table.qualifiedName().get(1);
                    relations.put(
                            name,
                            new Relation(schema, name, List.of(table.schema().fields()), null, null));
                }
            }
            return List.copyOf(relations.values());
        }
        warehouse.store().tables().stream()
                .filter(table -> table.name().database().equals(schema)
                        && wanted.hasTable(table.name().table()))
                .forEach(table -> relations.put(table.name().table(), relationOf(table.definition())));
        ExternalCatalog metastore = warehouse.engine().metastore();
        List<String> others = Scala.list(metastore.listTables(schema)).stream()
                .filter(wanted::hasTable)
                .filter(name ->
                        !relations.containsKey(name) && !warehouse.store().isLeaving(new TableName(schema, name)))
                .toList();
        if (!others.isEmpty()) {
            for (CatalogTable table : Scala.list(metastore.getTablesByName(schema, Scala.seq(others)))) {
                // A CarbonData table that the store lacks is being created or dropped, and has physical columns here.
                if (!StringUtils.containsIgnoreCase(
                        Scala.optional(table.provider()).orElse(""), "carbon")) {
                    relations.put(table.identifier().table(), relationOf(table));
                }
            }
        }
        Stream<Relation> visible = relations.values().stream()
                .filter(each -> user.seesTable(schema, each.name))
                .map(this::withoutHidden);
        return Stream.concat(visible, summariesIn(schema, wanted))
                .sorted(Comparator.comparing(Relation::name))
                .toList();
    }

    /** They are listed as views, to those who read all of their tables. */
    private Stream<Relation> summariesIn(String schema, WantedNames wanted) {
        return warehouse.store().tables().stream()
                .filter(table -> table.name().database().equals(schema))
                .flatMap(table -> Summary.of(table).stream().filter(summary -> viewer.get()
                        .readsTable(schema, table.name().table())))
                .filter(summary -> wanted.hasTable(summary.name()))
                .flatMap(summary -> warehouse.viewColumns().of(summary.fullName()).stream()
                        .map(columns ->
                                new Relation(schema, summary.name(), List.of(columns.fields()), null, summary.sql())));
    }

    /** Analyzes a view, which a mere list of names can do without. */
    Relation withPresentTypes(Relation relation) {
        if (relation.viewText == null) {
            return relation;
        }
        List<StructField> columns = warehouse
                .viewColumns()
                .withPresentTypes(new TableName(relation.schema, relation.name), relation.columns);
        return new Relation(relation.schema, relation.name, columns, relation.comment, relation.viewText);
    }

    private Relation withoutHidden(Relation relation) {
        List<StructField> columns = relation.columns.stream()
                .filter(column -> viewer.get().seesColumn(relation.schema, relation.name, column.name()))
                .toList();
        boolean hidesText = relation.viewText != null && !viewer.get().readsTable(relation.schema, relation.name);
        return new Relation(
                relation.schema, relation.name, columns, relation.comment, hidesText ? "" : relation.viewText);
    }

    private static Relation relationOf(TableDefinition table) {
        List<StructField> columns =
                table.columns().stream().map(Column::toField).toList();
        return new Relation(
                table.name().database(),
                table.name().table(),
                columns,
                table.properties().get(TableDefinition.COMMENT),
                null);
    }

    private static Relation relationOf(CatalogTable table) {
        return new Relation(
                table.database(),
                table.identifier().table(),
                List.of(table.schema().fields()),
                Scala.optional(table.comment()).orElse(null),
                table.tableType().equals(CatalogTableType.VIEW())
                        ? Scala.optional(table.viewText()).orElse("")
                        : null);
    }

    /** A metadata table's rows, as a JSON array of objects. */
    String json(MetadataTable table, Flavor flavor, WantedNames wanted) {
        String[] names = table.schema().fieldNames();
        List<Map<String, Object>> objects = rows(table, flavor, wanted)
                .map(row -> IntStream.range(0, row.size())
                        .filter(i -> row.get(i) != null)
                        .boxed()
                        .collect(Collectors.<Integer, String, Object>toMap(i -> names[i], row::get)))
                .toList();
        return JSON.valueToTree(objects).toString();
    }

    /** A row may stop short of its table's last columns, which are then NULL. */
    private Stream<List<Object>> rows(MetadataTable table, Flavor flavor, WantedNames wanted) {
        return switch (table) {
            case JDBC_CATALOGS -> Stream.of(row(NAME));
            case CATALOGS -> Stream.of(row(NAME, NAME, NAME));
            case JDBC_SCHEMAS -> schemas().stream().map(schema -> row(schema, NAME));
            case SCHEMATA -> schemas().stream().map(schema -> row(NAME, schema));
            case JDBC_TABLE_TYPES -> Stream.of(row("TABLE"), row("VIEW"));
            case JDBC_TYPES -> JdbcTypes.typeInfo();
            case JDBC_TABLES ->
                all(wanted)
                        .map(each -> row(
                                NAME, each.schema, each.name, each.viewText == null ? "TABLE" : "VIEW", each.comment));
            case TABLES ->
                all(wanted)
                        .map(each -> row(NAME, each.schema, each.name, each.viewText == null ? "BASE TABLE" : "VIEW"));
            case TABLE_COMMENTS -> all(wanted).map(each -> row(NAME, each.schema, each.name, each.comment));
            case MATERIALIZED_VIEWS ->
                schemas().stream()
                        .flatMap(schema -> summariesIn(schema, WantedNames.ALL))
                        .map(each -> row(
                                NAME, each.schema, each.name, null, null, null, "FRESH", null, null, each.viewText));
            case TABLE_PRIVILEGES -> privileges();
            case VIEWS ->
                all(wanted)
                        .filter(each -> each.viewText != null)
                        .map(each -> row(NAME, each.schema, each.name, each.viewText));
            case COLUMNS, JDBC_COLUMNS ->
                all(wanted).map(this::withPresentTypes).flatMap(each -> IntStream.range(0, each.columns.size())
                        .mapToObj(index -> column(table, each, index, flavor)));
            case JDBC_PROCEDURES,
                    JDBC_PROCEDURE_COLUMNS,
                    JDBC_UDTS,
                    JDBC_SUPER_TYPES,
                    JDBC_SUPER_TABLES,
                    JDBC_ATTRIBUTES,
                    JDBC_PSEUDO_COLUMNS -> Stream.empty();
        };
    }

    /** Those that SHOW GRANTS gives the sender, on whole tables and views. */
    private Stream<List<Object>> privileges() {
        try (Reply grants = warehouse.execute(Request.of("SHOW GRANTS").withIdentity(sender))) {
            List<String> names =
                    grants.columns().stream().map(ResultColumn::name).toList();
            return Lists.newArrayList(grants.rows()).stream()
                    .<Function<String, @Nullable Object>>map(values -> name -> values.get(names.indexOf(name)))
                    .filter(grant -> grant.apply("table_name") != null && grant.apply("column_name") == null)
                    .map(grant -> row(
                            null,
                            null,
                            grant.apply("grantee"),
                            grant.apply("grantee_type"),
                            NAME,
                            grant.apply("database_name"),
                            grant.apply("table_name"),
                            grant.apply("privilege"),
                            "NO"));
        }
    }

    private Stream<Relation> all(WantedNames wanted) {
        return schemas().stream().filter(wanted::hasSchema).flatMap(schema -> relations(schema, wanted).stream());
    }

    private static List<Object> column(MetadataTable table, Relation relation, int index, Flavor flavor) {
        StructField column = relation.columns.get(index);
        String type =
                SqlTypes.name(column.dataType(), flavor, ResultColumn.of(column).digits());
        String nullable = column.nullable() ? "YES" : "NO";
        String comment = Scala.optional(column.getComment()).orElse(null);
        String defaultValue = Scala.optional(column.getCurrentDefaultValue()).orElse(null);
        if (table == MetadataTable.COLUMNS) {
            return row(
                    NAME,
                    relation.schema,
                    relation.name,
                    column.name(),
                    index + 1,
                    defaultValue,
                    nullable,
                    type,
                    comment);
        }
        JdbcTypes.Facts facts = JdbcTypes.of(MicroTimestamp.declaredTypeOf(column));
        return row(
                NAME,
                relation.schema,
                relation.name,
                column.name(),
                facts.code(),
                type,
                facts.size(),
                0,
                facts.digits(),
                facts.radix(),
                column.nullable() ? 1 : 0,
                comment,
                defaultValue,
                null,
                null,
                null,
                index + 1,
                nullable);
    }

    static List<Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }
}

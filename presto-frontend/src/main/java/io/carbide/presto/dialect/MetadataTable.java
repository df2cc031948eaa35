package io.carbide.presto.dialect;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The tables through which drivers and tools read the catalog. A column is text unless a type follows its name. */
public enum MetadataTable {
    JDBC_CATALOGS("system.jdbc.catalogs", "table_cat"),
    JDBC_SCHEMAS("system.jdbc.schemas", "table_schem table_catalog"),
    JDBC_TABLE_TYPES("system.jdbc.table_types", "table_type"),
    JDBC_TABLES(
            "system.jdbc.tables",
            "table_cat table_schem table_name table_type remarks type_cat type_schem type_name "
                    + "self_referencing_col_name ref_generation"),
    JDBC_COLUMNS(
            "system.jdbc.columns",
            "table_cat table_schem table_name column_name data_type:bigint type_name column_size:bigint "
                    + "buffer_length:bigint decimal_digits:bigint num_prec_radix:bigint nullable:bigint remarks column_def "
                    + "sql_data_type:bigint sql_datetime_sub:bigint char_octet_length:bigint ordinal_position:bigint "
                    + "is_nullable scope_catalog scope_schema scope_table source_data_type:bigint is_autoincrement "
                    + "is_generatedcolumn"),
    JDBC_TYPES(
            "system.jdbc.types",
            "type_name data_type:bigint precision:bigint literal_prefix literal_suffix create_params nullable:bigint "
                    + "case_sensitive:boolean searchable:bigint unsigned_attribute:boolean fixed_prec_scale:boolean "
                    + "auto_increment:boolean local_type_name minimum_scale:bigint maximum_scale:bigint "
                    + "sql_data_type:bigint sql_datetime_sub:bigint num_prec_radix:bigint"),
    JDBC_PROCEDURES(
            "system.jdbc.procedures",
            "procedure_cat procedure_schem procedure_name remarks procedure_type:bigint specific_name"),
    JDBC_PROCEDURE_COLUMNS(
            "system.jdbc.procedure_columns",
            "procedure_cat procedure_schem procedure_name column_name column_type:bigint data_type:bigint type_name "
                    + "precision:bigint length:bigint scale:bigint radix:bigint nullable:bigint remarks column_def "
                    + "sql_data_type:bigint sql_datetime_sub:bigint char_octet_length:bigint ordinal_position:bigint "
                    + "is_nullable specific_name"),
    JDBC_UDTS("system.jdbc.udts", "type_cat type_schem type_name class_name data_type remarks base_type"),
    JDBC_SUPER_TYPES(
            "system.jdbc.super_types", "type_cat type_schem type_name supertype_cat supertype_schem supertype_name"),
    JDBC_SUPER_TABLES("system.jdbc.super_tables", "table_cat table_schem table_name supertable_name"),
    JDBC_ATTRIBUTES(
            "system.jdbc.attributes",
            "type_cat type_schem type_name attr_name data_type:bigint attr_type_name attr_size:bigint "
                    + "decimal_digits:bigint num_prec_radix:bigint nullable:bigint remarks attr_def sql_data_type:bigint "
                    + "sql_datetime_sub:bigint char_octet_length:bigint ordinal_position:bigint is_nullable scope_catalog "
                    + "scope_schema scope_table source_data_type:bigint"),
    JDBC_PSEUDO_COLUMNS(
            "system.jdbc.pseudo_columns",
            "table_cat table_schem table_name column_name data_type:bigint column_size:bigint decimal_digits:bigint "
                    + "num_prec_radix:bigint column_usage remarks char_octet_length:bigint is_nullable"),
    CATALOGS("system.metadata.catalogs", "catalog_name connector_id connector_name"),
    TABLE_COMMENTS("system.metadata.table_comments", "catalog_name schema_name table_name comment"),
    MATERIALIZED_VIEWS(
            "system.metadata.materialized_views",
            "catalog_name schema_name name storage_catalog storage_schema storage_table freshness last_fresh_time "
                    + "comment definition"),
    TABLE_PRIVILEGES(
            "information_schema.table_privileges",
            "grantor grantor_type grantee grantee_type table_catalog table_schema table_name privilege_type "
                    + "is_grantable with_hierarchy"),
    SCHEMATA("information_schema.schemata", "catalog_name schema_name"),
    TABLES("information_schema.tables", "table_catalog table_schema table_name table_type"),
    VIEWS("information_schema.views", "table_catalog table_schema table_name view_definition"),
    COLUMNS(
            "information_schema.columns",
            "table_catalog table_schema table_name column_name ordinal_position:bigint column_default is_nullable "
                    + "data_type comment extra_info");

    /** The name of the one catalog. */
    public static final String CATALOG = "carbide";

    private final List<String> name;
    private final StructType schema;

    MetadataTable(String name, String columns) {
        this.name = List.of(name.split("\\."));
        this.schema = new StructType(Arrays.stream(columns.split(" "))
                .map(column -> DataTypes.createStructField(
                        StringUtils.substringBefore(column, ':'),
                        typeOf(StringUtils.substringAfter(column, ':')),
                        true))
                .toArray(StructField[]::new));
    }

    private static DataType typeOf(String name) {
        return switch (name) {
            case "bigint" -> DataTypes.LongType;
            case "boolean" -> DataTypes.BooleanType;
            default -> DataTypes.StringType;
        };
    }

    /** @param name in lower case, and without the catalog if that is Carbide's */
    public static Optional<MetadataTable> named(List<String> name) {
        return Arrays.stream(values()).filter(table -> table.name.equals(name)).findFirst();
    }

    public List<String> qualifiedName() {
        return name;
    }

    public StructType schema() {
        return schema;
    }

    /** A query for the rows, which arrive as one parameter, so that no cached plan or result can hold stale ones. */
    String query() {
        return "(SELECT inline(from_json(%s, 'array<%s>')))"
                .formatted(SparkText.mark(SparkText.METADATA, ordinal()), schema.catalogString());
    }
}

package io.carbide.hive;

import io.carbide.engine.interop.Scala;
import io.carbide.engine.sql.SqlText;
import io.carbide.store.table.TableName;
import java.sql.DatabaseMetaData;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;
import org.apache.commons.lang3.StringUtils;
import org.apache.hive.service.rpc.thrift.TTypeId;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** JDBC's metadata. Its rows are asked for with statements, so it shows what the client may see and no more. */
record JdbcListings(ClientSession session) {
    private static final String TABLE = "TABLE";
    private static final String VIEW = "VIEW";

    private record Relation(String database, String name, String type) {}

    /** Like Hive, Carbide has no catalogs. */
    static Rows catalogs() {
        return Rows.ofText("TABLE_CAT", List.of());
    }

    static Rows tableTypes() {
        return Rows.ofText("TABLE_TYPE", List.of(TABLE, VIEW));
    }

    static Rows types() {
        return Rows.of(
                """
                TYPE_NAME STRING, DATA_TYPE INT, PRECISION INT, LITERAL_PREFIX STRING, LITERAL_SUFFIX STRING,
                CREATE_PARAMS STRING, NULLABLE SMALLINT, CASE_SENSITIVE BOOLEAN, SEARCHABLE SMALLINT,
                UNSIGNED_ATTRIBUTE BOOLEAN, FIXED_PREC_SCALE BOOLEAN, AUTO_INCREMENT BOOLEAN, LOCAL_TYPE_NAME STRING,
                MINIMUM_SCALE SMALLINT, MAXIMUM_SCALE SMALLINT, SQL_DATA_TYPE INT, SQL_DATETIME_SUB INT, NUM_PREC_RADIX INT""",
                HiveTypes.ALL.values().stream()
                        .map(type -> row(
                                type.name(),
                                type.jdbcCode(),
                                type.size(),
                                null,
                                null,
                                null,
                                (short) DatabaseMetaData.typeNullable,
                                type.id() == TTypeId.STRING_TYPE,
                                (short) DatabaseMetaData.typeSearchable))
                        .toList());
    }

    static Rows primaryKeys() {
        return Rows.of(
                "TABLE_CAT STRING, TABLE_SCHEM STRING, TABLE_NAME STRING, COLUMN_NAME STRING, KEY_SEQ INT, PK_NAME STRING",
                List.of());
    }

    static Rows foreignKeys() {
        return Rows.of(
                """
                PKTABLE_CAT STRING, PKTABLE_SCHEM STRING, PKTABLE_NAME STRING, PKCOLUMN_NAME STRING, FKTABLE_CAT STRING,
                FKTABLE_SCHEM STRING, FKTABLE_NAME STRING, FKCOLUMN_NAME STRING, KEY_SEQ INT, UPDATE_RULE INT,
                DELETE_RULE INT, FK_NAME STRING, PK_NAME STRING, DEFERRABILITY INT""",
                List.of());
    }

    Rows schemas(@Nullable String pattern) {
        return Rows.of(
                "TABLE_SCHEM STRING, TABLE_CATALOG STRING",
                names("SHOW DATABASES", pattern).map(name -> row(name, "")).toList());
    }

    Rows functions(@Nullable String pattern) {
        return Rows.of(
                "FUNCTION_CAT STRING, FUNCTION_SCHEM STRING, FUNCTION_NAME STRING, REMARKS STRING, FUNCTION_TYPE INT, SPECIFIC_NAME STRING",
                names("SHOW FUNCTIONS", pattern)
                        .map(name -> row(null, null, name, "", DatabaseMetaData.functionResultUnknown, name))
                        .toList());
    }

    Rows tables(@Nullable String databases, @Nullable String names, @Nullable List<String> types) {
        return Rows.of(
                """
                TABLE_CAT STRING, TABLE_SCHEM STRING, TABLE_NAME STRING, TABLE_TYPE STRING, REMARKS STRING, TYPE_CAT STRING,
                TYPE_SCHEM STRING, TYPE_NAME STRING, SELF_REFERENCING_COL_NAME STRING, REF_GENERATION STRING""",
                relations(databases, names)
                        .filter(each -> types == null || types.isEmpty() || types.contains(each.type()))
                        .sorted(Comparator.comparing(Relation::type))
                        .map(each -> row(
                                "",
                                each.database(),
                                each.name(),
                                each.type(),
                                session.commentOn(new TableName(each.database(), each.name()))
                                        .orElse(null)))
                        .toList());
    }

    Rows columns(@Nullable String databases, @Nullable String tables, @Nullable String names) {
        return Rows.of(
                """
                TABLE_CAT STRING, TABLE_SCHEM STRING, TABLE_NAME STRING, COLUMN_NAME STRING, DATA_TYPE INT, TYPE_NAME STRING,
                COLUMN_SIZE INT, BUFFER_LENGTH TINYINT, DECIMAL_DIGITS INT, NUM_PREC_RADIX INT, NULLABLE INT, REMARKS STRING,
                COLUMN_DEF STRING, SQL_DATA_TYPE INT, SQL_DATETIME_SUB INT, CHAR_OCTET_LENGTH INT, ORDINAL_POSITION INT,
                IS_NULLABLE STRING, SCOPE_CATALOG STRING, SCOPE_SCHEMA STRING, SCOPE_TABLE STRING, SOURCE_DATA_TYPE SMALLINT,
                IS_AUTO_INCREMENT STRING""",
                relations(databases, tables)
                        .flatMap(relation -> columnsOf(relation, matcherOf(names)))
                        .toList());
    }

    private Stream<List<?>> columnsOf(Relation relation, Predicate<String> isWanted) {
        // A line that begins with # heads the partition columns, which have been listed already.
        List<List<@Nullable Object>> columns = session
                .rowsOf("DESCRIBE TABLE " + SqlText.identifier(relation.database()) + "."
                        + SqlText.identifier(relation.name()))
                .stream()
                .takeWhile(line -> !String.valueOf(line.get(0)).matches("|#.*"))
                .toList();
        Map<String, StructField> declared = new HashMap<>();
        session.declaredColumns(new TableName(relation.database(), relation.name()))
                .forEach(column -> declared.put(column.name(), column));
        return IntStream.range(0, columns.size())
                .filter(i -> isWanted.test(String.valueOf(columns.get(i).get(0))))
                .mapToObj(i -> columnRow(relation, columns.get(i), i + 1, declared));
    }

    private List<?> columnRow(
            Relation relation, List<@Nullable Object> described, int position, Map<String, StructField> declared) {
        Optional<StructField> column = Optional.ofNullable(declared.get(String.valueOf(described.get(0))));
        boolean isNullable = column.map(StructField::nullable).orElse(true);
        String type = session.typeOf(String.valueOf(described.get(1)));
        // The names of a struct's fields come without quotes, so a nested type cannot always be parsed again.
        HiveTypes.Facts facts = Optional.ofNullable(HiveTypes.ALL.get(StringUtils.substringBefore(type, '<')))
                .filter(nested -> type.contains("<"))
                .orElseGet(() -> HiveTypes.of(DataType.fromDDL(type)));
        return row(
                null,
                relation.database(),
                relation.name(),
                described.get(0),
                facts.jdbcCode(),
                type.contains("<") ? type : type.toUpperCase(Locale.ROOT),
                facts.size(),
                null,
                facts.digits(),
                facts.digits() == null ? null : 10,
                isNullable ? DatabaseMetaData.columnNullable : DatabaseMetaData.columnNoNulls,
                described.get(2),
                column.flatMap(field -> Scala.optional(field.getCurrentDefaultValue()))
                        .orElse(null),
                null,
                null,
                null,
                position,
                isNullable ? "YES" : "NO",
                null,
                null,
                null,
                null,
                "NO");
    }

    private Stream<Relation> relations(@Nullable String databases, @Nullable String pattern) {
        return names("SHOW DATABASES", databases).flatMap(database -> {
            Set<String> views = permanent("SHOW VIEWS IN ", database).collect(Collectors.toSet());
            return permanent("SHOW TABLES IN ", database)
                    .filter(matcherOf(pattern))
                    .sorted()
                    .map(name -> new Relation(database, name, views.contains(name) ? VIEW : TABLE));
        });
    }

    private Stream<String> permanent(String show, String database) {
        return session.rowsOf(show + SqlText.identifier(database)).stream()
                .filter(row -> Boolean.FALSE.equals(row.get(2)))
                .map(row -> String.valueOf(row.get(1)));
    }

    private Stream<String> names(String show, @Nullable String pattern) {
        return session.rowsOf(show).stream()
                .map(row -> String.valueOf(row.get(0)))
                .filter(matcherOf(pattern))
                .sorted();
    }

    /** JDBC's patterns are those of LIKE. Hive also takes a star, and an empty pattern for any name. */
    private static Predicate<String> matcherOf(@Nullable String pattern) {
        if (pattern == null || pattern.isEmpty()) {
            return any -> true;
        }
        String wildcards = Pattern.compile("\\\\.|[%_]").matcher(pattern).replaceAll(found -> switch (found.group()) {
            case "%" -> "*";
            case "_" -> "?";
            default -> Matcher.quoteReplacement(found.group().substring(1));
        });
        return name -> FilenameUtils.wildcardMatch(name, wildcards, IOCase.INSENSITIVE);
    }

    /** A row may stop short of the last columns, which are then NULL. */
    private static List<?> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }
}

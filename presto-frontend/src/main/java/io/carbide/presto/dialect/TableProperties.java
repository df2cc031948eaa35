package io.carbide.presto.dialect;

import io.carbide.presto.dialect.Lexeme.Kind;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Translates the properties of {@code WITH (...)} and {@code SET PROPERTIES}. Those by which Trino's Hive, Delta and Iceberg
 * connectors lay out a table become Carbide's, and any other keeps its name.
 *
 * <pre>
 * partitioning = ARRAY['day(at)'], sorted_by = ARRAY['id']
 * PARTITIONED BY (at) TBLPROPERTIES ('PARTITION_INTERVAL' = '1 day', 'SORT_COLUMNS' = 'id')
 * </pre>
 */
final class TableProperties {
    private static final String BUCKET_COLUMNS = "BUCKET_COLUMNS";
    private static final String BUCKET_NUMBER = "BUCKET_NUMBER";
    private static final String SORT_COLUMNS = "SORT_COLUMNS";
    private static final Map<String, String> RENAMED =
            Map.of("BUCKETED_BY", BUCKET_COLUMNS, "BUCKET_COUNT", BUCKET_NUMBER, "SORTED_BY", SORT_COLUMNS);
    private static final Set<String> PARTITIONING = Set.of("PARTITIONED_BY", "PARTITIONING");
    private static final Set<String> PLACES = Set.of("LOCATION", "EXTERNAL_LOCATION", "DATA_LOCATION");

    private static final Pattern TRANSFORM = Pattern.compile("(\\w+) ?\\(([^,()]+)(?:, ?(\\d+) ?)?\\)");
    private static final Pattern ASCENDING = Pattern.compile("(?i)( ASC)?( NULLS (FIRST|LAST))?$");

    private final Cursor in;
    private final Set<String> given = new HashSet<>();
    private final Map<String, String> values = new LinkedHashMap<>();
    private final List<String> defaulted = new ArrayList<>();
    private final List<String> partitionColumns = new ArrayList<>();

    private TableProperties(Cursor in) {
        this.in = in;
    }

    /** Reads {@code name = value, ...}. */
    static TableProperties read(Cursor in) {
        TableProperties properties = new TableProperties(in);
        do {
            properties.readOne();
        } while (in.accept(","));
        return properties;
    }

    /** Clauses of CREATE TABLE. */
    String asClauses() {
        return (partitionColumns.isEmpty() ? "" : " PARTITIONED BY (" + SparkText.names(partitionColumns) + ")")
                + valuesClause();
    }

    /** What follows the table's name in ALTER TABLE. */
    String asChange() {
        boolean repartitions = PARTITIONING.stream().anyMatch(given::contains);
        if (defaulted.isEmpty()) {
            return (repartitions ? "REPARTITION BY (" + SparkText.names(partitionColumns) + ")" : "SET")
                    + valuesClause();
        }
        if (repartitions || !values.isEmpty()) {
            throw in.unsupported("SET PROPERTIES with both DEFAULT and values");
        }
        return "UNSET TBLPROPERTIES IF EXISTS ("
                + SparkText.commas(defaulted.stream().map(SparkText::string).toList()) + ")";
    }

    private String valuesClause() {
        List<String> pairs = values.entrySet().stream()
                .map(each -> SparkText.string(each.getKey()) + " = " + SparkText.string(each.getValue()))
                .toList();
        return pairs.isEmpty() ? "" : " TBLPROPERTIES (" + SparkText.commas(pairs) + ")";
    }

    private void readOne() {
        Lexeme at = in.peek();
        String written = in.name();
        String key = written.toUpperCase(Locale.ROOT);
        in.expect("=");
        if (!given.add(key)) {
            throw givenTwice(written, at);
        }
        if (PLACES.contains(key)) {
            throw in.error(
                    ErrorCode.NOT_SUPPORTED,
                    "The property " + written + " is not supported: Carbide chooses where a table's files lie",
                    at);
        }
        String name = RENAMED.getOrDefault(key, written);
        if (in.accept("DEFAULT")) {
            if (!PARTITIONING.contains(key)) {
                defaulted.add(name);
            }
        } else if (PARTITIONING.contains(key)) {
            value().forEach(field -> partitionBy(StringUtils.normalizeSpace(field), at));
        } else if (key.equals("SORTED_BY")) {
            put(
                    name,
                    SparkText.commas(
                            value().stream().map(field -> sortColumn(field, at)).toList()),
                    at);
        } else {
            put(name, SparkText.commas(value()), at);
        }
    }

    /** The elements of an array, or a single value. */
    private List<String> value() {
        List<String> items = in.accept("ARRAY", "[") ? in.listUntil("]", this::constant) : List.of(constant());
        if (!in.isAt(",") && !in.isAt(")") && !in.isAt(Kind.END)) {
            throw notConstant();
        }
        return items;
    }

    private String constant() {
        if (!in.isAt(Kind.STRING) && !in.isAt(Kind.NUMBER) && !in.isAt("TRUE") && !in.isAt("FALSE")) {
            throw notConstant();
        }
        return in.take().text();
    }

    private CarbideException notConstant() {
        return in.unsupported("A property's value other than a string, a number, a boolean or an ARRAY of them");
    }

    private void partitionBy(String field, Lexeme at) {
        Matcher call = TRANSFORM.matcher(field);
        if (!call.matches()) {
            partitionColumns.add(column(field));
            return;
        }
        String transform = call.group(1).toLowerCase(Locale.ROOT);
        String column = column(call.group(2));
        String number = call.group(3);
        String interval = partitionColumns.isEmpty() ? "PARTITION_INTERVAL" : "SUBPARTITION_INTERVAL";
        if (transform.equals("bucket") && number != null) {
            put(BUCKET_COLUMNS, column, at);
            put(BUCKET_NUMBER, number, at);
            return;
        }
        if (transform.equals("truncate") && number != null) {
            put(interval, number, at);
        } else if (Set.of("year", "month", "day", "hour").contains(transform) && number == null) {
            put(interval, "1 " + transform, at);
        } else {
            throw in.error(ErrorCode.NOT_SUPPORTED, "Partitioning by " + field + " is not supported", at);
        }
        partitionColumns.add(column);
    }

    private String sortColumn(String field, Lexeme at) {
        String name = ASCENDING.matcher(StringUtils.normalizeSpace(field)).replaceFirst("");
        if (StringUtils.endsWithIgnoreCase(name, " DESC")) {
            throw in.error(ErrorCode.NOT_SUPPORTED, "DESC in sorted_by is not supported", at);
        }
        return column(name);
    }

    private static String column(String written) {
        return StringUtils.unwrap(written.strip(), '"');
    }

    private void put(String name, String value, Lexeme at) {
        if (values.put(name, value) != null) {
            throw givenTwice(name, at);
        }
    }

    private CarbideException givenTwice(String name, Lexeme at) {
        return in.error(ErrorCode.INVALID_TABLE_DEFINITION, "The property " + name + " is given twice", at);
    }
}

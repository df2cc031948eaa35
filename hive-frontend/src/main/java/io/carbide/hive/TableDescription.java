package io.carbide.hive;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Lays out what DESCRIBE has told of a table in Hive's three ways. A fact that it has not told is left out. */
final class TableDescription {
    private static final String COLUMNS = "col_name STRING, data_type STRING, comment STRING";
    private static final List<String> HEADING = List.of("# col_name", "data_type", "comment");
    private static final List<String> GAP = List.of("");
    private static final String PARTITION_VALUES = "Partition Values";
    private static final int LABEL_WIDTH = 20;
    private static final Pattern SIZES = Pattern.compile("(\\d+) bytes(?:, (\\d+) rows)?");

    /** Hive's labels by Spark's, in Hive's order. */
    private static final Map<String, String> OF_TABLE = ImmutableMap.of(
            "Database", "Database:",
            "Owner", "Owner:",
            "Created Time", "CreateTime:",
            "Last Access", "LastAccessTime:",
            "Location", "Location:");

    private static final Map<String, String> OF_STORAGE = ImmutableMap.of(
            "Serde Library", "SerDe Library:", "InputFormat", "InputFormat:", "OutputFormat", "OutputFormat:");

    private static final Map<String, String> OF_VIEW =
            ImmutableMap.of("View Original Text", "View Original Text:", "View Text", "View Expanded Text:");

    private final ClientSession session;
    private final List<String> name;
    private final Map<String, FieldSchema> columns = new LinkedHashMap<>();
    private final List<FieldSchema> partitionColumns;
    private final Map<String, String> facts;
    private final List<List<?>> lines = new ArrayList<>();

    TableDescription(ClientSession session, List<String> name, List<List<@Nullable Object>> described) {
        this.session = session;
        this.name = name;
        described.stream()
                .takeWhile(row -> !isHeading(row))
                .forEach(row -> columns.putIfAbsent(String.valueOf(row.get(0)), columnOf(row)));
        this.partitionColumns = session.catalog().partitionColumnsOf(name).stream()
                .map(columns::get)
                .filter(Objects::nonNull)
                .toList();
        this.facts = HiveListings.pairs(described.stream()
                .dropWhile(row -> !isHeading(row) || !String.valueOf(row.get(0)).startsWith("# Detailed"))
                .toList());
    }

    private static boolean isHeading(List<@Nullable Object> row) {
        return Objects.toString(row.get(1), "").isEmpty();
    }

    private FieldSchema columnOf(List<@Nullable Object> row) {
        return new FieldSchema(
                String.valueOf(row.get(0)),
                session.typeOf(String.valueOf(row.get(1))),
                Objects.toString(row.get(2), ""));
    }

    static Rows ofColumn(Map<String, String> facts, ClientSession session) {
        String comment = facts.getOrDefault("comment", "");
        return Rows.of(
                COLUMNS,
                List.of(List.of(
                        facts.getOrDefault("col_name", ""),
                        session.typeOf(facts.getOrDefault("data_type", "")),
                        comment.equals("NULL") ? "" : comment)));
    }

    Rows plain() {
        addColumns(List.copyOf(columns.values()));
        return Rows.of(COLUMNS, lines);
    }

    Rows extended() {
        addColumns(List.copyOf(columns.values()));
        if (!facts.isEmpty()) {
            lines.add(GAP);
            lines.add(List.of("Detailed " + subject() + " Information", inMetastoreForm(), ""));
        }
        return Rows.of(COLUMNS, lines);
    }

    Rows formatted() {
        lines.add(HEADING);
        addColumns(dataColumns());
        if (facts.isEmpty()) {
            return Rows.of(COLUMNS, lines);
        }
        addHeading("# Detailed " + subject() + " Information");
        fact(PARTITION_VALUES).ifPresent(values -> addFact("Partition Value:", values));
        addFacts(OF_TABLE);
        addFact("Table Type:", tableType());
        Map<String, String> parameters = parameters();
        if (!parameters.isEmpty()) {
            lines.add(List.of("Table Parameters:"));
            parameters.forEach((key, value) -> lines.add(List.of("", padded(key), padded(value))));
        }
        addHeading("# Storage Information");
        addFacts(OF_STORAGE);
        addFact("Num Buckets:", String.valueOf(buckets()));
        addFact("Bucket Columns:", namesIn("Bucket Columns", "BUCKET_COLUMNS").toString());
        addFact("Sort Columns:", namesIn("Sort Columns", "SORT_COLUMNS").toString());
        if (facts.containsKey("View Text")) {
            addHeading("# View Information");
            addFacts(OF_VIEW);
        }
        return Rows.of(COLUMNS, lines);
    }

    private String subject() {
        return facts.containsKey(PARTITION_VALUES) ? "Partition" : "Table";
    }

    private List<FieldSchema> dataColumns() {
        return columns.values().stream()
                .filter(column -> !partitionColumns.contains(column))
                .toList();
    }

    private void addColumns(List<FieldSchema> first) {
        first.forEach(this::addColumn);
        if (!partitionColumns.isEmpty()) {
            addHeading("# Partition Information");
            lines.add(HEADING);
            partitionColumns.forEach(this::addColumn);
        }
    }

    private void addColumn(FieldSchema column) {
        lines.add(Arrays.asList(column.getName(), column.getType(), column.getComment()));
    }

    private void addHeading(String heading) {
        lines.add(GAP);
        lines.add(List.of(heading));
    }

    private void addFacts(Map<String, String> labels) {
        labels.forEach((key, label) -> fact(key).ifPresent(value -> addFact(label, value)));
    }

    private void addFact(String label, String value) {
        lines.add(List.of(padded(label), padded(value)));
    }

    private static String padded(String text) {
        return StringUtils.rightPad(text, LABEL_WIDTH);
    }

    private Optional<String> fact(String key) {
        return Optional.ofNullable(facts.get(key));
    }

    private String tableType() {
        String type = fact("Type").orElse("MANAGED");
        return type.equals("VIEW") ? "VIRTUAL_VIEW" : type + "_TABLE";
    }

    private int buckets() {
        return fact("Num Buckets")
                .or(() -> fact("BUCKET_NUMBER"))
                .map(Integer::parseInt)
                .orElse(-1);
    }

    private List<String> namesIn(String sparksKey, String carbidesKey) {
        String names = fact(sparksKey).or(() -> fact(carbidesKey)).orElse("");
        return Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToList(StringUtils.replaceChars(names, "[]`", ""));
    }

    /** DESCRIBE joins the properties of Spark's tables into one text, which cannot be taken apart again. */
    private Map<String, String> parameters() {
        Map<String, String> parameters =
                new TreeMap<>(HiveListings.pairs(session.rowsOf("SHOW TBLPROPERTIES " + HiveListings.quoted(name))));
        fact("Comment").ifPresent(comment -> parameters.put("comment", comment));
        fact("Files").ifPresent(files -> parameters.put("numFiles", files));
        Matcher sizes = SIZES.matcher(
                fact("Partition Statistics").or(() -> fact("Statistics")).orElse(""));
        if (sizes.matches()) {
            parameters.put("totalSize", sizes.group(1));
            Optional.ofNullable(sizes.group(2)).ifPresent(rows -> parameters.put("numRows", rows));
        }
        return parameters;
    }

    private String inMetastoreForm() {
        StorageDescriptor storage = new StorageDescriptor();
        storage.setCols(dataColumns());
        storage.setLocation(facts.get("Location"));
        storage.setInputFormat(facts.get("InputFormat"));
        storage.setOutputFormat(facts.get("OutputFormat"));
        storage.setNumBuckets(buckets());
        storage.setBucketCols(namesIn("Bucket Columns", "BUCKET_COLUMNS"));
        storage.setSerdeInfo(new SerDeInfo(null, facts.get("Serde Library"), Map.of()));
        Table table = new Table();
        table.setTableName(facts.get("Table"));
        table.setDbName(facts.get("Database"));
        table.setOwner(facts.get("Owner"));
        table.setSd(storage);
        table.setPartitionKeys(partitionColumns);
        table.setParameters(parameters());
        table.setViewOriginalText(facts.get("View Original Text"));
        table.setViewExpandedText(facts.get("View Text"));
        table.setTableType(tableType());
        return table.toString();
    }
}

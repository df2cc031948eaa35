package io.carbide.hive;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.SqlText;
import io.carbide.engine.sql.Tokens;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Targets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunctionName;
import org.apache.spark.sql.catalyst.analysis.UnresolvedNamespace;
import org.apache.spark.sql.catalyst.plans.logical.DescribeColumn;
import org.apache.spark.sql.catalyst.plans.logical.DescribeFunction;
import org.apache.spark.sql.catalyst.plans.logical.DescribeNamespace;
import org.apache.spark.sql.catalyst.plans.logical.DescribeRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ShowColumns;
import org.apache.spark.sql.catalyst.plans.logical.ShowCreateTable;
import org.apache.spark.sql.catalyst.plans.logical.ShowFunctions;
import org.apache.spark.sql.catalyst.plans.logical.ShowNamespaces;
import org.apache.spark.sql.catalyst.plans.logical.ShowPartitions;
import org.apache.spark.sql.catalyst.plans.logical.ShowTableProperties;
import org.apache.spark.sql.catalyst.plans.logical.ShowTables;
import org.apache.spark.sql.catalyst.plans.logical.ShowViews;
import org.jspecify.annotations.Nullable;

/** Gives the SHOW and DESCRIBE statements that Hive has too the columns and rows of HiveServer2 3.1. */
record HiveListings(ClientSession session) {
    /** Hive's name for the column of any list of names, of functions too. */
    private static final String NAMES = "tab_name";

    private static final Splitter LINES = Splitter.on('\n');

    /** Empty for any other statement, and for one that the warehouse is going to refuse. */
    Optional<Listing> of(String sql, Tokens tokens) {
        try {
            return columnsLike(tokens).or(() -> of(sql, SparkGrammar.parse(tokens, List.of())));
        } catch (Exception carbidesOwnOrWrong) {
            // Spark's ParseException is checked, but not declared.
            return Optional.empty();
        }
    }

    private Optional<Listing> of(String sql, LogicalPlan parsed) {
        if (parsed instanceof ShowNamespaces) {
            return names(sql, "database_name", rows -> column(rows, 0).map(name -> name.replace("`", "")));
        }
        if (parsed instanceof ShowTables show) {
            return tables(sql, show.namespace());
        }
        if (parsed instanceof ShowViews show) {
            return tables(sql, show.namespace());
        }
        if (parsed instanceof ShowFunctions) {
            return names(sql, NAMES, rows -> column(rows, 0));
        }
        if (parsed instanceof DescribeFunction describe) {
            String name = ((UnresolvedFunctionName) describe.child())
                    .multipartIdentifier()
                    .mkString(".");
            return Optional.of(new Listing(sql, rows -> function(name, rows)));
        }
        if (parsed instanceof DescribeNamespace describe) {
            return Optional.of(new Listing(sql, rows -> database(rows, describe)));
        }
        return Targets.nameIn(parsed).flatMap(name -> onTable(sql, parsed, name).map(listing -> about(name, listing)));
    }

    private Optional<Listing> onTable(String sql, LogicalPlan parsed, List<String> name) {
        if (parsed instanceof DescribeRelation describe) {
            Tokens tokens = new Tokens(sql);
            boolean isFormatted = tokens.all().stream().limit(3).anyMatch(token -> token.getText()
                    .equalsIgnoreCase("FORMATTED"));
            return Optional.of(new Listing(sql, rows -> {
                TableDescription table = new TableDescription(session, name, rows);
                if (!describe.isExtended()) {
                    return table.plain();
                }
                return isFormatted ? table.formatted() : table.extended();
            }));
        }
        if (parsed instanceof DescribeColumn describe) {
            return Optional.of(new Listing(
                    sql,
                    rows -> describe.isExtended()
                            ? Rows.of(
                                    "column_property STRING, value STRING",
                                    rows.stream().map(this::withHivesType).toList())
                            : TableDescription.ofColumn(pairs(rows), session)));
        }
        if (parsed instanceof ShowColumns || parsed instanceof ShowPartitions) {
            String column = parsed instanceof ShowColumns ? "field" : "partition";
            return Optional.of(
                    new Listing(sql, rows -> Rows.ofText(column, column(rows, 0).toList())));
        }
        if (parsed instanceof ShowCreateTable show) {
            // Spark would write the statement that makes a table of its own of the same files.
            return Optional.of(new Listing(
                    !show.asSerde() && session.catalog().isHiveTable(name) ? sql + "\nAS SERDE" : sql,
                    rows -> lines("createtab_stmt", column(rows, 0))));
        }
        return parsed instanceof ShowTableProperties show
                ? Optional.of(new Listing(sql, rows -> properties(rows, name, Scala.optional(show.propertyKey()))))
                : Optional.empty();
    }

    private List<?> withHivesType(List<@Nullable Object> property) {
        return "data_type".equals(property.get(0))
                ? List.of("data_type", session.typeOf(String.valueOf(property.get(1))))
                : property;
    }

    /** {@code SHOW COLUMNS IN t [IN database] [LIKE] 'pattern'}, which Spark's grammar lacks. */
    private Optional<Listing> columnsLike(Tokens tokens) {
        if (!tokens.accept("SHOW", "COLUMNS", "IN") && !tokens.accept("SHOW", "COLUMNS", "FROM")) {
            return Optional.empty();
        }
        List<String> table = tokens.qualifiedName();
        List<String> name = table.size() == 1 && (tokens.accept("IN") || tokens.accept("FROM"))
                ? List.of(tokens.name(), table.get(0))
                : table;
        String pattern = tokens.accept("LIKE") || tokens.isAtString() ? tokens.string() : "*";
        tokens.expectEnd();
        return Optional.of(about(
                name,
                new Listing(
                        "SHOW COLUMNS IN " + quoted(name),
                        rows -> Rows.ofText(
                                "field",
                                column(rows, 0)
                                        .filter(column -> matches(column, pattern))
                                        .toList()))));
    }

    private static boolean matches(String name, String pattern) {
        return Splitter.on('|')
                .splitToStream(pattern)
                .anyMatch(choice -> FilenameUtils.wildcardMatch(name, choice, IOCase.INSENSITIVE));
    }

    static String quoted(List<String> name) {
        return String.join(".", name.stream().map(SqlText::identifier).toList());
    }

    /** Clients tell a missing table by Hive's words. One that is hidden from the client is missing too. */
    private Listing about(List<String> name, Listing listing) {
        return new Listing(listing.sql(), listing.shape(), failure -> {
            boolean isHidden = failure.code() == ErrorCode.PERMISSION_DENIED
                    && session.catalog().isHidden(name);
            if (!isHidden
                    && failure.code() != ErrorCode.TABLE_NOT_FOUND
                    && failure.code() != ErrorCode.DATABASE_NOT_FOUND) {
                return failure;
            }
            return new CarbideException(
                    failure.code(),
                    "SemanticException [Error 10001]: Table not found %s. %s"
                            .formatted(String.join(".", name), failure.getMessage()),
                    null,
                    failure);
        });
    }

    /** A temporary view has no database, so a name from the list of one would not find it. */
    private static Optional<Listing> tables(String sql, LogicalPlan database) {
        boolean isNamed = database instanceof UnresolvedNamespace named
                && named.multipartIdentifier().nonEmpty();
        return names(sql, NAMES, rows -> rows.stream()
                .filter(row -> !isNamed || Boolean.FALSE.equals(row.get(2)))
                .map(row -> String.valueOf(row.get(1))));
    }

    private static Optional<Listing> names(
            String sql, String column, Function<List<List<@Nullable Object>>, Stream<String>> names) {
        return Optional.of(new Listing(
                sql,
                rows -> Rows.ofText(
                        column, names.apply(rows).distinct().sorted().toList())));
    }

    private static Rows function(String name, List<List<@Nullable Object>> rows) {
        List<String> texts = column(rows, 0)
                .filter(text -> StringUtils.startsWithAny(text, "Usage:", "Extended Usage:"))
                .map(text -> StringUtils.substringAfter(text, ':').strip())
                .toList();
        return lines(NAMES, texts.isEmpty() ? Stream.of("Function '" + name + "' does not exist.") : texts.stream());
    }

    private Rows database(List<List<@Nullable Object>> rows, DescribeNamespace describe) {
        Map<String, String> facts = pairs(rows);
        String name = String.valueOf(rows.get(0).get(1)).replace("`", "");
        String owner = facts.getOrDefault("Owner", "");
        Map<String, String> properties = describe.extended() ? session.catalog().propertiesOfDatabase(name) : Map.of();
        return Rows.of(
                "db_name STRING, comment STRING, location STRING, owner_name STRING, owner_type STRING, parameters STRING",
                List.of(List.of(
                        name,
                        facts.getOrDefault("Comment", ""),
                        facts.getOrDefault("Location", ""),
                        owner,
                        owner.isEmpty() ? "" : "USER",
                        properties.isEmpty() ? "" : new TreeMap<>(properties).toString())));
    }

    /** Of one property Hive gives the value alone, in the first column. */
    private static Rows properties(List<List<@Nullable Object>> rows, List<String> table, Optional<String> key) {
        String columns = "prpt_name STRING, prpt_value STRING";
        if (key.isEmpty()) {
            return Rows.of(
                    columns,
                    new TreeMap<>(pairs(rows))
                            .entrySet().stream()
                                    .map(property -> List.of(property.getKey(), property.getValue()))
                                    .toList());
        }
        Object value = rows.isEmpty()
                ? "Table %s does not have property: %s".formatted(String.join(".", table), key.get())
                : Iterables.getLast(rows.get(0));
        return Rows.of(columns, List.of(Arrays.asList(value, null)));
    }

    /** The second value of each row by its first. The earlier of two counts. */
    static Map<String, String> pairs(List<List<@Nullable Object>> rows) {
        Map<String, String> pairs = new HashMap<>();
        rows.forEach(row -> pairs.putIfAbsent(String.valueOf(row.get(0)), Objects.toString(row.get(1), "")));
        return pairs;
    }

    private static Stream<String> column(List<List<@Nullable Object>> rows, int position) {
        return rows.stream().map(row -> String.valueOf(row.get(position)));
    }

    private static Rows lines(String column, Stream<String> texts) {
        return Rows.ofText(
                column,
                texts.flatMap(text -> LINES.splitToStream(text.stripTrailing())).toList());
    }
}

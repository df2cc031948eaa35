package io.carbide.table.ddl;

import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementHandler;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.scheme.Partition;
import io.carbide.partition.scheme.Partitions;
import io.carbide.partition.scheme.Scheme;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.TableHistory;
import io.carbide.store.TableStore;
import io.carbide.store.Targets;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.plans.logical.DescribeColumn;
import org.apache.spark.sql.catalyst.plans.logical.DescribeRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RefreshTable;
import org.apache.spark.sql.catalyst.plans.logical.ShowColumns;
import org.apache.spark.sql.catalyst.plans.logical.ShowCreateTable;
import org.apache.spark.sql.catalyst.plans.logical.ShowPartitions;
import org.apache.spark.sql.catalyst.plans.logical.ShowTableProperties;
import org.jspecify.annotations.Nullable;

/** The statements that describe a table. They show its definition, so the hidden partition id never appears. */
public final class ShowStatements implements StatementParser, StatementHandler {
    private final TableStore store;

    public ShowStatements(TableStore store) {
        this.store = store;
    }

    @Override
    public Optional<Command> parse(Tokens tokens) {
        boolean showsSizes = tokens.accept("SHOW", "PARTITION", "SIZES");
        if (!showsSizes && !tokens.accept("SHOW", "SEGMENTS")) {
            return Optional.empty();
        }
        if (!tokens.accept("FOR", "TABLE")) {
            tokens.expect("ON");
        }
        List<String> name = tokens.qualifiedName();
        tokens.expectEnd();
        Function<Snapshot, Result> show = showsSizes ? ShowStatements::sizes : ShowStatements::segments;
        return Optional.of(Command.needing(
                Privilege.SELECT,
                name,
                context -> show.apply(store.pins(context).get(TableName.of(name, context)))));
    }

    @Override
    public Optional<Command> takeOver(LogicalPlan parsed, StatementContext context) {
        Function<Snapshot, Result> show = showFor(parsed);
        return show == null
                ? Optional.empty()
                : Targets.storedTable(parsed, store, context)
                        .map(name -> running -> show.apply(store.pins(running).get(name)));
    }

    private @Nullable Function<Snapshot, Result> showFor(LogicalPlan parsed) {
        if (parsed instanceof DescribeRelation describe
                && describe.partitionSpec().isEmpty()) {
            return table -> describe.isExtended()
                    ? addDetails(columns(table), table).build()
                    : columns(table).build();
        }
        if (parsed instanceof DescribeColumn describe) {
            return table -> column(table.definition()
                    .column(((UnresolvedAttribute) describe.column())
                            .nameParts()
                            .last()));
        }
        if (parsed instanceof ShowCreateTable) {
            return table -> Result.table("createtab_stmt STRING")
                    .row(TableText.createStatement(table.definition()))
                    .build();
        }
        if (parsed instanceof ShowColumns) {
            return table -> {
                Result.Builder result = Result.table("col_name STRING");
                table.definition().columns().forEach(column -> result.row(column.name()));
                return result.build();
            };
        }
        if (parsed instanceof ShowTableProperties show) {
            return table -> properties(table.definition(), Scala.optional(show.propertyKey()));
        }
        if (parsed instanceof ShowPartitions show && show.pattern().isEmpty()) {
            return ShowStatements::partitions;
        }
        // Nothing is cached that a commit does not replace.
        return parsed instanceof RefreshTable ? table -> Result.none() : null;
    }

    private static Result.Builder columns(Snapshot table) {
        Result.Builder result = Result.table("col_name STRING, data_type STRING, comment STRING");
        table.definition()
                .columns()
                .forEach(column -> result.row(column.name(), column.type().catalogString(), column.comment()));
        return result;
    }

    private Result.Builder addDetails(Result.Builder result, Snapshot table) {
        TableHistory.Size size = store.history().sizeOf(table);
        List<Column> defaulted = table.definition().columns().stream()
                .filter(column -> column.defaultValue() != null)
                .toList();
        if (!defaulted.isEmpty()) {
            result.row("", "", "").row("# Column Default Values", "", "");
            defaulted.forEach(
                    column -> result.row(column.name(), column.type().catalogString(), column.defaultValue()));
        }
        result.row("", "", "")
                .row("# Detailed Table Information", "", "")
                .row("Database", table.name().database(), "")
                .row("Table", table.name().table(), "")
                .row("Provider", "carbondata", "")
                .row("Partition Columns", String.join(", ", TableText.partitionColumns(table.definition())), "")
                .row(
                        "Statistics",
                        table.files().bytes() + " bytes, " + table.files().rows() + " rows",
                        "")
                .row("Files", String.valueOf(table.files().size()), "")
                .row("Version", String.valueOf(table.version()), "")
                .row(
                        "History",
                        "%d bytes, %d files, %d earlier versions"
                                .formatted(
                                        size.history().bytes(), size.history().files(), size.versions() - 1),
                        "");
        LongSummaryStatistics marks = table.files().stream()
                .mapToLong(file -> file.marks().count())
                .filter(count -> count > 0)
                .summaryStatistics();
        if (marks.getCount() > 0) {
            result.row("Marked as deleted", marks.getSum() + " rows in " + marks.getCount() + " files", "");
        }
        TableText.properties(table.definition()).forEach((key, value) -> result.row(key, value, ""));
        return result;
    }

    private static Result column(Column column) {
        Result.Builder result = Result.table("info_name STRING, info_value STRING")
                .row("col_name", column.name())
                .row("data_type", column.type().catalogString())
                .row("comment", column.comment());
        return (column.defaultValue() == null ? result : result.row("default", column.defaultValue())).build();
    }

    private static Result properties(TableDefinition table, Optional<String> wanted) {
        Result.Builder result = Result.table("key STRING, value STRING");
        TableText.properties(table).forEach((key, value) -> {
            if (wanted.map(key::equalsIgnoreCase).orElse(true)) {
                result.row(key, value);
            }
        });
        return result.build();
    }

    private static Result partitions(Snapshot table) {
        Partitions partitions = Partitions.of(table)
                .orElseThrow(() -> ErrorCode.INVALID_PARTITION.error("Table %s is not partitioned", table.name()));
        Result.Builder result = Result.table("partition STRING, rows BIGINT, bytes BIGINT, files INT");
        List<Partition> all = partitions.scheme().partitions();
        if (partitions.scheme().kind() == Scheme.Kind.HASH) {
            addSizes(result, table.files(), partitions.column().name() + " = HASH_NUMBER(" + all.size() + ")");
            result.row("partitionIds = " + all.stream().map(Partition::id).toList(), null, null, null);
        } else {
            Comparator<Partition> order = Comparator.comparing(
                    partition -> partitions.scheme().hasDefault() ? "" : partitions.describe(partition));
            all.stream()
                    .sorted(order)
                    .forEach(partition -> addSizes(result, partition.filesIn(table), partitions.describe(partition)));
        }
        return result.build();
    }

    /** Unlike SHOW PARTITIONS, it has the same form for every scheme, and one row for a table without any. */
    private static Result sizes(Snapshot table) {
        Result.Builder result = Result.table("id BIGINT, partition STRING, rows BIGINT, bytes BIGINT, files INT");
        Partitions.of(table)
                .ifPresentOrElse(
                        partitions -> partitions
                                .scheme()
                                .partitions()
                                .forEach(partition -> addSizes(
                                        result,
                                        partition.filesIn(table),
                                        partition.id(),
                                        partitions.scheme().kind() == Scheme.Kind.HASH
                                                ? "hash(" + partitions.column().name() + ") = " + partition.id()
                                                : StringUtils.removeStart(
                                                        partitions.describe(partition), partition.id() + ", "))),
                        () -> addSizes(result, table.files(), null, null));
        return result.build();
    }

    private static Result segments(Snapshot table) {
        Result.Builder result = Result.table("segment BIGINT, rows BIGINT, bytes BIGINT, files INT");
        table.files().stream()
                .collect(Collectors.groupingBy(DataFile::segment, TreeMap::new, Collectors.toList()))
                .forEach((segment, files) -> addSizes(result, files, segment));
        return result.build();
    }

    private static void addSizes(Result.Builder result, List<DataFile> files, @Nullable Object... names) {
        result.row(ArrayUtils.addAll(
                names,
                files.stream().mapToLong(DataFile::liveRows).sum(),
                files.stream().mapToLong(DataFile::bytes).sum(),
                files.size()));
    }
}

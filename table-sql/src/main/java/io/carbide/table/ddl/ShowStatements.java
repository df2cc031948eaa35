package io.carbide.table.ddl;

import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementHandler;
import io.carbide.engine.statement.StatementContext;
import io.carbide.store.TableHistory;
import io.carbide.store.TableStore;
import io.carbide.store.Targets;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.plans.logical.DescribeColumn;
import org.apache.spark.sql.catalyst.plans.logical.DescribeRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RefreshTable;
import org.apache.spark.sql.catalyst.plans.logical.ShowColumns;
import org.apache.spark.sql.catalyst.plans.logical.ShowCreateTable;
import org.apache.spark.sql.catalyst.plans.logical.ShowTableProperties;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** The statements that describe a table. They show its definition, so the hidden partition id never appears. */
public final class ShowStatements implements StatementHandler {
    private final TableStore store;

    public ShowStatements(TableStore store) {
        this.store = store;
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
            List<String> path = Scala.list(((UnresolvedAttribute) describe.column()).nameParts());
            // A name of several parts is a field's, or a column's after its table's.
            return table -> column(NestedFields.find(table.definition().toSchema(), path)
                    .orElseGet(() ->
                            table.definition().column(path.get(path.size() - 1)).toField()));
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

        // Nothing is cached that a commit does not replace.
        return parsed instanceof RefreshTable ? table -> Result.none() : null;
    }

    private static Result.Builder columns(Snapshot table) {
        Result.Builder result = Result.table("col_name STRING, data_type STRING, comment STRING");
        table.definition()
                .columns()
                .forEach(column ->
                        result.row(column.name(), column.declaredType().catalogString(), column.comment()));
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
                    column -> result.row(column.name(), column.declaredType().catalogString(), column.defaultValue()));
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

    private static Result column(StructField column) {
        Result.Builder result = Result.table("info_name STRING, info_value STRING")
                .row("col_name", column.name())
                .row("data_type", column.dataType().catalogString())
                .row("comment", Scala.optional(column.getComment()).orElse(null));
        Scala.optional(column.getCurrentDefaultValue()).ifPresent(value -> result.row("default", value));
        return result.build();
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
}

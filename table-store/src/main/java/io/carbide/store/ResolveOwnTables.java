package io.carbide.store;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.SystemTable;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.TableResolver;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.scan.SessionTables;
import io.carbide.store.scan.TableScan;
import io.carbide.store.snapshot.AsOf;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.summary.Summary;
import io.carbide.store.summary.SummaryKind;
import io.carbide.store.summary.SummaryQuery;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Resolves Carbide's tables from the statement's pinned snapshots, with no call to the metastore, and {@code system} tables
 * from their modules. Spark's analyzer first gets a placeholder, which {@link #replacePlaceholders} makes a scan.
 */
public final class ResolveOwnTables implements TableResolver {
    /**
     * Stands for a table until the analyzer has finished with it.
     *
     * @param stored empty for a summary or a system table
     */
    private record Placeholder(
            String name, StructType schema, Optional<Snapshot> stored, Function<List<Attribute>, LogicalPlan> plan)
            implements Table {
        /** Spark still asks for this, though it has deprecated it. */
        @Override
        @SuppressWarnings("deprecation")
        public StructType schema() {
            return schema;
        }

        @Override
        public Set<TableCapability> capabilities() {
            return Set.of(TableCapability.BATCH_READ);
        }
    }

    private final TableStore store;
    private final Map<String, SystemTable> systemTables;

    public ResolveOwnTables(TableStore store, List<SystemTable> systemTables) {
        this.store = store;
        this.systemTables =
                systemTables.stream().collect(Collectors.toUnmodifiableMap(SystemTable::name, table -> table));
    }

    public static LogicalPlan replacePlaceholders(LogicalPlan plan) {
        return plan.resolveOperatorsUp(Scala.rewrite(
                node -> node instanceof DataSourceV2Relation relation && relation.table() instanceof Placeholder table
                        ? table.plan().apply(Plans.output(relation))
                        : node));
    }

    public static boolean isPlaceholder(LogicalPlan rows) {
        return rows instanceof DataSourceV2Relation relation && relation.table() instanceof Placeholder;
    }

    /** The version of a stored table whose rows these are, before or after {@link #replacePlaceholders}. */
    public static Optional<Snapshot> snapshotReadBy(LogicalPlan rows) {
        if (rows instanceof DataSourceV2Relation relation && relation.table() instanceof Placeholder table) {
            return table.stored();
        }
        if (rows instanceof Project columns) {
            return snapshotReadBy(columns.child());
        }
        return rows instanceof TableScan scan ? Optional.of(scan.source().snapshot()) : Optional.empty();
    }

    @Override
    public Optional<Table> find(Identifier identifier, StatementContext context) throws NoSuchTableException {
        TableName name = new TableName(identifier.namespace()[0], identifier.name());
        if (!name.database().equals(SessionTables.SYSTEM_DATABASE)) {
            return findStored(name, store.pins(context)::find, context);
        }
        SystemTable table = systemTables.get(name.table());
        if (table == null) {
            throw new NoSuchTableException(identifier);
        }
        if (!table.isForEveryUser()) {
            context.guard().requireAdministrator();
        }
        Result contents = table.contents().apply(context.guard().viewer(), context);
        List<InternalRow> rows = Lists.newArrayList(Iterators.transform(contents.rows(), InternalRow::copy));
        return Optional.of(new Placeholder(
                name.toString(),
                contents.schema(),
                Optional.empty(),
                output -> new LocalRelation(Scala.seq(output), Scala.seq(rows), false)));
    }

    @Override
    public Optional<Table> findVersion(Identifier identifier, String version, StatementContext context) {
        return find(identifier, AsOf.Version.parse(version), context);
    }

    @Override
    public Optional<Table> findAt(Identifier identifier, Instant time, StatementContext context) {
        return find(identifier, new AsOf.Time(time), context);
    }

    private Optional<Table> find(Identifier identifier, AsOf asOf, StatementContext context) {
        TableName name = new TableName(identifier.namespace()[0], identifier.name());
        return findStored(name, table -> store.pins(context).find(table, asOf), context);
    }

    /** Whoever may know of a table may know of its summaries. */
    private Optional<Table> findStored(
            TableName name, Function<TableName, Optional<Snapshot>> pin, StatementContext context) {
        Optional<TableName> summarized = store.peek(name).isPresent()
                ? Optional.empty()
                : store.summarizedBy(name)
                        .map(Snapshot::name)
                        .filter(table -> context.guard().viewer().seesTable(table.database(), table.table()));
        TableName table = summarized.orElse(name);
        context.guard().resolves(List.of(table.database(), table.table()));
        return summarized.isEmpty()
                ? pin.apply(table).map(ResolveOwnTables::placeholderOf)
                : pin.apply(table).flatMap(snapshot -> placeholderOfSummary(name, snapshot, context));
    }

    /** A summary stands for its query, which the optimizer then answers from the summary. */
    private static Optional<Table> placeholderOfSummary(TableName name, Snapshot snapshot, StatementContext context) {
        TableDefinition today = snapshot.travel().map(Snapshot.Travel::today).orElse(snapshot.definition());
        return Summary.find(today, name.table()).map(summary -> {
            if (summary.columnMissingFrom(snapshot.definition()).isPresent()) {
                throw ErrorCode.VERSION_NOT_FOUND.error(
                        "Version %d of %s did not have the columns that %s reads",
                        snapshot.version(), snapshot.name(), name);
            }
            return new Placeholder(
                    name.toString(),
                    SummaryKind.of(summary, context.session()).schema().asNullable(),
                    Optional.empty(),
                    output -> {
                        LogicalPlan table = context.guard()
                                .restrict(
                                        List.of(
                                                snapshot.name().database(),
                                                snapshot.name().table()),
                                        TableScan.read(snapshot, snapshot.files()));
                        LogicalPlan rows =
                                SummaryQuery.analyze(summary, snapshot.definition(), table, context.session());
                        return Plans.project(
                                Streams.zip(
                                                Plans.output(rows).stream(),
                                                output.stream(),
                                                (column, shown) ->
                                                        Expressions.alias(column, shown.name(), shown.exprId()))
                                        .toList(),
                                rows);
                    });
        });
    }

    private static Table placeholderOf(Snapshot snapshot) {
        StructType schema = new StructType(snapshot.definition().columns().stream()
                .map(column -> MicroTimestamp.field(column.name(), column.declaredType(), true))
                .toArray(StructField[]::new));
        return new Placeholder(
                snapshot.name().toString(),
                schema,
                Optional.of(snapshot),
                output -> TableScan.read(ScanSource.of(snapshot, snapshot.files()), output));
    }
}

package io.carbide.store.scan;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.carbide.engine.ErrorCode;
import io.carbide.engine.Plans;
import io.carbide.engine.Rules;
import io.carbide.engine.Scala;
import io.carbide.engine.released.ReleasedSettings;
import io.carbide.engine.sql.Result;
import io.carbide.engine.sql.StatementContext;
import io.carbide.engine.sql.SystemTable;
import io.carbide.store.Pins;
import io.carbide.store.Snapshot;
import io.carbide.store.table.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.connector.catalog.DelegatingCatalogExtension;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.V1Table;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Resolves table names for Spark's analyzer, in queries and inside views: Carbide's tables from the statement's pinned
 * snapshots with no call to the metastore, {@code system} tables from their modules, and the rest as Spark does.
 */
public final class SessionTables extends DelegatingCatalogExtension {
    public static final String SYSTEM_DATABASE = "system";

    /** The system tables by name; a statement holds them as a resource. */
    public record SystemTables(Map<String, SystemTable> byName) {}

    /** Stands for a table until the analyzer has finished with it. */
    private record Placeholder(String name, StructType schema, Function<List<Attribute>, LogicalPlan> plan)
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

    /** The rules that go with this catalog. */
    public static void install(SparkSessionExtensions rules) {
        rules.injectPostHocResolutionRule(Rules.of(plan -> plan.resolveOperatorsUp(Scala.rewrite(
                node -> node instanceof DataSourceV2Relation relation && relation.table() instanceof Placeholder table
                        ? table.plan().apply(Plans.output(relation))
                        : node))));
        rules.injectPlannerStrategy(session -> new PlanScans());
    }

    public static boolean readsSystemTable(LogicalPlan analyzed) {
        return Plans.findWithSubqueries(analyzed, SubqueryAlias.class).stream()
                .anyMatch(table -> Scala.list(table.identifier().qualifier()).stream()
                        .anyMatch(SYSTEM_DATABASE::equalsIgnoreCase));
    }

    @Override
    public Table loadTable(Identifier identifier) throws NoSuchTableException {
        if (identifier.namespace().length != 1) {
            throw new NoSuchTableException(identifier);
        }
        StatementContext context = StatementContext.current();
        TableName name = new TableName(identifier.namespace()[0], identifier.name());
        if (name.database().equals(SYSTEM_DATABASE)) {
            SystemTable table = context.resource(SystemTables.class).byName().get(name.table());
            if (table == null) {
                throw new NoSuchTableException(identifier);
            }
            if (!table.isForEveryUser()) {
                context.guard().requireAdministrator();
            }
            Result contents = table.contents().apply(context.guard().viewer());
            List<InternalRow> rows = Lists.newArrayList(Iterators.transform(contents.rows(), InternalRow::copy));
            return new Placeholder(
                    name.toString(),
                    contents.schema(),
                    output -> new LocalRelation(Scala.seq(output), Scala.seq(rows), false));
        }
        context.guard().resolves(List.of(name.database(), name.table()));
        Optional<Snapshot> snapshot = Pins.of(context).find(name);
        if (snapshot.isPresent()) {
            return placeholderOf(snapshot.get());
        }
        Table other = super.loadTable(identifier);
        if (!(other instanceof V1Table known)) {
            return other;
        }
        CatalogTable table = known.v1Table();
        context.guard().opens(table.schema());
        if (isCarbon(table)) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "%s is a CarbonData table that Carbide did not create, so it cannot read it safely", name);
        }
        return table.tableType().equals(CatalogTableType.VIEW()) ? new V1Table(ReleasedSettings.addedTo(table)) : other;
    }

    private static boolean isCarbon(CatalogTable table) {
        return Scala.optional(table.provider())
                .filter(provider -> provider.toLowerCase(Locale.ROOT).contains("carbon"))
                .isPresent();
    }

    private static Placeholder placeholderOf(Snapshot snapshot) {
        StructType schema = new StructType(snapshot.definition().columns().stream()
                .map(column -> DataTypes.createStructField(column.name(), column.type(), true))
                .toArray(StructField[]::new));
        return new Placeholder(
                snapshot.name().toString(),
                schema,
                output -> TableScan.read(ScanSource.of(snapshot, snapshot.files()), output));
    }
}

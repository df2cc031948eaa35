package io.carbide.table.ddl;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.catalyst.TimePrecision;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementHandler;
import io.carbide.engine.sql.Parsed;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Author;
import io.carbide.store.TableStore;
import io.carbide.store.Targets;
import io.carbide.store.Transaction;
import io.carbide.store.manifest.Version;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import io.carbide.table.upkeep.Erasure;
import io.carbide.table.write.HiveStyleWrites;
import io.carbide.table.write.TableWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedNamespace;
import org.apache.spark.sql.catalyst.catalog.BucketSpec;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.CreateTable;
import org.apache.spark.sql.catalyst.plans.logical.CreateTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.DropNamespace;
import org.apache.spark.sql.catalyst.plans.logical.DropTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTable;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.SerdeInfo;
import org.apache.spark.sql.catalyst.plans.logical.TableSpecBase;
import org.apache.spark.sql.connector.catalog.CatalogV2Implicits;
import org.apache.spark.sql.connector.expressions.BucketTransform;
import org.apache.spark.sql.connector.expressions.SortedBucketTransform;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.execution.command.CreateTableLikeCommand;
import org.apache.spark.sql.execution.command.DropDatabaseCommand;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.Seq;

/** CREATE [OR REPLACE] TABLE in its forms, and the dropping of tables and databases. */
public final class CreateStatements implements StatementHandler {
    private static final Set<String> CARBON_FORMATS =
            Set.of("carbondata", "carbon", "org.apache.spark.sql.carbonsource");

    /** What the forms of CREATE TABLE share. */
    private record Shared(
            Seq<Transform> partitioning,
            Option<BucketSpec> buckets,
            Map<String, String> properties,
            Map<String, String> options,
            Option<String> comment,
            Option<String> location,
            boolean isExternal) {
        /** Spark's parser puts CLUSTERED BY among the partitioning. */
        static Shared of(Seq<Transform> transforms, TableSpecBase spec) {
            Map<Boolean, List<Transform>> buckets = Scala.list(transforms).stream()
                    .collect(Collectors.partitioningBy(transform ->
                            transform instanceof BucketTransform || transform instanceof SortedBucketTransform));
            return new Shared(
                    Scala.seq(requireNonNull(buckets.get(false))),
                    CatalogV2Implicits.TransformHelper(Scala.seq(requireNonNull(buckets.get(true))))
                            .convertTransforms()
                            ._2(),
                    Scala.map(spec.properties()),
                    Parsed.options(spec),
                    spec.comment(),
                    spec.location(),
                    spec.external());
        }
    }

    /** A table's columns, and the analyzed query for its first rows if it has one. */
    private record Contents(StructType schema, Optional<LogicalPlan> rows) {
        static Contents of(LogicalPlan query, StatementContext context) {
            LogicalPlan rows = context.analyze(query);
            return new Contents(withoutDefaults(TimePrecision.schemaOf(rows)), Optional.of(rows));
        }
    }

    private final TableStore store;

    public CreateStatements(TableStore store) {
        this.store = store;
    }

    @Override
    public Optional<Command> takeOver(LogicalPlan parsed, StatementContext context) {
        if (parsed instanceof CreateTable create
                && isCarbon(create.tableSpec().provider(), create.tableSpec().serde())) {
            Shared clauses = Shared.of(create.partitioning(), create.tableSpec());
            TableName name = TableName.of(Parsed.name(create.name()), context);
            return Optional.of(unlessPresent(
                    name,
                    create.ignoreIfExists(),
                    running -> create(name, clauses, new Contents(create.tableSchema(), Optional.empty()), running)));
        }
        if (parsed instanceof CreateTableAsSelect create
                && isCarbon(create.tableSpec().provider(), create.tableSpec().serde())) {
            Shared clauses = Shared.of(create.partitioning(), create.tableSpec());
            TableName name = TableName.of(Parsed.name(create.name()), context);
            return Optional.of(unlessPresent(
                    name,
                    create.ignoreIfExists(),
                    running -> create(name, clauses, Contents.of(create.query(), running), running)));
        }
        if (parsed instanceof ReplaceTable replace) {
            return Optional.of(replace(
                    TableName.of(Parsed.name(replace.name()), context),
                    sharedOf(replace.partitioning(), replace.tableSpec()),
                    replace.orCreate(),
                    running -> new Contents(replace.tableSchema(), Optional.empty())));
        }
        if (parsed instanceof ReplaceTableAsSelect replace) {
            return Optional.of(replace(
                    TableName.of(Parsed.name(replace.name()), context),
                    sharedOf(replace.partitioning(), replace.tableSpec()),
                    replace.orCreate(),
                    running -> Contents.of(replace.query(), running)));
        }
        if (parsed instanceof CreateTableLikeCommand like
                && store.has(nameOf(like.sourceTable(), context))
                && like.fileFormat().equals(CatalogStorageFormat.empty())
                && isCarbon(like.provider(), Option.empty())) {
            TableName name = nameOf(like.targetTable(), context);
            // The guard knows this statement's needs, but cannot list it as a kind that Spark may run.
            return Optional.of(Command.forEveryUser(
                    unlessPresent(name, like.ifNotExists(), running -> createLike(name, like, running))));
        }
        if (parsed instanceof DropNamespace drop && drop.cascade()) {
            return Optional.of(running -> dropDatabase(drop, running));
        }
        if (parsed instanceof DropTable drop && drop.purge() && isOnlyDropped(drop, context)) {
            TableName name = TableName.of(Targets.nameIn(drop).orElseThrow(), context);
            return Optional.of(running -> {
                Erasure.ofDropped(store, name, false, running);
                return Result.none();
            });
        }
        return parsed instanceof DropTable drop
                ? Targets.storedTable(parsed, store, context).map(name -> running -> dropTable(name, drop, running))
                : Optional.empty();
    }

    private boolean isOnlyDropped(DropTable drop, StatementContext context) {
        List<String> written = Targets.nameIn(drop).orElseThrow();
        TableName name = TableName.of(written, context);
        return !store.history().dropped(name).isEmpty()
                && !store.isTaken(name)
                && !context.session().sessionState().catalog().isTempView(Scala.seq(written));
    }

    private Result dropTable(TableName name, DropTable drop, StatementContext context) {
        store.drop(name, drop.purge(), Author.of(Version.Kind.ALTER, context));
        if (drop.purge()) {
            Erasure.ofDropped(store, name, false, context);
        }
        return Result.none();
    }

    /** Whether a statement creates a CarbonData table, whose clauses Carbide reads itself. */
    public static boolean makesStoredTable(LogicalPlan parsed) {
        return parsed instanceof CreateTable create
                ? isCarbon(create.tableSpec().provider(), create.tableSpec().serde())
                : parsed instanceof CreateTableAsSelect select
                        && isCarbon(
                                select.tableSpec().provider(),
                                select.tableSpec().serde());
    }

    private static boolean isCarbon(Option<String> provider, Option<SerdeInfo> serde) {
        Optional<String> format = Scala.optional(provider).or(() -> Scala.optional(serde)
                .map(info -> Scala.optional(info.storedAs()).orElse("")));
        return format.map(name -> CARBON_FORMATS.contains(name.toLowerCase(Locale.ROOT)))
                .orElse(true);
    }

    private static TableName nameOf(TableIdentifier table, StatementContext context) {
        return TableName.of(
                Stream.concat(Scala.optional(table.database()).stream(), Stream.of(table.table()))
                        .toList(),
                context);
    }

    private Command unlessPresent(TableName name, boolean ifNotExists, Command create) {
        return context -> {
            try {
                return ifNotExists && store.isTaken(name) ? Result.none() : create.run(context);
            } catch (CarbideException e) {
                if (ifNotExists && e.code() == ErrorCode.ALREADY_EXISTS) {
                    return Result.none();
                }
                throw e;
            }
        };
    }

    private static TableDefinition define(
            TableName name,
            Optional<TableDefinition> replaced,
            StructType schema,
            Shared clauses,
            StatementContext context) {
        if (clauses.isExternal() || clauses.location().isDefined()) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "A CarbonData table cannot be EXTERNAL or have a LOCATION: only Carbide writes its files");
        }
        Map<String, String> properties = new HashMap<>(clauses.options());
        properties.putAll(clauses.properties());
        Scala.optional(clauses.comment()).ifPresent(comment -> properties.put(TableDefinition.COMMENT, comment));
        Scala.optional(clauses.buckets()).ifPresent(buckets -> {
            addOnce(properties, "BUCKET_NUMBER", String.valueOf(buckets.numBuckets()));
            addOnce(properties, "BUCKET_COLUMNS", buckets.bucketColumnNames().mkString(","));
            if (buckets.sortColumnNames().nonEmpty()) {
                addOnce(properties, "SORT_COLUMNS", buckets.sortColumnNames().mkString(","));
            }
        });
        List<String> partitionColumns = new ArrayList<>();
        for (Transform transform : Scala.list(clauses.partitioning())) {
            if (!transform.name().equals("identity")) {
                throw ErrorCode.INVALID_PARTITION.error(
                        "PARTITIONED BY takes columns, not %s; see PARTITION_INTERVAL", transform.describe());
            }
            partitionColumns.add(String.join(".", transform.references()[0].fieldNames()));
        }
        return HiveStyleWrites.created(
                TableDefiner.define(name, replaced, schema, partitionColumns, properties, context), context);
    }

    private static void addOnce(Map<String, String> properties, String key, String value) {
        if (properties.put(key, value) != null) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "%s repeats what CLUSTERED BY says; give only one of them", key);
        }
    }

    private Result create(TableName name, Shared clauses, Contents contents, StatementContext context) {
        return create(define(name, Optional.empty(), contents.schema(), clauses, context), contents.rows(), context);
    }

    private Result create(TableDefinition table, Optional<LogicalPlan> rows, StatementContext context) {
        try (Transaction transaction = store.create(table, Author.of(Version.Kind.CREATE, context))) {
            return fill(transaction, rows, context);
        }
    }

    private static Result fill(Transaction transaction, Optional<LogicalPlan> rows, StatementContext context) {
        TableWriter writer = new TableWriter(transaction, context);
        Result result = rows.map(query -> Result.written(writer.append(query))).orElseGet(Result::none);
        writer.commit();
        return result;
    }

    private static Shared sharedOf(Seq<Transform> partitioning, TableSpecBase spec) {
        if (!isCarbon(spec.provider(), spec.serde())) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "Only a CarbonData table can be replaced; for another format, use DROP TABLE and CREATE TABLE");
        }
        return Shared.of(partitioning, spec);
    }

    /** @param contents are asked for once no other writer is at work, since they may come of the table itself */
    private Command replace(
            TableName name, Shared clauses, boolean mayCreate, Function<StatementContext, Contents> contents) {
        List<String> table = List.of(name.database(), name.table());
        return context -> {
            if (mayCreate && !store.has(name)) {
                // The table may have been dropped since the statement was authorized, or below have been created.
                context.guard().require(Privilege.CREATE, table);
                return create(name, clauses, contents.apply(context), context);
            }
            context.guard().replaces(table);
            try (Transaction transaction = store.begin(name, Author.of(Version.Kind.REPLACE, context))) {
                Contents next = contents.apply(context);
                transaction.replace(
                        define(name, Optional.of(transaction.definition()), next.schema(), clauses, context));
                return fill(transaction, next.rows(), context);
            }
        };
    }

    /** A query's columns carry along what Spark's own tables declare for them. */
    private static StructType withoutDefaults(StructType schema) {
        return new StructType(Arrays.stream(schema.asNullable().fields())
                .map(StructField::clearCurrentDefaultValue)
                .toArray(StructField[]::new));
    }

    private Result createLike(TableName name, CreateTableLikeCommand like, StatementContext context) {
        TableDefinition model =
                store.pins(context).get(nameOf(like.sourceTable(), context)).definition();
        StructType schema =
                new StructType(model.columns().stream().map(Column::toField).toArray(StructField[]::new));
        Map<String, String> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        properties.putAll(TableText.properties(model));
        properties.putAll(Scala.map(like.properties()));
        return create(
                TableDefiner.define(name, schema, TableText.partitionColumns(model), properties, context),
                Optional.empty(),
                context);
    }

    private Result dropDatabase(DropNamespace drop, StatementContext context) {
        String database = ((ResolvedNamespace) ((DropNamespace) context.analyze(drop)).namespace())
                .namespace()
                .mkString(".");
        if (!database.equalsIgnoreCase(SessionCatalog.DEFAULT_DATABASE())) {
            store.tables().stream()
                    .map(Snapshot::name)
                    .filter(name -> name.database().equalsIgnoreCase(database))
                    .forEach(name -> store.drop(name, false, Author.of(Version.Kind.ALTER, context)));
        }
        store.catalogLock()
                .withSharedLock(context.control(), () -> new DropDatabaseCommand(database, drop.ifExists(), true)
                        .run(context.session()));
        return Result.none();
    }
}

package io.carbide.table.ddl;

import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.StatementHandler;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.scheme.Scheme;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.TableStore;
import io.carbide.store.Targets;
import io.carbide.store.Transaction;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import io.carbide.table.upkeep.Expiry;
import io.carbide.table.write.Alteration;
import io.carbide.table.write.TableWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.FieldName;
import org.apache.spark.sql.catalyst.plans.logical.AddColumns;
import org.apache.spark.sql.catalyst.plans.logical.AddPartitions;
import org.apache.spark.sql.catalyst.plans.logical.AlterColumn;
import org.apache.spark.sql.catalyst.plans.logical.CommentOnTable;
import org.apache.spark.sql.catalyst.plans.logical.DropColumns;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RenameColumn;
import org.apache.spark.sql.catalyst.plans.logical.RenameTable;
import org.apache.spark.sql.catalyst.plans.logical.SetTableProperties;
import org.apache.spark.sql.catalyst.plans.logical.UnsetTableProperties;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** Changes to a table's columns, name, properties, sort columns and buckets. */
public final class AlterStatements implements StatementParser, StatementHandler {
    private final TableStore store;

    public AlterStatements(TableStore store) {
        this.store = store;
    }

    /** CarbonData's {@code ALTER TABLE t CHANGE [COLUMN] old new type}, which Spark takes only without a new name. */
    @Override
    public Optional<Command> parse(Tokens tokens) {
        if (!tokens.accept("ALTER", "TABLE")) {
            return Optional.empty();
        }
        List<String> table = tokens.qualifiedName();
        if (!(tokens.accept("CHANGE", "COLUMN") || tokens.accept("CHANGE"))
                || !tokens.isAtName()
                || !tokens.isAtName(1)
                || !tokens.isAtName(2)) {
            return Optional.empty();
        }
        String old = tokens.name();
        if (Stream.of(old, "TYPE", "SET", "DROP", "AFTER").anyMatch(tokens::isAt)) {
            return Optional.empty();
        }
        StructField field =
                tokens.remainingText().read(SparkGrammar::parseColumns).fields()[0];
        return Alteration.revealing(store, table, (transaction, context) -> {
            SchemaChange change = new SchemaChange(transaction, context);
            change.alter(old, Optional.of(field.dataType()), Scala.optional(field.getComment()));
            change.rename(old, field.name());
            if (!field.nullable()
                    && transaction.definition().column(field.name()).nullable()) {
                context.warn(
                        "Column " + field.name() + " can still be NULL: an existing column cannot become NOT NULL");
            }
        });
    }

    @Override
    public Optional<Command> takeOver(LogicalPlan parsed, StatementContext context) {
        Alteration alteration = alterationFor(parsed);
        return alteration == null
                ? Optional.empty()
                : Targets.storedTable(parsed, store, context)
                        .flatMap(name -> Alteration.of(store, List.of(name.database(), name.table()), alteration));
    }

    private static @Nullable Alteration alterationFor(LogicalPlan parsed) {
        if (parsed instanceof AddColumns add) {
            return (transaction, context) -> {
                new SchemaChange(transaction, context).add(Scala.list(add.columnsToAdd()));
                DependentViews.warnOfNewColumn(transaction.definition().name(), context);
            };
        }
        if (parsed instanceof DropColumns drop) {
            return (transaction, context) -> dropColumns(drop, transaction, context);
        }
        if (parsed instanceof RenameColumn rename) {
            return (transaction, context) -> new SchemaChange(transaction, context)
                    .rename(FieldChange.wholeColumn(Scala.list(rename.column().name()), "rename"), rename.newName());
        }
        if (parsed instanceof AlterColumn alter && alter.setDefaultExpression().isDefined()) {
            // Spark's parser gives DROP DEFAULT as an empty text.
            Optional<String> value =
                    Scala.optional(alter.setDefaultExpression()).filter(text -> !text.isEmpty());
            return (transaction, context) -> new SchemaChange(transaction, context)
                    .setDefault(
                            FieldChange.wholeColumn(Scala.list(alter.column().name()), "change the default of"), value);
        }
        if (parsed instanceof AlterColumn alter
                && !alter.nullable().contains(false)
                && alter.position().isEmpty()) {
            return (transaction, context) -> alterColumn(alter, transaction, context);
        }
        if (parsed instanceof SetTableProperties set) {
            return (transaction, context) ->
                    setProperties(Scala.map(set.properties()), List.of(), transaction, context);
        }
        if (parsed instanceof UnsetTableProperties unset) {
            return (transaction, context) ->
                    setProperties(Map.of(), Scala.list(unset.propertyKeys()), transaction, context);
        }
        if (parsed instanceof CommentOnTable comment) {
            // Spark's parser gives NULL as an empty text.
            Map<String, String> set =
                    comment.comment().isEmpty() ? Map.of() : Map.of(TableDefinition.COMMENT, comment.comment());
            return (transaction, context) -> setProperties(set, List.of(TableDefinition.COMMENT), transaction, context);
        }
        if (parsed instanceof AddPartitions) {
            return AlterStatements::addHivePartition;
        }
        return parsed instanceof RenameTable rename && !rename.isView()
                ? (transaction, context) -> rename(Scala.list(rename.newName()), transaction, context)
                : null;
    }

    private static void alterColumn(AlterColumn alter, Transaction transaction, StatementContext context) {
        List<String> path = Scala.list(alter.column().name());
        Optional<DataType> type = Scala.optional(alter.dataType());
        Optional<String> comment = Scala.optional(alter.comment());
        if (path.size() > 1) {
            new FieldChange(transaction, context).alter(path, type, comment);
        } else if (alter.nullable().isDefined()) {
            new SchemaChange(transaction, context).allowNulls(path.get(0));
        } else {
            new SchemaChange(transaction, context).alter(path.get(0), type, comment);
        }
    }

    private static void dropColumns(DropColumns drop, Transaction transaction, StatementContext context) {
        for (FieldName column : Scala.list(drop.columnsToDrop())) {
            List<String> path = Scala.list(column.name());
            if (!drop.ifExists() || new FieldChange(transaction, context).exists(path)) {
                new SchemaChange(transaction, context).drop(FieldChange.wholeColumn(path, "drop"));
            }
        }
    }

    private static void setProperties(
            Map<String, String> set, List<String> unset, Transaction transaction, StatementContext context) {
        transaction.define(TableDefiner.alter(transaction.definition(), set, unset, context));
        Expiry.apply(transaction, context);
        if (LongStrings.checkShortened(transaction, context)
                || !transaction
                        .definition()
                        .layout()
                        .equals(transaction.base().definition().layout())) {
            // Scans rely on the layout in every file, so the files change in the same commit.
            new TableWriter(transaction, context).rewrite(transaction.keptFiles());
        }
    }

    private static void addHivePartition(Transaction transaction, StatementContext context) {
        if (Scheme.of(transaction.definition())
                .filter(scheme -> scheme.kind() == Scheme.Kind.HIVE)
                .isEmpty()) {
            throw ErrorCode.INVALID_PARTITION.error(
                    "ADD PARTITION (column = value) is for Hive-style partitions; for ranges and lists write ADD PARTITION ('value')");
        }
        context.warn(
                "Nothing was added: a Hive-style partition comes with its first row, and its LOCATION is Carbide's");
    }

    private static void rename(List<String> parts, Transaction transaction, StatementContext context) {
        String database = transaction.base().name().database();
        TableName name = parts.size() == 1 ? new TableName(database, parts.get(0)) : TableName.of(parts, context);
        if (!name.database().equals(database)) {
            throw ErrorCode.NOT_SUPPORTED.error("A table cannot be renamed into another database");
        }
        transaction.define(transaction.definition().withName(name));
        DependentViews.warnOfRename(transaction.base().name(), context);
    }
}

package io.carbide.table.ddl;

import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.engine.internals.SparkNodes;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.mapping.DeclaredMapping;
import io.carbide.partition.mapping.MappingFunction;
import io.carbide.partition.scheme.Level;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Transaction;
import io.carbide.store.table.Column;
import io.carbide.store.table.Index;
import io.carbide.store.table.StorageProperties;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Domain;
import io.carbide.table.write.ColumnDefaults;
import io.carbide.table.write.HiveStyleWrites;
import io.carbide.table.write.Retention;
import io.carbide.table.write.TableWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.plans.logical.QualifiedColType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;

/** Adds, drops, renames and widens columns. Files know columns by id, so only a new column's default and some widenings of decimals and timestamps touch them. */
final class SchemaChange {
    private final Transaction transaction;
    private final StatementContext context;

    SchemaChange(Transaction transaction, StatementContext context) {
        this.transaction = transaction;
        this.context = context;
    }

    void add(List<QualifiedColType> columns) {
        List<Column> added = new ArrayList<>();
        for (QualifiedColType column : columns) {
            if (column.path().isEmpty()) {
                added.add(add(column));
            }
        }
        // In the files, the values are there for indexes, statistics and CarbonData's own reader too.
        if (added.stream()
                .anyMatch(column -> ColumnDefaults.of(context).valueOf(column).value() != null)) {
            new TableWriter(transaction, context).rewrite(transaction.keptFiles());
        }
        // Last, since the rewrite reads each struct in the type that it had.
        columns.stream()
                .filter(column -> column.path().isDefined())
                .forEach(field -> new FieldChange(transaction, context).add(field));
    }

    private Column add(QualifiedColType added) {
        TableDefinition table = transaction.definition();
        String name = added.name().mkString(".");
        Optional<String> defaultValue = SparkNodes.defaultOf(added);
        if (added.position().isDefined()) {
            throw ErrorCode.NOT_SUPPORTED.error("Column %s would come last, so it takes no FIRST or AFTER", name);
        }
        if (!added.nullable() && defaultValue.isEmpty()) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "Column %s would be NULL in the existing rows, so it takes no NOT NULL without a DEFAULT", name);
        }
        StructField field = DataTypes.createStructField(name, added.dataType(), added.nullable());
        Column column = ColumnTypes.column(
                        table.lastColumnId() + 1,
                        added.comment().isDefined()
                                ? field.withComment(added.comment().get())
                                : field,
                        context)
                .withDefault(defaultValue.orElse(null));
        if (LongStrings.areAskedFor(added.dataType())) {
            column = column.asLongText();
        }
        define(HiveStyleWrites.withAdded(column, table, context));
        ColumnDefaults.of(context).check(column, transaction.definition());
        return column;
    }

    /** The existing rows keep their values. */
    void setDefault(String name, Optional<String> defaultValue) {
        Column column = transaction.definition().column(name).withDefault(defaultValue.orElse(null));
        ColumnDefaults.of(context).check(column, transaction.definition());
        replace(column);
    }

    /** Only writes go by NOT NULL. No plan, summary or export takes a column to be without NULLs. */
    void allowNulls(String name) {
        replace(transaction.definition().column(name).asNullable());
    }

    void drop(String name) {
        TableDefinition table = transaction.definition();
        Column column = table.column(name);
        roleAgainstDrop(column).ifPresent(role -> {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "Cannot drop %s, which is %s of %s", column.name(), role, table.name());
        });
        define(table.columns().stream()
                .filter(other -> other.id() != column.id())
                .toList());
    }

    private Optional<String> roleAgainstDrop(Column column) {
        TableDefinition table = transaction.definition();
        Optional<String> role = roleOf(column);
        if (role.isPresent()) {
            return role;
        }
        if (table.layout().orderingColumns().contains(column.id())) {
            return Optional.of("a sort column");
        }
        if (table.hasIndex(Index.Kind.VALUES, column.id())) {
            return Optional.of("a mapped column");
        }
        if (table.hasIndex(Index.Kind.ROWS, column.id()) || table.hasIndex(Index.Kind.TEXT, column.id())) {
            return Optional.of("an indexed column");
        }
        if (Retention.of(table).stream().anyMatch(retention -> retention.column() == column.id())) {
            return Optional.of("the retention column");
        }
        return table.columns().size() == 1 ? Optional.of("the only column") : Optional.empty();
    }

    void rename(String name, String newName) {
        ColumnTypes.checkName(newName);
        replace(transaction.definition().column(name).withName(newName));
    }

    /** The column and its fields keep their comments, unless they are given others. */
    void alter(String name, Optional<DataType> declared, Optional<String> comment) {
        DataType old = transaction.definition().column(name).type();
        alterExactly(name, declared.map(type -> NestedFields.keepingComments(old, type)), comment);
    }

    void alterExactly(String name, Optional<DataType> declared, Optional<String> comment) {
        Column column = transaction.definition().column(name);
        DataType wanted =
                declared.map(each -> ColumnTypes.storable(name, each, context)).orElse(column.declaredType());
        if (column.micros() && MicroTimestamp.fits(wanted)) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "Cannot change %s from %s to %s: it would lose its microseconds",
                    name, column.declaredType().sql(), wanted.sql());
        }
        Column changed = comment.map(column::withComment).orElse(column).withType(wanted);
        DataType type = changed.type();
        if (!type.equals(column.type()) && NestedFields.onlyAdds(column.type(), type)) {
            grow(changed);
            return;
        }
        if (!type.equals(column.type()) && !isWider(type, column.type())) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "Cannot change %s from %s to %s: only integers, decimals and timestamps can be widened, keeping every digit, and a struct can gain fields",
                    name, column.declaredType().sql(), wanted.sql());
        }
        replace(changed);
        if (column.type() instanceof StringType
                && declared.filter(LongStrings::areAskedFor).isPresent()) {
            transaction.define(LongStrings.with(column, transaction.definition(), context));
        }
        if (type.equals(column.type())) {
            if (!changed.domain().equals(column.domain())) {
                countMicroseconds(changed);
            }
            return;
        }
        roleOf(column).ifPresent(role -> {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "Cannot change the type of %s, which is %s: its type decides where rows lie", name, role);
        });
        if (column.type() instanceof DecimalType from
                && (from.scale() != ((DecimalType) type).scale()
                        || column.domain().isWide() != new Domain(type).isWide())) {
            new TableWriter(transaction, context).rewrite(transaction.keptFiles());
        }
    }

    private static boolean isWider(DataType type, DataType old) {
        return Cast.canUpCast(old, type)
                && (Domain.isIntegral(old)
                        ? Domain.isIntegral(type)
                        : old instanceof DecimalType && type instanceof DecimalType);
    }

    /** Files and side files count in the column's unit. Partitions and buckets go by the values, which stay. */
    private void countMicroseconds(Column widened) {
        warnOfStockReaders(widened);
        for (MappingFunction function : MappingFunction.of(transaction.definition(), context)) {
            if (function.mapping().column() == widened.id() && function.isFinerThanItsTarget()) {
                Column computed =
                        transaction.definition().column(function.mapping().target());
                replace(computed.withType(MicroTimestamp.TYPE));
                context.warn("Column %s is now TIMESTAMP(6) too, since a mapping computes it from %s"
                        .formatted(computed.name(), widened.name()));
                warnOfStockReaders(computed);
            }
        }
        new TableWriter(transaction, context).rewrite(transaction.keptFiles());
    }

    private void warnOfStockReaders(Column widened) {
        if (StorageProperties.isExported(transaction.definition())) {
            context.warn(
                    "Stock CarbonData now sees " + widened.name()
                            + " as a BIGINT whose name ends in _micros. Restart its sessions that have read the table, or they get NULL there");
        }
    }

    private void grow(Column grown) {
        if (!DataType.equalsIgnoreNullability(
                transaction.definition().column(grown.id()).type(), grown.type())) {
            DependentViews.requireRecordedFields(transaction.definition().name(), context);
        }
        TableDefinition table = transaction.definition().withColumns(columnsWith(grown));
        ColumnDefaults.of(context).check(grown, table);
        transaction.define(
                GrownSummaries.follow(grown, table, transaction.base().version() + 1, context));
    }

    /** What ties the placement of rows to this column. */
    private Optional<String> roleOf(Column column) {
        TableDefinition table = transaction.definition();
        if (Level.columnsOf(table).contains(column.id())) {
            return Optional.of("a partition column");
        }
        if (table.layout().bucketColumns().contains(column.id())) {
            return Optional.of("a bucket column");
        }
        if (DeclaredMapping.of(table).stream().anyMatch(mapping -> mapping.column() == column.id())) {
            return Optional.of("a mapped column");
        }
        return DeclaredMapping.computes(table, column)
                ? Optional.of("the column that a mapping computes")
                : Optional.empty();
    }

    private void replace(Column changed) {
        define(columnsWith(changed));
    }

    private List<Column> columnsWith(Column changed) {
        return transaction.definition().columns().stream()
                .map(column -> column.id() == changed.id() ? changed : column)
                .toList();
    }

    private void define(List<Column> columns) {
        ColumnTypes.checkDistinct(columns);
        transaction.define(transaction.definition().withColumns(columns));
    }
}

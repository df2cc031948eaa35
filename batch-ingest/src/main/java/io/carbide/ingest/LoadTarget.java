package io.carbide.ingest;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.statement.StatementContext;
import io.carbide.ingest.file.Header;
import io.carbide.ingest.row.ChangeRule;
import io.carbide.ingest.row.ColumnMatch;
import io.carbide.ingest.row.RowCheck;
import io.carbide.ingest.row.RowRecipe;
import io.carbide.ingest.row.Target;
import io.carbide.ingest.value.TargetColumn;
import io.carbide.partition.mapping.DeclaredMapping;
import io.carbide.partition.mapping.MappingFunction;
import io.carbide.store.Transaction;
import io.carbide.store.file.CarbonValues;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import io.carbide.store.write.StoreAssignment;
import io.carbide.table.merge.Upsert;
import io.carbide.table.write.ColumnDefaults;
import io.carbide.table.write.RowChecks;
import io.carbide.table.write.TableWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;

/**
 * One definition of a table, as the options of a load see it: how lines become its rows, and how those are written.
 * Rows are checked as they are read, since only then is it known where they stood.
 */
final class LoadTarget {
    private final TableDefinition table;
    private final LoadOptions options;
    private final StatementContext context;
    private final List<MappingFunction> mappings;
    private final Optional<Merge> merge;
    private final Target target;

    LoadTarget(TableDefinition table, LoadOptions options, StatementContext context) {
        this.table = table;
        this.options = options;
        this.context = context;
        this.mappings = MappingFunction.of(table, context);
        this.merge = options.merge.map(named -> Merge.of(named, table, context));
        this.target = describe();
    }

    private Target describe() {
        List<TargetColumn> columns = new ArrayList<>();
        table.columns()
                .forEach(column -> columns.add(
                        new TargetColumn(column.name(), column.declaredType(), column.nullable(), column.longText())));
        merge.ifPresent(known -> columns.addAll(known.signals()));
        Map<String, Expression> computed = table.columns().stream()
                .filter(column -> DeclaredMapping.computes(table, column))
                .collect(Collectors.toMap(Column::name, this::formulaOf));
        return new Target(
                columns,
                table.columns().stream()
                        .filter(table::wasAdded)
                        .map(Column::name)
                        .collect(Collectors.toSet()),
                computed,
                table.columns().stream()
                        .filter(column -> column.defaultValue() != null)
                        .collect(Collectors.toMap(Column::name, ColumnDefaults.of(context)::valueOf)),
                merge.map(known -> known.rule(columns, computed)).orElse(ChangeRule.NONE));
    }

    private MappingFunction mappingThatComputes(Column column) {
        return mappings.stream()
                .filter(each -> each.mapping().target() == column.id())
                .findFirst()
                .orElseThrow();
    }

    /** NOT NULL is left to the reader, which asks it only of rows that do not delete. */
    private Expression formulaOf(Column column) {
        MappingFunction formula = mappingThatComputes(column);
        Expression value = StoreAssignment.convert(
                formula.applyTo(valueOf(table.column(formula.mapping().column()), table)),
                Column.of(column.id(), column.name(), column.declaredType()),
                context);
        // No reader has seen this value, and a refusal by the files would fail all other rows too.
        return new Apply("storable", value, column.type(), computed -> {
            CarbonValues.check(column, computed);
            return computed;
        });
    }

    TableDefinition table() {
        return table;
    }

    /** The names that fields are matched with. */
    List<String> names() {
        return target.names();
    }

    /**
     * How lines under these headers become rows.
     *
     * @param now a row that has expired by this time is bad, like one that breaks a mapping
     * @param further checks the rows that keep those rules
     */
    RowRecipe recipe(List<Header> headers, Instant now, RowCheck further, Consumer<String> warnings) {
        ColumnMatch match = ColumnMatch.of(headers, target, options.extra, warnings);
        // A mapping cannot be broken by the values that it computes, unless their column cuts them to milliseconds.
        List<MappingFunction> breakable = new ArrayList<>(mappings);
        target.computed().keySet().stream()
                .filter(name -> !match.reads(name))
                .map(name -> mappingThatComputes(table.column(name)))
                .filter(formula -> !table.column(formula.mapping().column()).micros())
                .forEach(breakable::remove);
        RowCheck check = RowChecks.rules(table, breakable, column -> valueOf(column, table), now).stream()
                .map(LoadTarget::check)
                .reduce(RowCheck.NONE, RowCheck::and);
        return new RowRecipe(match, options.spelling(context.zone()), check.and(further));
    }

    private static RowCheck check(RowChecks.Rule rule) {
        return () -> {
            BasePredicate holds = RowCheck.evaluator(rule.holds());
            return row -> holds.eval(row)
                    ? Optional.empty()
                    : Optional.of(new RowCheck.Refusal(
                            "the row " + rule.breach() + ": " + rule.detail().eval(row), false));
        };
    }

    /** New attributes for the rows of a {@link RowConverter}. */
    List<Attribute> output() {
        List<Attribute> output = new ArrayList<>(attributesOf(target.columns()));
        if (merge.isPresent()) {
            // No column's name has a dot.
            output.add(Expressions.attribute("change.deletes", DataTypes.BooleanType));
            output.add(Expressions.attribute("change.arrival", DataTypes.LongType));
        }
        return output;
    }

    /** What decides between changes to one key that {@code --latest-by} does not. */
    enum Tie {
        /** Files have no order, so changes that differ are an error. */
        REFUSED,
        LATER_WINS
    }

    /**
     * What a write did.
     *
     * @param merged empty if the rows were only added
     */
    record Written(long rows, Optional<MergeCounts> merged) {}

    /** @param rows with the attributes of {@link #output} */
    Written write(LogicalPlan rows, Tie tie, Transaction transaction) {
        if (merge.isEmpty()) {
            return new Written(new TableWriter(transaction, context).appendChecked(rows), Optional.empty());
        }
        List<Attribute> all = Plans.output(rows);
        List<Attribute> kept = new ArrayList<>(all.subList(0, table.columns().size()));
        Optional<Attribute> deletes = merge.get().deleteWhen().map(any -> all.get(all.size() - 2));
        Optional<Attribute> arrival = Optional.of(all.get(all.size() - 1)).filter(any -> tie == Tie.LATER_WINS);
        deletes.ifPresent(kept::add);
        arrival.ifPresent(kept::add);
        Upsert.Counts counts = new Upsert(merge.get().keys(), merge.get().latestBy())
                .apply(Plans.project(kept, rows), deletes, arrival, transaction, context);
        return new Written(
                counts.inserted() + counts.updated(),
                Optional.of(new MergeCounts(counts.inserted(), counts.updated(), counts.deleted(), counts.skipped())));
    }

    /** An expression that takes a column's value from a row that has been read for the table. */
    static Expression valueOf(Column column, TableDefinition table) {
        return new BoundReference(table.positionOf(column.id()), column.type(), true);
    }

    static List<Attribute> attributesOf(List<TargetColumn> columns) {
        return columns.stream()
                .<Attribute>map(column -> Expressions.attribute(column.name(), column.type()))
                .toList();
    }

    static List<String> namesOf(TableDefinition table) {
        return table.columns().stream().map(Column::name).toList();
    }

    static List<String> partsOf(TableName name) {
        return List.of(name.database(), name.table());
    }
}

package io.carbide.ingest;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.statement.StatementContext;
import io.carbide.ingest.file.ColumnFinder;
import io.carbide.ingest.row.ChangeRule;
import io.carbide.ingest.value.Field;
import io.carbide.ingest.value.TargetColumn;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataTypes;

/** The options of a load that merges, matched with a table. */
record Merge(List<Column> keys, Optional<Column> latestBy, Optional<DeleteWhen> deleteWhen, TableDefinition table) {
    static Merge of(MergeOptions options, TableDefinition table, StatementContext context) {
        Merge merge = new Merge(
                options.keys().stream()
                        .map(name -> find(name, LoadOption.MERGE_ON, table))
                        .toList(),
                options.latestBy().map(name -> find(name, LoadOption.LATEST_BY, table)),
                options.deleteWhen().map(text -> new DeleteWhen(text, context)),
                table);
        Set<String> names = new HashSet<>();
        for (Column column : merge.compared()) {
            if (!names.add(column.name())) {
                throw ErrorCode.INVALID_REQUEST.error(
                        "The column %s is named twice in --merge-on and --latest-by", column.name());
            }
        }
        context.guard().requireColumns(LoadTarget.partsOf(table.name()), names);
        return merge;
    }

    private static Column find(String name, LoadOption option, TableDefinition table) {
        List<String> names = LoadTarget.namesOf(table);
        Column column = new ColumnFinder(names)
                .find(name)
                .map(table::column)
                .orElseThrow(() -> ErrorCode.COLUMN_NOT_FOUND.error(
                        "%s names %s, but %s has the columns %s",
                        option.flag(), Field.show(name), table.name(), String.join(", ", names)));
        if (!(column.type() instanceof AtomicType)) {
            throw ErrorCode.INVALID_REQUEST.error(
                    "%s cannot name %s, which is %s",
                    option.flag(), column.name(), column.type().sql());
        }
        return column;
    }

    private List<Column> compared() {
        return Stream.concat(keys.stream(), latestBy.stream()).toList();
    }

    /** The fields that are read only to tell whether a row deletes. */
    List<TargetColumn> signals() {
        return deleteWhen.stream()
                .flatMap(predicate -> predicate.fieldsBeside(LoadTarget.namesOf(table)).stream())
                .map(name -> new TargetColumn(name, DataTypes.StringType, true, true))
                .toList();
    }

    /**
     * How rows are taken for changes.
     *
     * @param columns the table's, and then the {@link #signals}
     * @param computed the bound expressions of those that a row may leave out
     */
    ChangeRule rule(List<TargetColumn> columns, Map<String, Expression> computed) {
        Set<Integer> identity =
                compared().stream().map(column -> table.positionOf(column.id())).collect(Collectors.toSet());
        Optional<Expression> deletes = deleteWhen.map(predicate -> predicate.boundTo(columns, table.name()));
        Set<Integer> consulted = new HashSet<>(identity);
        deletes.ifPresent(predicate -> consulted.addAll(readBy(predicate)));
        computed.forEach((name, formula) -> {
            if (consulted.contains(table.positionOf(table.column(name).id()))) {
                consulted.addAll(readBy(formula));
            }
        });
        return new ChangeRule(
                identity,
                consulted,
                deletes.orElse(null),
                signals().stream().map(TargetColumn::name).collect(Collectors.toSet()));
    }

    private static List<Integer> readBy(Expression bound) {
        return Plans.find(bound, BoundReference.class).stream()
                .map(BoundReference::ordinal)
                .toList();
    }
}

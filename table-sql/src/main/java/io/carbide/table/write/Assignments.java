package io.carbide.table.write;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.mapping.DeclaredMapping;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.types.StructType;
import scala.collection.Seq;

/**
 * The values that a statement gives some columns of a row.
 *
 * @param values parsed, by the column's id
 */
public record Assignments(TableDefinition table, Map<Integer, Expression> values) {
    public static Assignments of(List<Assignment> written, TableDefinition table) {
        Map<Integer, Expression> values = new HashMap<>();
        for (Assignment assignment : written) {
            Seq<String> name = ((UnresolvedAttribute) assignment.key()).nameParts();
            if (Scala.list(name).subList(0, name.size() - 1).stream()
                    .flatMap(part -> table.findColumn(part).stream())
                    .anyMatch(column -> column.type() instanceof StructType)) {
                throw ErrorCode.NOT_SUPPORTED.error("A write sets whole columns, not the field %s", name.mkString("."));
            }
            if (values.put(table.column(name.last()).id(), assignment.value()) != null) {
                throw ErrorCode.INVALID_STATEMENT.error("Column %s is set twice", name.last());
            }
        }
        return new Assignments(table, values);
    }

    /**
     * A changed row's named columns. The partition column is left out, and so computed again, when it is set to DEFAULT or only a
     * column that is mapped to it is set.
     *
     * @param old begins with the table's columns
     */
    public List<NamedExpression> inPlaceOf(List<Attribute> old, StatementContext context) {
        Set<Integer> outdated = DeclaredMapping.of(table).stream()
                .filter(mapping -> values.containsKey(mapping.column()))
                .map(DeclaredMapping::target)
                .collect(Collectors.toSet());
        Map<Integer, Expression> all = new HashMap<>(values);
        for (Column column : table.columns()) {
            if (!outdated.contains(column.id())) {
                all.putIfAbsent(column.id(), old.get(table.positionOf(column.id())));
            }
        }
        return new Assignments(table, all).ofNewRow(context);
    }

    /** The named columns that have a value. The writer gives the others theirs. */
    public List<NamedExpression> ofNewRow(StatementContext context) {
        List<NamedExpression> columns = new ArrayList<>();
        for (Column column : table.columns()) {
            Expression value = values.get(column.id());
            boolean isDefault = value != null
                    && ColumnDefaults.isKeyword(value)
                    && table.findColumn("default").isEmpty();
            if (value != null && !(isDefault && DeclaredMapping.computes(table, column))) {
                columns.add(Expressions.alias(
                        isDefault ? ColumnDefaults.of(context).valueOf(column) : value, column.name()));
            }
        }
        return columns;
    }
}

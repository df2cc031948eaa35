package io.carbide.store.write;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.store.file.CarbonValues;
import io.carbide.store.table.Layout;
import io.carbide.store.table.StoredForm;
import io.carbide.store.table.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import scala.collection.Seq;

/** Which rows of a table share a file, and in what order, however they are written. */
record FileOrder(TableDefinition table) {
    /** The rows in their stored types, followed by the keys of their partition and by their bucket. */
    LogicalPlan withKeysAndBucket(LogicalPlan rows, List<Expression> groupKeys) {
        List<Attribute> input = Plans.output(rows);
        List<NamedExpression> columns = new ArrayList<>();
        for (int i = 0; i < input.size(); i++) {
            columns.add(Expressions.alias(
                    StoredForm.encode(table.columns().get(i), input.get(i)),
                    table.columns().get(i).name()));
        }
        groupKeys.forEach(key -> columns.add(Expressions.alias(key, "partition")));
        columns.add(Expressions.alias(bucketOf(input), "bucket"));
        return Plans.project(columns, rows);
    }

    private Expression bucketOf(List<Attribute> input) {
        Layout layout = table.layout();
        if (layout.buckets() == 0) {
            return Expressions.literal(0, DataTypes.IntegerType);
        }
        List<Attribute> keys = layout.bucketColumns().stream()
                .map(id -> input.get(table.positionOf(id)))
                .toList();
        return new HashPartitioning(Scala.seq(keys), layout.buckets()).partitionIdExpression();
    }

    /** @param columns the table's, in their stored types */
    List<Expression> sortKeys(List<? extends Expression> columns) {
        return table.layout().sortColumns().stream()
                .<Expression>map(id -> columns.get(table.positionOf(id)))
                .map(FileOrder::sortKey)
                .toList();
    }

    /** CarbonData's searches expect NULL where its marker sorts. */
    static Expression sortKey(Expression column) {
        return column.dataType() instanceof StringType
                ? new Coalesce(
                        Scala.seq(List.of(column, Expressions.literal(CarbonValues.NULL_MARKER, DataTypes.StringType))))
                : column;
    }

    static Seq<SortOrder> ascending(List<Expression> keys) {
        return Scala.seq(keys.stream()
                .map(key -> new SortOrder(key, Ascending$.MODULE$, NullsFirst$.MODULE$, Scala.emptySeq()))
                .toList());
    }
}

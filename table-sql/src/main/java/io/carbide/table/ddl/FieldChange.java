package io.carbide.table.ddl;

import io.carbide.engine.internals.SparkNodes;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Transaction;
import io.carbide.store.table.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.analysis.FieldPosition;
import org.apache.spark.sql.catalyst.plans.logical.QualifiedColType;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Adds fields to structs, and gives them comments. No file changes: a stored value names its fields, so one that it lacks is
 * NULL. For the same reason no field can be dropped or renamed, since a later one of its name would inherit its values.
 */
record FieldChange(Transaction transaction, StatementContext context) {
    void add(QualifiedColType added) {
        List<String> path = Scala.list(added.name());
        if (!added.nullable() || SparkNodes.defaultOf(added).isPresent()) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "The field %s would be NULL in the existing rows, so it takes no NOT NULL or DEFAULT",
                    nameOf(path));
        }
        StructType parent = structAround(path);
        if (exists(path)) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error("There are two fields named %s", nameOf(path));
        }
        List<StructField> fields = new ArrayList<>(List.of(parent.fields()));
        fields.add(
                Scala.optional(added.position())
                        .map(position -> indexOf(position, path))
                        .orElse(fields.size()),
                withComment(
                        DataTypes.createStructField(added.colName(), added.dataType(), true),
                        Scala.optional(added.comment()).orElse("")));
        replace(parentOf(path), DataTypes.createStructType(fields));
    }

    private int indexOf(FieldPosition position, List<String> path) {
        if (!(position.position() instanceof TableChange.After after)) {
            return 0;
        }
        List<String> neighbour = new ArrayList<>(parentOf(path));
        neighbour.add(after.column());
        return structAround(path).fieldIndex(field(neighbour).name()) + 1;
    }

    /** Every field can be NULL already, so DROP NOT NULL gives neither a type nor a comment. */
    void alter(List<String> path, Optional<DataType> type, Optional<String> comment) {
        DataType old = field(path).dataType();
        type.ifPresent(declared -> replace(path, NestedFields.keepingComments(old, declared)));
        comment.ifPresent(text ->
                replace(parentOf(path), NestedFields.withField(structAround(path), withComment(field(path), text))));
    }

    /** Of a column, or of a field in one. */
    boolean exists(List<String> path) {
        return NestedFields.find(columns(), path).isPresent();
    }

    /** The name of the column that a statement is about, if it can be about no field. */
    static String wholeColumn(List<String> path, String change) {
        if (path.size() > 1) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "Cannot %s %s: a field can only be added, or given a comment", change, nameOf(path));
        }
        return path.get(0);
    }

    private void replace(List<String> path, DataType replacement) {
        Column column = transaction.definition().column(path.get(0));
        DataType type = NestedFields.replace(column.declaredType(), path.subList(1, path.size()), replacement);
        new SchemaChange(transaction, context).alterExactly(column.name(), Optional.of(type), Optional.empty());
    }

    private StructType structAround(List<String> path) {
        DataType type = field(parentOf(path)).dataType();
        if (type instanceof StructType struct) {
            return struct;
        }
        String parent = nameOf(parentOf(path));
        throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                "%s is %s, which has no fields%s",
                parent,
                type.sql(),
                type instanceof AtomicType
                        ? ""
                        : ". A struct in it is named " + parent + (type instanceof ArrayType ? ".element" : ".value"));
    }

    private StructField field(List<String> path) {
        Column column = transaction.definition().column(path.get(0));
        return NestedFields.find(columns(), path)
                .orElseThrow(() -> ErrorCode.COLUMN_NOT_FOUND.error(
                        "There is no field %s; the column %s is %s",
                        nameOf(path), column.name(), column.type().sql()));
    }

    private StructType columns() {
        return transaction.definition().toSchema();
    }

    private static StructField withComment(StructField field, String comment) {
        StructField bare = DataTypes.createStructField(field.name(), field.dataType(), true);
        return comment.isEmpty() ? bare : bare.withComment(comment);
    }

    private static List<String> parentOf(List<String> path) {
        return path.subList(0, path.size() - 1);
    }

    private static String nameOf(List<String> path) {
        return String.join(".", path);
    }
}

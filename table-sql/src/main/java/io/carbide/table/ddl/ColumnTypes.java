package io.carbide.table.ddl;

import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableFolder;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.catalyst.util.GeneratedColumn;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;

/** Decides which columns a table can have, so that every value comes back as it was written. */
final class ColumnTypes {
    private ColumnTypes() {}

    static Column column(int id, StructField field, StatementContext context) {
        checkName(field.name());
        if (GeneratedColumn.isGeneratedColumn(field)) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "Column %s cannot be GENERATED ALWAYS AS an expression; use a view, or a mapping for a partition column",
                    field.name());
        }
        return new Column(
                id,
                field.name(),
                storable(field.name(), declaredTypeOf(field), context),
                MicroTimestamp.isMarked(field.metadata()),
                field.nullable(),
                false,
                Scala.optional(field.getComment()).orElse(null),
                Scala.optional(field.getCurrentDefaultValue()).orElse(null));
    }

    static DataType declaredTypeOf(StructField field) {
        return Scala.optional(CharVarcharUtils.getRawType(field.metadata())).orElse(field.dataType());
    }

    static void checkName(String name) {
        // CarbonData reads a dot as a nested field, and lists of columns are separated by commas.
        if (name.isBlank() || !name.equals(name.strip()) || StringUtils.containsAny(name, '.', ',')) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "Invalid column name `%s`: it cannot be blank, hold a dot or a comma, or have spaces at its ends",
                    name);
        }
        if (name.equalsIgnoreCase(TableFolder.PARTITION_COLUMN) || name.equalsIgnoreCase(Column.FILE.name())) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error("The column name %s is reserved", name);
        }
    }

    static void checkDistinct(List<Column> columns) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Column column : columns) {
            if (!names.add(column.name())) {
                throw ErrorCode.INVALID_TABLE_DEFINITION.error("There are two columns named %s", column.name());
            }
        }
    }

    static DataType storable(String column, DataType declared, StatementContext context) {
        DataType type = CharVarcharUtils.replaceCharVarcharWithString(declared).asNullable();
        if (type instanceof FloatType) {
            type = DataTypes.DoubleType;
        } else if (type instanceof ByteType) {
            type = DataTypes.ShortType;
        } else if (MicroTimestamp.isIn(type)) {
            // The timestamps in one column have one precision.
            type = MicroTimestamp.declare(type);
        }
        if (!type.sameType(declared)) {
            context.warn("Column " + column + " is stored as " + type.sql() + ", not as " + declared.sql());
        }
        if (!isStorable(MicroTimestamp.erase(type))) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "Column %s cannot be stored as %s%s", column, type.sql(), wayRound(type));
        }
        return type;
    }

    private static String wayRound(DataType type) {
        if (type.existsRecursively(TimestampNTZType.class::isInstance)) {
            return "; use TIMESTAMP for TIMESTAMP_NTZ, whose values are then read in the session's zone";
        }
        if (type.existsRecursively(part -> part instanceof AnsiIntervalType || part instanceof CalendarIntervalType)) {
            return "; store an interval as a number of seconds, days or months, or as STRING";
        }
        return type.existsRecursively(MapType.class::isInstance) ? "; a map's keys must be STRING" : "";
    }

    private static boolean isStorable(DataType type) {
        if (type instanceof ArrayType array) {
            return isStorable(array.elementType());
        }
        if (type instanceof MapType map) {
            return map.keyType() instanceof StringType && isStorable(map.valueType());
        }
        if (type instanceof StructType struct) {
            return Arrays.stream(struct.fields()).allMatch(field -> isStorable(field.dataType()))
                    && Arrays.stream(struct.fieldNames()).distinct().count() == struct.size();
        }
        return type instanceof AtomicType && !(type instanceof TimestampNTZType || type instanceof AnsiIntervalType);
    }
}

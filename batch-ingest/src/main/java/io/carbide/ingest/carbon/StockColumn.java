package io.carbide.ingest.carbon;

import com.google.common.collect.Iterables;
import io.carbide.state.error.ErrorCode;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.carbondata.core.metadata.schema.table.column.CarbonDimension;
import org.apache.carbondata.core.metadata.schema.table.column.ColumnSchema;
import org.apache.carbondata.core.scan.executor.util.RestructureUtil;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * A column of a stock table or of one of its files, or a member of a nested one.
 *
 * @param children the members of a STRUCT, the element of an ARRAY, or the key and the value of a MAP
 */
record StockColumn(ColumnSchema schema, DataType type, List<StockColumn> children) implements Serializable {

    /** The columns that have not been dropped, from a list in which each is followed by its members. */
    static List<StockColumn> treesOf(List<ColumnSchema> flat) {
        List<StockColumn> columns = new ArrayList<>();
        for (Iterator<ColumnSchema> rest = flat.iterator(); rest.hasNext(); ) {
            columns.add(next(rest));
        }
        return visible(columns);
    }

    private static List<StockColumn> visible(List<StockColumn> columns) {
        return columns.stream().filter(column -> !column.schema.isInvisible()).toList();
    }

    private static StockColumn next(Iterator<ColumnSchema> rest) {
        ColumnSchema schema = rest.next();
        List<StockColumn> members = new ArrayList<>();
        for (int i = 0; i < schema.getNumberOfChild(); i++) {
            members.add(next(rest));
        }
        // A map is stored as an array of pairs.
        List<StockColumn> children = kindOf(schema).equals("MAP") ? members.get(0).children : List.copyOf(members);
        return new StockColumn(schema, typeOf(schema, children), children);
    }

    private static String kindOf(ColumnSchema schema) {
        return schema.getDataType().getName();
    }

    private static DataType typeOf(ColumnSchema schema, List<StockColumn> children) {
        return switch (kindOf(schema)) {
            case "STRING", "VARCHAR" -> DataTypes.StringType;
            case "BOOLEAN" -> DataTypes.BooleanType;
            case "BYTE", "SHORT" -> DataTypes.ShortType;
            case "INT" -> DataTypes.IntegerType;
            case "LONG" -> DataTypes.LongType;
            case "FLOAT", "DOUBLE" -> DataTypes.DoubleType;
            case "DECIMAL" -> DataTypes.createDecimalType(schema.getPrecision(), schema.getScale());
            case "DATE" -> DataTypes.DateType;
            case "TIMESTAMP" -> DataTypes.TimestampType;
            case "BINARY" -> DataTypes.BinaryType;
            case "ARRAY" -> DataTypes.createArrayType(children.get(0).type);
            case "MAP" -> DataTypes.createMapType(children.get(0).type, children.get(1).type);
            case "STRUCT" ->
                DataTypes.createStructType(children.stream()
                        .map(member -> DataTypes.createStructField(member.name(), member.type, true))
                        .toList());
            default ->
                throw ErrorCode.NOT_SUPPORTED.error(
                        "Cannot load the column %s of CarbonData's type %s", schema.getColumnName(), kindOf(schema));
        };
    }

    String id() {
        return schema.getColumnUniqueId();
    }

    /** CarbonData puts the names of a member's parents before its own. */
    String name() {
        return schema.getColumnName().substring(schema.getColumnName().lastIndexOf('.') + 1);
    }

    boolean isLongText() {
        return kindOf(schema).equals("VARCHAR");
    }

    /** Where a file has this column among its own, or -1. An id outlasts renaming; CarbonData's SDK gives none but the name. */
    int positionIn(List<StockColumn> stored) {
        return Iterables.indexOf(
                stored,
                other -> other.id().equals(id())
                        || (other.id().equalsIgnoreCase(other.schema.getColumnName())
                                && other.name().equalsIgnoreCase(name())));
    }

    /** What the rows have that are older than the column, in the form that CarbonData's reader gives. */
    @Nullable
    Object defaultValue() {
        byte[] stored = schema.getDefaultValue();
        if (stored == null || !children.isEmpty()) {
            return null;
        }
        return switch (kindOf(schema)) {
            case "STRING", "VARCHAR" -> new String(stored, StandardCharsets.UTF_8);
            case "DATE", "TIMESTAMP", "BINARY" ->
                RestructureUtil.validateAndGetDefaultValue(new CarbonDimension(schema, 0, 0, 0));
            default -> RestructureUtil.getMeasureDefaultValueByType(schema, stored);
        };
    }
}

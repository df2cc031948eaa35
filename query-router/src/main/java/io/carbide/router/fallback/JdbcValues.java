package io.carbide.router.fallback;

import io.carbide.engine.catalyst.Expressions;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.ZoneId;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads another engine's rows as the types that Spark would have given. A value that does not fit exactly is refused. */
final class JdbcValues {
    private final StructField[] fields;
    private final ZoneId zone;
    private final UnsafeProjection toUnsafe;

    JdbcValues(StructType schema, ZoneId zone) {
        this.fields = schema.fields();
        this.zone = zone;
        this.toUnsafe = UnsafeProjection.create(schema);
    }

    /** Drivers give arrays, maps, structs and intervals as text of their own making. */
    static boolean canRead(DataType type) {
        return (type instanceof AtomicType && !(type instanceof AnsiIntervalType || type instanceof TimestampNTZType))
                || type instanceof NullType;
    }

    /** The columns as the engine has them. What Spark has no plain type for is the text that the driver gives. */
    static StructType columnsOf(ResultSetMetaData columns) throws SQLException {
        StructType schema = new StructType();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            schema = schema.add(
                    columns.getColumnLabel(i),
                    switch (columns.getColumnType(i)) {
                        case Types.BOOLEAN -> DataTypes.BooleanType;
                        case Types.TINYINT -> DataTypes.ByteType;
                        case Types.SMALLINT -> DataTypes.ShortType;
                        case Types.INTEGER -> DataTypes.IntegerType;
                        case Types.BIGINT -> DataTypes.LongType;
                        case Types.FLOAT -> DataTypes.FloatType;
                        case Types.DOUBLE -> DataTypes.DoubleType;
                        case Types.DECIMAL -> DataTypes.createDecimalType(columns.getPrecision(i), columns.getScale(i));
                        case Types.DATE -> DataTypes.DateType;
                        case Types.TIMESTAMP -> DataTypes.TimestampType;
                        case Types.BINARY -> DataTypes.BinaryType;
                        default -> DataTypes.StringType;
                    });
        }
        return schema;
    }

    void checkColumns(ResultSetMetaData columns) throws SQLException {
        if (columns.getColumnCount() != fields.length) {
            throw new SQLException("It gave " + columns.getColumnCount() + " columns in place of " + fields.length);
        }
    }

    /** The row is valid until the next one is read. */
    UnsafeRow read(ResultSet row) throws SQLException {
        @Nullable Object[] values = new Object[fields.length];
        for (int i = 0; i < fields.length; i++) {
            Object value = row.getObject(i + 1);
            values[i] = value == null ? null : convert(value, fields[i].dataType());
        }
        return toUnsafe.apply(Expressions.row(values));
    }

    private Object convert(Object value, DataType type) {
        if (type instanceof DecimalType decimal) {
            return Decimal.apply(exact(value).setScale(decimal.scale()), decimal.precision(), decimal.scale());
        }
        return switch (type.typeName()) {
            case "boolean" -> (Boolean) value;
            case "byte" -> exact(value).byteValueExact();
            case "short" -> exact(value).shortValueExact();
            case "integer" -> exact(value).intValueExact();
            case "long" -> exact(value).longValueExact();
            case "float" -> ((Number) value).floatValue();
            case "double" -> ((Number) value).doubleValue();
            case "string" -> UTF8String.fromString(value.toString());
            case "binary" -> (byte[]) value;
            case "date" -> (int) ((java.sql.Date) value).toLocalDate().toEpochDay();
            case "timestamp" ->
                DateTimeUtils.instantToMicros(
                        ((Timestamp) value).toLocalDateTime().atZone(zone).toInstant());
            default -> throw new IllegalArgumentException("Cannot read a value of type " + type.sql());
        };
    }

    private static BigDecimal exact(Object number) {
        return new BigDecimal(((Number) number).toString());
    }
}

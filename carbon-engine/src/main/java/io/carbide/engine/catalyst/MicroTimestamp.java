package io.carbide.engine.catalyst;

import java.time.Instant;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.UserDefinedType;

/**
 * {@code TIMESTAMP(6)}, as statements declare it and listings show it. No plan computes with this type: Spark's TIMESTAMP
 * holds microseconds anyway, so a plan has that, and a mark in the column's metadata.
 */
public final class MicroTimestamp extends UserDefinedType<Instant> {
    public static final DataType TYPE = new MicroTimestamp();

    public static final int DIGITS = 6;

    /** Those of a plain TIMESTAMP column. */
    public static final int PLAIN_DIGITS = 3;

    private static final long serialVersionUID = 1L;

    private static final String MARK = "carbide.microseconds";

    private MicroTimestamp() {}

    /** Whether a declared type is this one, or holds it. */
    public static boolean isIn(DataType declared) {
        return declared.existsRecursively(TYPE::equals);
    }

    /** Whether a type is Spark's TIMESTAMP, or holds it. */
    public static boolean fits(DataType type) {
        return type.existsRecursively(TimestampType.class::isInstance);
    }

    /** The type that plans have for a declared one. */
    public static DataType erase(DataType declared) {
        return isIn(declared) ? replace(declared, TYPE, DataTypes.TimestampType) : declared;
    }

    /** The type with this one for each TIMESTAMP in it. */
    public static DataType declare(DataType type) {
        return replace(type, DataTypes.TimestampType, TYPE);
    }

    /** At any depth. */
    public static DataType replace(DataType type, DataType from, DataType to) {
        if (type.equals(from)) {
            return to;
        }
        if (type instanceof ArrayType array) {
            return new ArrayType(replace(array.elementType(), from, to), array.containsNull());
        }
        if (type instanceof MapType map) {
            return new MapType(
                    replace(map.keyType(), from, to), replace(map.valueType(), from, to), map.valueContainsNull());
        }
        if (type instanceof StructType struct) {
            return new StructType(Arrays.stream(struct.fields())
                    .map(field -> field.copy(
                            field.name(), replace(field.dataType(), from, to), field.nullable(), field.metadata()))
                    .toArray(StructField[]::new));
        }
        return type;
    }

    /** A plan's column for a declared type. */
    public static StructField field(String name, DataType declared, boolean nullable) {
        StructField field = DataTypes.createStructField(name, erase(declared), nullable);
        return isIn(declared) ? mark(field) : field;
    }

    public static StructField mark(StructField column) {
        Metadata marked = new MetadataBuilder()
                .withMetadata(column.metadata())
                .putBoolean(MARK, true)
                .build();
        return column.copy(column.name(), column.dataType(), column.nullable(), marked);
    }

    public static Metadata withoutMark(Metadata column) {
        return new MetadataBuilder().withMetadata(column).remove(MARK).build();
    }

    public static DataType declaredTypeOf(StructField column) {
        return isMarked(column.metadata()) ? declare(column.dataType()) : column.dataType();
    }

    public static boolean isMarked(Metadata column) {
        return column.contains(MARK);
    }

    @Override
    public DataType sqlType() {
        return DataTypes.TimestampType;
    }

    @Override
    public Object serialize(Instant time) {
        return DateTimeUtils.instantToMicros(time);
    }

    @Override
    public Instant deserialize(Object micros) {
        return DateTimeUtils.microsToInstant((Long) micros);
    }

    @Override
    public Class<Instant> userClass() {
        return Instant.class;
    }

    @Override
    public String sql() {
        return "TIMESTAMP(6)";
    }

    @Override
    public String catalogString() {
        return typeName();
    }

    @Override
    public String typeName() {
        return "timestamp(6)";
    }
}

package io.carbide.engine.released;

import io.carbide.engine.catalyst.Expressions;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Murmur3Hash;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Lets {@code hash} and {@code xxhash64} tell -0.0 from 0.0, since users store these hashes as keys.
 *
 * <pre>
 * hash(x)   becomes   hash(the bits of x, as a whole number)
 * </pre>
 *
 * Spark hashes every other floating-point number by its bits too, so no other hash changes.
 */
record HashAsReleased(DataType type) implements Adjustment {
    static Expression rewrite(Expression call) {
        if (!(call instanceof Murmur3Hash || call instanceof XxHash64)) {
            return call;
        }
        return call.mapChildren(value -> {
            DataType bits = typeOfBits(value.dataType());
            return bits.equals(value.dataType()) ? value : new HashAsReleased(value.dataType()).of(value, bits);
        });
    }

    private static DataType typeOfBits(DataType type) {
        if (type instanceof ArrayType array) {
            return new ArrayType(typeOfBits(array.elementType()), array.containsNull());
        }
        if (type instanceof StructType struct) {
            return new StructType(Arrays.stream(struct.fields())
                    .map(field ->
                            field.copy(field.name(), typeOfBits(field.dataType()), field.nullable(), field.metadata()))
                    .toArray(StructField[]::new));
        }
        if (type instanceof DoubleType) {
            return DataTypes.LongType;
        }
        return type instanceof FloatType ? DataTypes.IntegerType : type;
    }

    @Override
    public Object apply(Object value) {
        if (type instanceof ArrayType array) {
            ArrayData elements = (ArrayData) value;
            return new GenericArrayData(bitsOf(elements, elements.numElements(), position -> array.elementType()));
        }
        if (type instanceof StructType struct) {
            return Expressions.row(bitsOf((InternalRow) value, struct.size(), position -> struct.apply(position)
                    .dataType()));
        }
        if (value instanceof Double number) {
            return Double.doubleToLongBits(number);
        }
        return value instanceof Float number ? (Object) Float.floatToIntBits(number) : value;
    }

    private static Object[] bitsOf(SpecializedGetters parts, int count, IntFunction<DataType> types) {
        return IntStream.range(0, count)
                .mapToObj(position -> parts.isNullAt(position)
                        ? null
                        : new HashAsReleased(types.apply(position)).apply(parts.get(position, types.apply(position))))
                .toArray();
    }
}

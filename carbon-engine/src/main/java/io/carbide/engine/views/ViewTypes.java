package io.carbide.engine.views;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;

/** The type of a view's column, from the one that was stored with the view and the one that its query gives now. */
final class ViewTypes {
    private ViewTypes() {}

    /** The present type, with the fields of each struct that has the stored one's names put in the stored order. */
    static DataType inStoredOrder(DataType present, DataType stored) {
        if (present instanceof StructType now && stored instanceof StructType then && now.size() == then.size()) {
            List<String> names = namesOf(now);
            List<String> wanted = namesOf(then);
            boolean byName = Set.copyOf(wanted).size() == wanted.size() && names.containsAll(wanted);
            return structOf(now.size(), at -> {
                StructField field = now.fields()[byName ? names.indexOf(wanted.get(at)) : at];
                return field.copy(
                        field.name(),
                        inStoredOrder(field.dataType(), then.fields()[at].dataType()),
                        field.nullable(),
                        field.metadata());
            });
        }
        if (present instanceof ArrayType now && stored instanceof ArrayType then) {
            return new ArrayType(inStoredOrder(now.elementType(), then.elementType()), now.containsNull());
        }
        if (present instanceof MapType now && stored instanceof MapType then) {
            return new MapType(
                    inStoredOrder(now.keyType(), then.keyType()),
                    inStoredOrder(now.valueType(), then.valueType()),
                    now.valueContainsNull());
        }
        return present;
    }

    /** The stored type wherever it holds every present value under its own name, and else the present one. */
    static DataType holding(DataType present, DataType stored) {
        if (present instanceof StructType now && stored instanceof StructType then) {
            return !lineUp(namesOf(now), namesOf(then))
                    ? now
                    : structOf(now.size(), at -> {
                        StructField field = then.fields()[at];
                        return field.copy(
                                field.name(),
                                holding(now.fields()[at].dataType(), field.dataType()),
                                field.nullable() || now.fields()[at].nullable(),
                                field.metadata());
                    });
        }
        if (present instanceof ArrayType now && stored instanceof ArrayType then) {
            return new ArrayType(
                    holding(now.elementType(), then.elementType()), now.containsNull() || then.containsNull());
        }
        if (present instanceof MapType now && stored instanceof MapType then) {
            return new MapType(
                    holding(now.keyType(), then.keyType()),
                    holding(now.valueType(), then.valueType()),
                    now.valueContainsNull() || then.valueContainsNull());
        }
        return Cast.canUpCast(present, stored) && !changesValues(present, stored) ? stored : present;
    }

    /** Whether the fields or columns are as many, and no name has moved to another's place. */
    static boolean lineUp(List<String> now, List<String> then) {
        return now.size() == then.size()
                && IntStream.range(0, now.size())
                        .allMatch(at -> now.get(at).equals(then.get(at)) || !then.contains(now.get(at)));
    }

    /** Spark counts these casts as safe too. */
    private static boolean changesValues(DataType from, DataType to) {
        return (from instanceof LongType
                        && (to instanceof FloatType || to instanceof DoubleType || to instanceof TimestampType))
                || (from instanceof IntegerType && to instanceof FloatType)
                || (from instanceof TimestampType && to instanceof LongType)
                || (from instanceof BinaryType && to instanceof StringType);
    }

    private static List<String> namesOf(StructType struct) {
        return Arrays.stream(struct.fieldNames())
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
    }

    private static StructType structOf(int size, IntFunction<StructField> field) {
        return new StructType(IntStream.range(0, size).mapToObj(field).toArray(StructField[]::new));
    }
}

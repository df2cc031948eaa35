package io.carbide.presto.function;

import com.google.common.collect.Streams;
import io.carbide.engine.assign.MatchFieldsByName;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.state.error.ErrorCode;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.VarcharType;

/** Presto's types as Spark's. Those that Spark lacks are structs with field names that no table has. */
public final class SqlTypes {
    public static final StructType ZONED =
            new StructType().add("$micros", DataTypes.LongType).add("$zone", DataTypes.StringType);
    public static final StructType DAY_TO_SECOND = new StructType().add("$millis", DataTypes.LongType);
    public static final StructType YEAR_TO_MONTH = new StructType().add("$months", DataTypes.LongType);
    public static final StructType TIME = new StructType().add("$micros_of_day", DataTypes.LongType);
    /** In lower case, so that its text sorts as its bytes do. */
    public static final StructType UUID = new StructType().add("$uuid", DataTypes.StringType);

    public static final StructType JSON = new StructType().add("$json", DataTypes.StringType);

    /** All the types that Spark lacks. */
    public static final List<DataType> OWN = List.of(ZONED, DAY_TO_SECOND, YEAR_TO_MONTH, TIME, UUID, JSON);

    /** No column holds these, but each has a text that can be read back. */
    private static final List<DataType> ONLY_VALUES = List.of(TIME, UUID, JSON);

    private static final List<DataType> INTEGERS =
            List.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);
    private static final List<Integer> INTEGER_DIGITS = List.of(3, 5, 10, 19);
    private static final List<DataType> TIMES = List.of(DataTypes.DateType, DataTypes.TimestampType, ZONED);
    private static final Map<DataType, String> NAMES = Map.of(
            DataTypes.IntegerType,
            "integer",
            DataTypes.FloatType,
            "real",
            DataTypes.StringType,
            "varchar",
            DataTypes.BinaryType,
            "varbinary",
            DataTypes.NullType,
            "unknown",
            DataTypes.CalendarIntervalType,
            "varchar",
            UUID,
            "uuid",
            JSON,
            "json",
            DAY_TO_SECOND,
            "interval day to second",
            YEAR_TO_MONTH,
            "interval year to month");

    private SqlTypes() {}

    /** The type as the client's engine writes it. */
    public static String name(DataType type, Flavor flavor) {
        return name(type, flavor, MicroTimestamp.PLAIN_DIGITS);
    }

    /** @param digits those of a second in its timestamps */
    public static String name(DataType type, Flavor flavor, int digits) {
        String comma = flavor == Flavor.TRINO ? ", " : ",";
        if (type instanceof AnsiIntervalType) {
            return name(type instanceof DayTimeIntervalType ? DAY_TO_SECOND : YEAR_TO_MONTH, flavor, digits);
        }
        if (type instanceof TimestampType || type instanceof TimestampNTZType || type.equals(ZONED)) {
            return (flavor == Flavor.TRINO ? "timestamp(" + digits + ")" : "timestamp")
                    + (type.equals(ZONED) ? " with time zone" : "");
        }
        if (type.equals(TIME)) {
            return flavor == Flavor.TRINO ? "time(" + digits + ")" : "time";
        }
        if (type instanceof ArrayType array) {
            return "array(" + name(array.elementType(), flavor, digits) + ")";
        }
        if (type instanceof MapType map) {
            return "map(" + name(map.keyType(), flavor, digits) + comma + name(map.valueType(), flavor, digits) + ")";
        }
        if (isRow(type)) {
            return Arrays.stream(((StructType) type).fields())
                    .map(field -> fieldName(field.name()) + " " + name(field.dataType(), flavor, digits))
                    .collect(Collectors.joining(comma, "row(", ")"));
        }
        return type instanceof VarcharType || type instanceof CharType
                ? "varchar"
                : NAMES.getOrDefault(type, type.simpleString());
    }

    private static String fieldName(String name) {
        return name.matches("[a-zA-Z_]\\w*") ? name : '"' + name.replace("\"", "\"\"") + '"';
    }

    public static boolean isRow(DataType type) {
        return type instanceof StructType && !OWN.contains(type);
    }

    /** The name of a field of {@code ROW(1, 2)}. */
    public static String unnamedField(int index) {
        return "field" + index;
    }

    /** The types that Spark lacks, as often as they occur in this one. */
    static List<DataType> ownTypesIn(DataType type) {
        return type instanceof StructType && !isRow(type)
                ? List.of(type)
                : parts(type).stream()
                        .flatMap(part -> ownTypesIn(part).stream())
                        .toList();
    }

    /** Whether it is, or holds, a type that Spark lacks. */
    public static boolean holdsOwnType(DataType type) {
        return !(type instanceof AtomicType) && !ownTypesIn(type).isEmpty();
    }

    static boolean holdsZoned(DataType type) {
        return ownTypesIn(type).contains(ZONED);
    }

    static boolean isOnlyValue(DataType type) {
        return ONLY_VALUES.contains(type);
    }

    /** Refuses a type that is, or holds, one that only values have. */
    public static void checkStorable(DataType type) {
        if (isOnlyValue(type)) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "A table cannot hold the type %s. Store it as varchar",
                    name(type, Flavor.PRESTO).toUpperCase(Locale.ROOT));
        }
        parts(type).forEach(SqlTypes::checkStorable);
    }

    static boolean isOrderable(DataType type) {
        return !(type instanceof MapType)
                && !type.equals(JSON)
                && parts(type).stream().allMatch(SqlTypes::isOrderable);
    }

    static boolean isInterval(DataType type) {
        return type.equals(DAY_TO_SECOND) || type.equals(YEAR_TO_MONTH);
    }

    static boolean isTime(DataType type) {
        return TIMES.contains(type);
    }

    static boolean isInteger(DataType type) {
        return INTEGERS.contains(type);
    }

    static boolean isExact(DataType type) {
        return isInteger(type) || type instanceof DecimalType;
    }

    static boolean isFloating(DataType type) {
        return type instanceof DoubleType || type instanceof FloatType;
    }

    /** The types inside an array, a map or a row; none for any other type. */
    public static List<DataType> parts(DataType type) {
        if (type instanceof ArrayType array) {
            return List.of(array.elementType());
        }
        if (type instanceof MapType map) {
            return List.of(map.keyType(), map.valueType());
        }
        return isRow(type)
                ? Arrays.stream(((StructType) type).fields())
                        .map(StructField::dataType)
                        .toList()
                : List.of();
    }

    /** Whether both are arrays, maps, or rows of as many fields. */
    static boolean haveSameShape(DataType left, DataType right) {
        return left.getClass() == right.getClass()
                && !parts(left).isEmpty()
                && parts(left).size() == parts(right).size();
    }

    static DecimalType asDecimal(DataType exact) {
        return exact instanceof DecimalType decimal ? decimal : decimal(INTEGER_DIGITS.get(INTEGERS.indexOf(exact)), 0);
    }

    static DecimalType decimal(int precision, int scale) {
        if (scale > 38) {
            throw ErrorCode.INVALID_STATEMENT.error("A DECIMAL cannot have %d digits after the point", scale);
        }
        return DataTypes.createDecimalType(Math.max(1, Math.min(precision, 38)), scale);
    }

    /** The type to which Presto converts both without being asked, if there is one. */
    static Optional<DataType> common(DataType left, DataType right) {
        if (left.equals(right) || right instanceof NullType) {
            return Optional.of(left);
        }
        if (left instanceof NullType) {
            return Optional.of(right);
        }
        for (List<DataType> ladder : List.of(INTEGERS, TIMES)) {
            if (ladder.contains(left) && ladder.contains(right)) {
                return Optional.of(ladder.get(Math.max(ladder.indexOf(left), ladder.indexOf(right))));
            }
        }
        if (isExact(left) && isExact(right)) {
            DecimalType a = asDecimal(left);
            DecimalType b = asDecimal(right);
            int scale = Math.max(a.scale(), b.scale());
            return Optional.of(decimal(Math.max(a.precision() - a.scale(), b.precision() - b.scale()) + scale, scale));
        }
        if (left instanceof NumericType && right instanceof NumericType) {
            boolean wide = left instanceof DoubleType || right instanceof DoubleType;
            return Optional.of(wide ? DataTypes.DoubleType : DataTypes.FloatType);
        }
        return haveSameShape(left, right) ? commonNested(left, right) : Optional.empty();
    }

    private static Optional<DataType> commonNested(DataType left, DataType right) {
        List<DataType> parts = Streams.zip(parts(left).stream(), parts(right).stream(), SqlTypes::common)
                .flatMap(Optional::stream)
                .toList();
        if (parts.size() < parts(left).size()) {
            return Optional.empty();
        }
        if (left instanceof StructType row) {
            return Optional.of(MatchFieldsByName.combined(row, (StructType) right, parts));
        }
        return Optional.of(
                left instanceof MapType
                        ? DataTypes.createMapType(parts.get(0), parts.get(1))
                        : DataTypes.createArrayType(parts.get(0)));
    }

    static boolean isTimestamp(DataType type) {
        return type instanceof TimestampType || type.equals(ZONED);
    }

    /** Whether the type has digits of a second. */
    static boolean hasPrecision(DataType type) {
        return isTimestamp(type) || type.equals(TIME);
    }

    /** The type with text for each timestamp and time in it. */
    public static DataType withTimestampsAsText(DataType type) {
        DataType replaced = type;
        for (DataType precise : List.of(ZONED, TIME, DataTypes.TimestampType)) {
            replaced = MicroTimestamp.replace(replaced, precise, DataTypes.StringType);
        }
        return replaced;
    }
}

package io.carbide.presto;

import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.presto.function.Flavor;
import io.carbide.presto.function.SqlTypes;
import java.sql.DatabaseMetaData;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.VarcharType;
import org.jspecify.annotations.Nullable;

/** What JDBC's metadata says about each type. */
final class JdbcTypes {
    record Facts(int code, @Nullable Integer size, @Nullable Integer digits, @Nullable Integer radix) {}

    private static final Map<DataType, Facts> SIMPLE = Map.ofEntries(
            Map.entry(DataTypes.BooleanType, new Facts(Types.BOOLEAN, null, null, null)),
            Map.entry(DataTypes.ByteType, new Facts(Types.TINYINT, 3, null, 10)),
            Map.entry(DataTypes.ShortType, new Facts(Types.SMALLINT, 5, null, 10)),
            Map.entry(DataTypes.IntegerType, new Facts(Types.INTEGER, 10, null, 10)),
            Map.entry(DataTypes.LongType, new Facts(Types.BIGINT, 19, null, 10)),
            Map.entry(DataTypes.FloatType, new Facts(Types.REAL, 24, null, 2)),
            Map.entry(DataTypes.DoubleType, new Facts(Types.DOUBLE, 53, null, 2)),
            Map.entry(DataTypes.StringType, new Facts(Types.VARCHAR, Integer.MAX_VALUE, null, null)),
            Map.entry(DataTypes.BinaryType, new Facts(Types.VARBINARY, Integer.MAX_VALUE, null, null)),
            Map.entry(DataTypes.DateType, new Facts(Types.DATE, 14, null, null)),
            Map.entry(DataTypes.TimestampType, new Facts(Types.TIMESTAMP, 25, 3, null)),
            Map.entry(SqlTypes.TIME, new Facts(Types.TIME, 12, 3, null)),
            Map.entry(SqlTypes.UUID, new Facts(Types.JAVA_OBJECT, null, null, null)),
            Map.entry(SqlTypes.JSON, new Facts(Types.JAVA_OBJECT, null, null, null)),
            Map.entry(SqlTypes.ZONED, new Facts(Types.TIMESTAMP_WITH_TIMEZONE, 31, 3, null)));

    private JdbcTypes() {}

    static Facts of(DataType type) {
        if (type instanceof DecimalType decimal) {
            return new Facts(Types.DECIMAL, decimal.precision(), decimal.scale(), 10);
        }
        if (type instanceof MicroTimestamp) {
            return new Facts(Types.TIMESTAMP, 28, MicroTimestamp.DIGITS, null);
        }
        if (type instanceof TimestampNTZType) {
            return of(DataTypes.TimestampType);
        }
        if (type instanceof VarcharType || type instanceof CharType) {
            return of(DataTypes.StringType);
        }
        return SIMPLE.getOrDefault(
                type, new Facts(type instanceof ArrayType ? Types.ARRAY : Types.JAVA_OBJECT, null, null, null));
    }

    /** The rows of {@code system.jdbc.types}. */
    static Stream<List<Object>> typeInfo() {
        Stream<DataType> parameterized = Stream.of(
                DataTypes.createDecimalType(38, 38),
                DataTypes.createArrayType(DataTypes.NullType),
                DataTypes.createMapType(DataTypes.NullType, DataTypes.NullType),
                new StructType());
        return Stream.concat(SIMPLE.keySet().stream(), parameterized).map(type -> {
            Facts facts = of(type);
            return Catalog.row(
                    StringUtils.substringBefore(SqlTypes.name(type, Flavor.PRESTO), '('),
                    facts.code,
                    facts.size,
                    null,
                    null,
                    null,
                    DatabaseMetaData.typeNullable,
                    type instanceof StringType,
                    DatabaseMetaData.typeSearchable,
                    null,
                    false,
                    null,
                    null,
                    0,
                    facts.digits == null ? 0 : facts.digits,
                    null,
                    null,
                    facts.radix);
        });
    }
}

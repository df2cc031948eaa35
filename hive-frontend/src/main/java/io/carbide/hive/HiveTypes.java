package io.carbide.hive;

import com.google.common.collect.ImmutableMap;
import io.carbide.router.result.ResultColumn;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.apache.hive.service.rpc.thrift.TCLIServiceConstants;
import org.apache.hive.service.rpc.thrift.TColumnDesc;
import org.apache.hive.service.rpc.thrift.TPrimitiveTypeEntry;
import org.apache.hive.service.rpc.thrift.TTableSchema;
import org.apache.hive.service.rpc.thrift.TTypeDesc;
import org.apache.hive.service.rpc.thrift.TTypeEntry;
import org.apache.hive.service.rpc.thrift.TTypeId;
import org.apache.hive.service.rpc.thrift.TTypeQualifierValue;
import org.apache.hive.service.rpc.thrift.TTypeQualifiers;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;

/** Spark's types as the protocol and JDBC name them. */
final class HiveTypes {
    /** @param size the precision, where the type has one */
    record Facts(TTypeId id, int jdbcCode, @Nullable Integer size, @Nullable Integer digits) {
        String name() {
            return id == TTypeId.NULL_TYPE ? "VOID" : StringUtils.removeEnd(id.name(), "_TYPE");
        }
    }

    /** By Spark's type names. */
    static final Map<String, Facts> ALL = ImmutableMap.<String, Facts>builder()
            .put("void", new Facts(TTypeId.NULL_TYPE, Types.NULL, null, null))
            .put("boolean", new Facts(TTypeId.BOOLEAN_TYPE, Types.BOOLEAN, null, null))
            .put("byte", new Facts(TTypeId.TINYINT_TYPE, Types.TINYINT, 3, 0))
            .put("short", new Facts(TTypeId.SMALLINT_TYPE, Types.SMALLINT, 5, 0))
            .put("integer", new Facts(TTypeId.INT_TYPE, Types.INTEGER, 10, 0))
            .put("long", new Facts(TTypeId.BIGINT_TYPE, Types.BIGINT, 19, 0))
            .put("float", new Facts(TTypeId.FLOAT_TYPE, Types.FLOAT, 7, 7))
            .put("double", new Facts(TTypeId.DOUBLE_TYPE, Types.DOUBLE, 15, 15))
            .put("decimal", new Facts(TTypeId.DECIMAL_TYPE, Types.DECIMAL, 38, 0))
            .put("string", new Facts(TTypeId.STRING_TYPE, Types.VARCHAR, Integer.MAX_VALUE, null))
            .put("binary", new Facts(TTypeId.BINARY_TYPE, Types.BINARY, Integer.MAX_VALUE, null))
            .put("date", new Facts(TTypeId.DATE_TYPE, Types.DATE, 10, null))
            .put("timestamp", new Facts(TTypeId.TIMESTAMP_TYPE, Types.TIMESTAMP, 29, 9))
            .put("array", new Facts(TTypeId.ARRAY_TYPE, Types.ARRAY, null, null))
            .put("map", new Facts(TTypeId.MAP_TYPE, Types.JAVA_OBJECT, null, null))
            .put("struct", new Facts(TTypeId.STRUCT_TYPE, Types.STRUCT, null, null))
            .build();

    private HiveTypes() {}

    /** CHAR, VARCHAR and the interval that may mix months and days are text. */
    static Facts of(DataType type) {
        if (type instanceof TimestampNTZType) {
            return of(DataTypes.TimestampType);
        }
        if (type instanceof DayTimeIntervalType) {
            return new Facts(TTypeId.INTERVAL_DAY_TIME_TYPE, Types.OTHER, null, null);
        }
        if (type instanceof YearMonthIntervalType) {
            return new Facts(TTypeId.INTERVAL_YEAR_MONTH_TYPE, Types.OTHER, null, null);
        }
        return type instanceof DecimalType decimal
                ? new Facts(TTypeId.DECIMAL_TYPE, Types.DECIMAL, decimal.precision(), decimal.scale())
                : ALL.getOrDefault(type.typeName(), Objects.requireNonNull(ALL.get("string")));
    }

    static TTableSchema schemaOf(List<ResultColumn> columns) {
        List<TColumnDesc> described = new ArrayList<>();
        for (ResultColumn column : columns) {
            TPrimitiveTypeEntry type = new TPrimitiveTypeEntry(of(column.type()).id());
            if (column.type() instanceof DecimalType decimal) {
                type.setTypeQualifiers(new TTypeQualifiers(Map.of(
                        TCLIServiceConstants.PRECISION,
                        TTypeQualifierValue.i32Value(decimal.precision()),
                        TCLIServiceConstants.SCALE,
                        TTypeQualifierValue.i32Value(decimal.scale()))));
            }
            described.add(new TColumnDesc(
                    column.name(), new TTypeDesc(List.of(TTypeEntry.primitiveEntry(type))), described.size() + 1));
        }
        return new TTableSchema(described);
    }
}

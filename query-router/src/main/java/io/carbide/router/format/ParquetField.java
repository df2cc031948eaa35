package io.carbide.router.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.schema.LogicalTypeAnnotation.dateType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.decimalType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.intType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.listType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.mapType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.stringType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timestampType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.unknownType;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import com.google.common.collect.Collections2;
import com.google.common.collect.Lists;
import io.carbide.router.result.ResultColumn;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** A column or a part of one in Parquet: its type, and how a value that is not NULL is written. */
record ParquetField(Type type, Encoder encoder) {
    @FunctionalInterface
    interface Encoder {
        void write(Object value, RecordConsumer out) throws IOException;
    }

    private static final int WIDE_DECIMAL_BYTES = 16;

    static List<ParquetField> of(List<ResultColumn> columns) {
        return Fields.of(columns).stream()
                .map(column -> new Definition(column.name(), Repetition.OPTIONAL, column.name()).of(column.type()))
                .toList();
    }

    static void writeAll(List<ParquetField> fields, List<?> values, RecordConsumer out) throws IOException {
        for (int i = 0; i < fields.size(); i++) {
            Object value = values.get(i);
            if (value != null) {
                ParquetField field = fields.get(i);
                out.startField(field.type.getName(), i);
                field.encoder.write(value, out);
                out.endField(field.type.getName(), i);
            }
        }
    }

    static List<Type> typesOf(List<ParquetField> fields) {
        return fields.stream().map(ParquetField::type).toList();
    }

    /** @param column the result's, which this is or is a part of */
    private record Definition(String name, Repetition repetition, String column) {
        ParquetField of(DataType type) {
            if (type instanceof ArrayType array) {
                return repeating(
                        listType(),
                        "list",
                        List.of(part("element", array.elementType())),
                        value -> Lists.transform((List<?>) value, Collections::singletonList));
            }
            if (type instanceof MapType map) {
                return repeating(
                        mapType(),
                        "key_value",
                        List.of(
                                new Definition("key", Repetition.REQUIRED, column).of(Fields.keysOf(map)),
                                part("value", map.valueType())),
                        value -> Collections2.transform(
                                ((Map<?, ?>) value).entrySet(),
                                entry -> Arrays.asList(entry.getKey(), entry.getValue())));
            }
            if (type instanceof StructType struct) {
                return group(Fields.of(struct).stream()
                        .map(field -> part(field.name(), field.type()))
                        .toList());
            }
            return type instanceof NumericType ? number(type) : other(type);
        }

        private ParquetField part(String partName, DataType type) {
            return new Definition(partName, Repetition.OPTIONAL, column).of(type);
        }

        private ParquetField group(List<ParquetField> fields) {
            if (fields.isEmpty()) {
                throw ErrorCode.NOT_SUPPORTED.error(
                        "Parquet cannot hold %s, which has a struct with no fields", column);
            }
            return new ParquetField(new GroupType(repetition, name, typesOf(fields)), (value, out) -> {
                out.startGroup();
                writeAll(fields, (List<?>) value, out);
                out.endGroup();
            });
        }

        private ParquetField repeating(
                LogicalTypeAnnotation kind,
                String entryName,
                List<ParquetField> parts,
                Function<Object, Collection<?>> entriesOf) {
            ParquetField entry = new Definition(entryName, Repetition.REPEATED, column).group(parts);
            return new ParquetField(
                    Types.buildGroup(repetition).as(kind).addField(entry.type).named(name), (value, out) -> {
                        Collection<?> entries = entriesOf.apply(value);
                        out.startGroup();
                        if (!entries.isEmpty()) {
                            out.startField(entryName, 0);
                            for (Object each : entries) {
                                entry.encoder.write(each, out);
                            }
                            out.endField(entryName, 0);
                        }
                        out.endGroup();
                    });
        }

        private ParquetField number(DataType type) {
            if (type instanceof DecimalType decimal) {
                return decimal(decimal);
            }
            if (type instanceof DoubleType) {
                return leaf(DOUBLE, null, (value, out) -> out.addDouble((Double) value));
            }
            if (type instanceof FloatType) {
                return leaf(FLOAT, null, (value, out) -> out.addFloat((Float) value));
            }
            if (type instanceof LongType) {
                return leaf(INT64, null, (value, out) -> out.addLong((Long) value));
            }
            return leaf(
                    INT32,
                    intType(type.defaultSize() * Byte.SIZE, true),
                    (value, out) -> out.addInteger(((Number) value).intValue()));
        }

        private ParquetField decimal(DecimalType type) {
            LogicalTypeAnnotation digits = decimalType(type.scale(), type.precision());
            if (type.precision() <= Decimal.MAX_INT_DIGITS()) {
                return leaf(
                        INT32,
                        digits,
                        (value, out) -> out.addInteger(unscaled(value).intValueExact()));
            }
            if (type.precision() <= Decimal.MAX_LONG_DIGITS()) {
                return leaf(
                        INT64,
                        digits,
                        (value, out) -> out.addLong(unscaled(value).longValueExact()));
            }
            return new ParquetField(
                    Types.primitive(FIXED_LEN_BYTE_ARRAY, repetition)
                            .length(WIDE_DECIMAL_BYTES)
                            .as(digits)
                            .named(name),
                    (value, out) -> {
                        BigInteger whole = unscaled(value);
                        out.addBinary(Binary.fromConstantByteArray(ByteBuffer.allocate(WIDE_DECIMAL_BYTES)
                                .putLong(whole.shiftRight(Long.SIZE).longValue())
                                .putLong(whole.longValue())
                                .array()));
                    });
        }

        private static BigInteger unscaled(Object decimal) {
            return ((BigDecimal) decimal).unscaledValue();
        }

        private ParquetField other(DataType type) {
            if (type instanceof BooleanType) {
                return leaf(BOOLEAN, null, (value, out) -> out.addBoolean((Boolean) value));
            }
            if (type instanceof DateType) {
                return leaf(INT32, dateType(), (value, out) -> out.addInteger((int) ((LocalDate) value).toEpochDay()));
            }
            if (type instanceof TimestampType) {
                return leaf(
                        INT64,
                        timestampType(true, TimeUnit.MICROS),
                        (value, out) -> out.addLong(DateTimeUtils.instantToMicros((Instant) value)));
            }
            if (type instanceof TimestampNTZType) {
                return leaf(
                        INT64,
                        timestampType(false, TimeUnit.MICROS),
                        (value, out) -> out.addLong(DateTimeUtils.localDateTimeToMicros((LocalDateTime) value)));
            }
            if (type instanceof BinaryType) {
                return leaf(BINARY, null, (value, out) -> out.addBinary(Binary.fromConstantByteArray((byte[]) value)));
            }
            if (type instanceof NullType) {
                return leaf(INT32, unknownType(), (value, out) -> {});
            }
            // Intervals too: Parquet's own has neither a sign nor microseconds.
            return leaf(
                    BINARY,
                    stringType(),
                    (value, out) -> out.addBinary(Binary.fromConstantByteArray(
                            JsonValues.text(value, type).getBytes(UTF_8))));
        }

        private ParquetField leaf(PrimitiveTypeName stored, @Nullable LogicalTypeAnnotation meaning, Encoder encoder) {
            return new ParquetField(
                    Types.primitive(stored, repetition).as(meaning).named(name), encoder);
        }
    }
}

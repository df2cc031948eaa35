package io.carbide.ingest.columnar;

import com.google.common.base.Strings;
import com.google.common.base.Utf8;
import java.nio.ByteBuffer;
import java.sql.Timestamp;
import java.time.Duration;
import java.util.Date;
import java.util.function.Function;
import org.antlr.v4.runtime.misc.Interval;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.parquet.io.api.Binary;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;

/** Finds what the values of an Arrow field without children stand for. */
final class ArrowScalars {
    private static final long MILLIS_PER_DAY = Duration.ofDays(1).toMillis();

    /** @param storage a plain type with the field's layout, so that few kinds of vector need to be read */
    record Stored(ArrowType storage, Scalar scalar) {}

    private ArrowScalars() {}

    static Stored of(Field field) {
        ArrowSchemas.requireKnownMeaning(field);
        ArrowType type = field.getType();
        String extension = ArrowSchemas.extensionOf(field);
        return switch (type.getTypeID()) {
            case Null -> new Stored(type, Scalar.NULL);
            case Bool -> new Stored(type, Scalar.BOOLEAN);
            case Utf8, LargeUtf8, Utf8View -> new Stored(type, Scalar.TEXT);
            case Binary, LargeBinary, BinaryView -> new Stored(type, Scalar.BYTES);
            case FixedSizeBinary -> new Stored(type, extension.equals("arrow.uuid") ? Scalar.UUID_TEXT : Scalar.BYTES);
            case Int ->
                extension.equals("arrow.bool8")
                        ? new Stored(type, Scalar.BOOLEAN.after(value -> (Long) value != 0))
                        : integer((ArrowType.Int) type);
            case FloatingPoint ->
                switch (((ArrowType.FloatingPoint) type).getPrecision()) {
                    case HALF -> bytes(Short.BYTES, Scalar.HALF_FLOAT);
                    case SINGLE -> new Stored(type, Scalar.FLOAT);
                    case DOUBLE -> new Stored(type, Scalar.DOUBLE);
                };
            case Decimal -> decimal((ArrowType.Decimal) type);
            case Date ->
                ((ArrowType.Date) type).getUnit() == DateUnit.DAY
                        ? count(Integer.SIZE, Scalar.DATE)
                        : count(Long.SIZE, Scalar.DATE.after(millis -> Math.floorDiv((Long) millis, MILLIS_PER_DAY)));
            case Time -> time((ArrowType.Time) type);
            case Timestamp -> timestamp((ArrowType.Timestamp) type);
            case Duration ->
                count(Long.SIZE, Scalar.duration(ArrowSchemas.unitOf(((ArrowType.Duration) type).getUnit())));
            case Interval -> interval((ArrowType.Interval) type);
            case Union -> throw new Unreadable("it has a UNION, which no table holds");
            default -> throw new Unreadable("it has the type " + type + ", which no table holds");
        };
    }

    static Stored integer(ArrowType.Int type) {
        int bits = type.getBitWidth();
        return count(bits, type.getIsSigned() ? Scalar.signed(bits) : Scalar.unsigned(bits));
    }

    private static Stored decimal(ArrowType.Decimal type) {
        return bytes(
                type.getBitWidth() / Byte.SIZE,
                Scalar.decimal(type.getPrecision(), type.getScale()).after(bytes -> {
                    ArrayUtils.reverse((byte[]) bytes);
                    return bytes;
                }));
    }

    private static Stored time(ArrowType.Time type) {
        return count(type.getBitWidth(), Scalar.time(ArrowSchemas.unitOf(type.getUnit()), Scalar.Clock.WALL));
    }

    /** With a zone the count is from 1970 in UTC, and the zone only says how to show it. */
    private static Stored timestamp(ArrowType.Timestamp type) {
        Scalar.Clock clock = Strings.isNullOrEmpty(type.getTimezone()) ? Scalar.Clock.WALL : Scalar.Clock.UTC;
        return count(Long.SIZE, Scalar.timestamp(ArrowSchemas.unitOf(type.getUnit()), clock));
    }

    private static Stored interval(ArrowType.Interval type) {
        return switch (type.getUnit()) {
            case YEAR_MONTH -> count(Integer.SIZE, Scalar.MONTHS);
            case DAY_TIME ->
                counts(8, counts -> Scalar.interval(0, counts.getInt(), Duration.ofMillis(counts.getInt())));
            case MONTH_DAY_NANO ->
                counts(
                        16,
                        counts ->
                                Scalar.interval(counts.getInt(), counts.getInt(), Duration.ofNanos(counts.getLong())));
        };
    }

    private static Stored counts(int width, Function<ByteBuffer, String> text) {
        return bytes(width, new Scalar(DataTypes.StringType, bytes -> text.apply(Scalar.littleEndian(bytes))));
    }

    private static Stored count(int bits, Scalar scalar) {
        return new Stored(new ArrowType.Int(bits, true), scalar);
    }

    private static Stored bytes(int width, Scalar scalar) {
        return new Stored(new ArrowType.FixedSizeBinary(width), scalar);
    }
}

package io.carbide.ingest.columnar;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.apache.spark.sql.types.DataTypes;

/** Finds what the values of a Parquet leaf stand for. */
record ParquetScalars(ParquetOrigin origin) {
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;

    private static final Scalar INTERVAL = new Scalar(DataTypes.StringType, bytes -> {
        ByteBuffer counts = Scalar.littleEndian(bytes);
        return Scalar.interval(
                counts.getInt(), counts.getInt(), Duration.ofMillis(Integer.toUnsignedLong(counts.getInt())));
    });

    Scalar of(ParquetNode leaf) {
        SchemaElement element = leaf.element();
        boolean isInteger = element.getType() == Type.INT32 || element.getType() == Type.INT64;
        Optional<Scalar> noted = origin.notedMeaning(leaf).filter(meaning -> isInteger);
        if (element.isSetLogicalType() && element.getLogicalType().getSetField() != null) {
            LogicalType logical = element.getLogicalType();
            return logical.isSetINTEGER() && noted.isPresent() ? noted.get() : ofLogical(logical);
        }
        if (element.isSetConverted_type()) {
            return noted.filter(meaning -> element.getConverted_type().name().startsWith("INT_"))
                    .orElseGet(() -> ofConverted(element));
        }
        if (element.isSetLogicalType()) {
            throw new Unreadable("it has a type that is newer than this reader");
        }
        return noted.orElseGet(() -> ofPhysical(leaf));
    }

    private Scalar ofLogical(LogicalType type) {
        return switch (type.getSetField()) {
            case STRING, ENUM, JSON -> Scalar.TEXT;
            case BSON, GEOMETRY, GEOGRAPHY -> Scalar.BYTES;
            case UUID -> Scalar.UUID_TEXT;
            case FLOAT16 -> Scalar.HALF_FLOAT;
            case UNKNOWN -> Scalar.NULL;
            case INTEGER ->
                type.getINTEGER().isIsSigned()
                        ? Scalar.signed(type.getINTEGER().getBitWidth())
                        : Scalar.unsigned(type.getINTEGER().getBitWidth());
            case DECIMAL ->
                Scalar.decimal(
                        type.getDECIMAL().getPrecision(), type.getDECIMAL().getScale());
            case DATE -> Scalar.DATE.after(origin.dayCalendar());
            case TIME ->
                time(
                        unitOf(type.getTIME().getUnit()),
                        clockOf(type.getTIME().isIsAdjustedToUTC() && !origin.marksAllTimesAsUtc()));
            case TIMESTAMP ->
                timestamp(
                        unitOf(type.getTIMESTAMP().getUnit()),
                        clockOf(type.getTIMESTAMP().isIsAdjustedToUTC()));
            case MAP, LIST, VARIANT -> throw misplaced(type.getSetField().name());
        };
    }

    /** The marks that came before logical types. */
    private Scalar ofConverted(SchemaElement element) {
        ConvertedType type = element.getConverted_type();
        return switch (type) {
            case UTF8, ENUM, JSON -> Scalar.TEXT;
            case BSON -> Scalar.BYTES;
            case INT_8, INT_16, INT_32, INT_64 -> Scalar.signed(bitsOf(type));
            case UINT_8, UINT_16, UINT_32, UINT_64 -> Scalar.unsigned(bitsOf(type));
            case DECIMAL -> Scalar.decimal(element.getPrecision(), element.getScale());
            case DATE -> Scalar.DATE.after(origin.dayCalendar());
            case TIME_MILLIS -> time(ChronoUnit.MILLIS, Scalar.Clock.WALL);
            case TIME_MICROS -> time(ChronoUnit.MICROS, Scalar.Clock.WALL);
            case TIMESTAMP_MILLIS -> timestamp(ChronoUnit.MILLIS, Scalar.Clock.UTC);
            case TIMESTAMP_MICROS -> timestamp(ChronoUnit.MICROS, Scalar.Clock.UTC);
            case INTERVAL -> INTERVAL;
            case MAP, MAP_KEY_VALUE, LIST -> throw misplaced(type.name());
        };
    }

    private Scalar ofPhysical(ParquetNode leaf) {
        return switch (leaf.element().getType()) {
            case BOOLEAN -> Scalar.BOOLEAN;
            case INT32 -> Scalar.signed(Integer.SIZE);
            case INT64 -> Scalar.signed(Long.SIZE);
            case FLOAT -> Scalar.FLOAT;
            case DOUBLE -> Scalar.DOUBLE;
            case BYTE_ARRAY -> origin.leavesTextUnmarked() ? Scalar.TEXT : Scalar.BYTES;
            case FIXED_LEN_BYTE_ARRAY -> Scalar.BYTES;
            case INT96 ->
                Scalar.timestamp(origin.clockOfInt96(leaf))
                        .after(origin.int96Calendar())
                        .after(ParquetScalars::instantOfInt96);
        };
    }

    private Scalar time(ChronoUnit unit, Scalar.Clock clock) {
        return origin.storesDurationsAsTimes() ? Scalar.duration(unit) : Scalar.time(unit, clock);
    }

    private Scalar timestamp(ChronoUnit unit, Scalar.Clock clock) {
        Scalar timestamp = Scalar.timestamp(clock);
        return (clock == Scalar.Clock.UTC ? timestamp.after(origin.timestampCalendar()) : timestamp)
                .after(count -> Instant.EPOCH.plus((Long) count, unit));
    }

    private static Instant instantOfInt96(Object bytes) {
        ByteBuffer parts = Scalar.littleEndian(bytes);
        long nanos = parts.getLong();
        return Instant.EPOCH
                .plus(parts.getInt() - JULIAN_DAY_OF_1970, ChronoUnit.DAYS)
                .plusNanos(nanos);
    }

    private static int bitsOf(ConvertedType type) {
        return Integer.parseInt(type.name().substring(type.name().indexOf('_') + 1));
    }

    private static Scalar.Clock clockOf(boolean isAdjustedToUtc) {
        return isAdjustedToUtc ? Scalar.Clock.UTC : Scalar.Clock.WALL;
    }

    private static ChronoUnit unitOf(TimeUnit unit) {
        if (unit.getSetField() == null) {
            throw new Unreadable("it counts time in an unknown unit");
        }
        return ChronoUnit.valueOf(unit.getSetField().name());
    }

    private static Unreadable misplaced(String mark) {
        return Unreadable.damaged("a single value is marked as " + mark);
    }
}

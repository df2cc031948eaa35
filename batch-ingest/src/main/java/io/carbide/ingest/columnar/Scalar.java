package io.carbide.ingest.columnar;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.arrow.memory.util.Float16;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * What a stored number or run of bytes stands for. The formats differ in how they say it, and share these meanings.
 *
 * @param meaning takes a stored value, in which every integer is a Long, and gives one of a {@link ColumnarReader}
 */
record Scalar(DataType type, UnaryOperator<Object> meaning) {
    static final Scalar NULL = plain(DataTypes.NullType);
    static final Scalar BOOLEAN = plain(DataTypes.BooleanType);
    static final Scalar FLOAT = plain(DataTypes.FloatType);
    static final Scalar DOUBLE = plain(DataTypes.DoubleType);
    static final Scalar TEXT = plain(DataTypes.StringType);
    static final Scalar BYTES = plain(DataTypes.BinaryType);
    static final Scalar HALF_FLOAT = new Scalar(DataTypes.DoubleType, bytes ->
            (double) Float16.toFloat(littleEndian(bytes).getShort()));
    static final Scalar DATE = new Scalar(
            DataTypes.DateType, days -> LocalDate.ofEpochDay((Long) days).toString());
    static final Scalar MONTHS = new Scalar(
            DataTypes.StringType,
            count -> new Span(interval(Math.toIntExact((Long) count), 0, Duration.ZERO), (Long) count));
    static final Scalar UUID_TEXT = new Scalar(DataTypes.StringType, bytes -> {
        ByteBuffer halves = ByteBuffer.wrap((byte[]) bytes);
        return new UUID(halves.getLong(), halves.getLong()).toString();
    });

    /** Far beyond any writer's; bounds the work that one value can cause. */
    private static final int MOST_DIGITS = 1000;

    /** Whether a time is the same moment everywhere, or what a clock shows in some zone. */
    enum Clock {
        UTC,
        WALL
    }

    static Scalar plain(DataType type) {
        return new Scalar(type, UnaryOperator.identity());
    }

    /** For values that must first be brought into the form which this one takes. */
    Scalar after(UnaryOperator<Object> step) {
        return new Scalar(type, stored -> meaning.apply(step.apply(stored)));
    }

    @Nullable
    Object valueOf(@Nullable Object stored) {
        return stored == null ? null : meaning.apply(stored);
    }

    static Scalar signed(int bits) {
        return plain(
                switch (bits) {
                    case Byte.SIZE -> DataTypes.ByteType;
                    case Short.SIZE -> DataTypes.ShortType;
                    case Integer.SIZE -> DataTypes.IntegerType;
                    case Long.SIZE -> DataTypes.LongType;
                    default -> throw new Unreadable("it has integers of " + bits + " bits");
                });
    }

    static Scalar unsigned(int bits) {
        if (bits == Long.SIZE) {
            return new Scalar(
                    DataTypes.createDecimalType(20, 0),
                    value -> (Long) value < 0 ? new BigDecimal(Long.toUnsignedString((Long) value)) : value);
        }
        return signed(bits * 2).after(value -> (Long) value & ((1L << bits) - 1));
    }

    /** Takes a BigDecimal, or the unscaled number as a Long or in big-endian bytes. Beyond 38 digits only text holds it. */
    static Scalar decimal(int precision, int scale) {
        if (precision < 1 || precision > MOST_DIGITS || Math.abs((long) scale) > MOST_DIGITS) {
            throw new Unreadable("it has the impossible type DECIMAL(%d,%d)".formatted(precision, scale));
        }
        int places = Math.max(scale, 0);
        int digits = Math.max(precision - scale, 0) + places;
        DataType type = digits > DecimalType.MAX_PRECISION()
                ? DataTypes.StringType
                : DataTypes.createDecimalType(digits, places);
        return new Scalar(type, stored -> {
            if (stored instanceof byte[] bytes) {
                if (bytes.length == 0 || bytes.length > MOST_DIGITS) {
                    throw Unreadable.damaged("a decimal has " + bytes.length + " bytes");
                }
                return new BigDecimal(new BigInteger(bytes), scale);
            }
            return stored instanceof Long unscaled ? BigDecimal.valueOf(unscaled, scale) : stored;
        });
    }

    /** Takes an Instant, which for a wall clock is read as if in UTC. */
    static Scalar timestamp(Clock clock) {
        return new Scalar(DataTypes.TimestampType, stored -> {
            Instant instant = (Instant) stored;
            LocalDateTime time =
                    LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), ZoneOffset.UTC);
            return time.toLocalDate() + "T" + spell(time.toLocalTime(), clock);
        });
    }

    static Scalar timestamp(ChronoUnit unit, Clock clock) {
        return timestamp(clock).after(count -> Instant.EPOCH.plus((Long) count, unit));
    }

    /** No table has a type for a time of day, so it is text. */
    static Scalar time(ChronoUnit unit, Clock clock) {
        long day = ChronoUnit.DAYS.getDuration().dividedBy(unit.getDuration());
        return new Scalar(DataTypes.StringType, stored -> {
            long count = (Long) stored;
            if (count < 0 || count > day) {
                throw new Unreadable(Duration.of(count, unit) + " is not a time of day");
            }
            String text = spell(LocalTime.MIDNIGHT.plus(count, unit), clock);
            return count == day ? "24" + text.substring(2) : text;
        });
    }

    private static String spell(LocalTime time, Clock clock) {
        return time + (time.getSecond() == 0 && time.getNano() == 0 ? ":00" : "") + (clock == Clock.UTC ? "Z" : "");
    }

    static Scalar duration(ChronoUnit unit) {
        return new Scalar(
                DataTypes.StringType,
                count -> new Span(Duration.of((Long) count, unit).toString(), (Long) count));
    }

    /** As ISO 8601 spells it. Months, days and hours stay apart, since neither has a fixed length in the others. */
    static String interval(int months, int days, Duration time) {
        Period period = Period.of(0, months, days).normalized();
        if (time.isZero()) {
            return period.toString();
        }
        return period.isZero() ? time.toString() : period + time.toString().substring(1);
    }

    static ByteBuffer littleEndian(Object bytes) {
        return ByteBuffer.wrap((byte[]) bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** For the types that Spark stores as bare integers, and names in a note. */
    static Optional<Scalar> ofSparkType(String name) {
        if (name.startsWith("interval year") || name.startsWith("interval month")) {
            return Optional.of(MONTHS);
        }
        if (name.startsWith("interval ")) {
            return Optional.of(duration(ChronoUnit.MICROS));
        }
        return name.equals("timestamp_ntz") ? Optional.of(timestamp(ChronoUnit.MICROS, Clock.WALL)) : Optional.empty();
    }
}

package io.carbide.ingest.carbon;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.carbide.ingest.value.Field;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Writes out the values of CarbonData's reader, so that they pass the same checks as any file's. As text, a number needs no
 * conversion where its column has been widened since. Not for sharing between threads.
 */
final class StockValues {
    private static final JsonFactory JSON = new JsonFactory();

    /** From these on, Spark 2 and Spark 3 count alike in every zone. */
    private static final LocalDate FIRST_AGREED_DAY = LocalDate.of(1582, 10, 15);

    private static final Instant FIRST_AGREED_TIME = Instant.parse("1900-01-01T00:00:00Z");

    private final boolean isOfSpark2;
    private @Nullable String flaw;

    /** @param isOfSpark2 whether the file is older than CarbonData 2.2, and so in the Julian calendar and its writer's zone */
    StockValues(boolean isOfSpark2) {
        this.isOfSpark2 = isOfSpark2;
    }

    /**
     * Fills the field, and returns null or else why the value cannot be read exactly.
     *
     * @param stored the column as the file has it
     * @param current the column as the table has it now
     */
    @Nullable
    String write(@Nullable Object value, StockColumn stored, StockColumn current, Field field) throws IOException {
        flaw = null;
        if (value == null) {
            field.set("", Field.Kind.NULL);
        } else if (stored.children().isEmpty()) {
            field.set(text(value, stored), stored.type() instanceof StringType ? Field.Kind.STRING : Field.Kind.TYPED);
        } else {
            StringWriter text = new StringWriter();
            try (JsonGenerator json = JSON.createGenerator(text)) {
                writeJson(value, stored, current, json);
            }
            field.set(text.toString(), Field.Kind.TYPED);
        }
        return flaw;
    }

    private String text(Object value, StockColumn stored) {
        if (stored.type() instanceof DateType) {
            LocalDate day = LocalDate.ofEpochDay((Integer) value);
            return checkedForCalendar(day.toString(), day.isBefore(FIRST_AGREED_DAY));
        }
        if (stored.type() instanceof TimestampType) {
            Instant time = Instant.EPOCH.plus((Long) value, ChronoUnit.MICROS);
            return checkedForCalendar(time.toString(), time.isBefore(FIRST_AGREED_TIME));
        }
        if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        if (value instanceof Float number) {
            return Double.toString(number.doubleValue());
        }
        return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
    }

    private String checkedForCalendar(String text, boolean isEarly) {
        if (isOfSpark2 && isEarly) {
            flaw = text
                    + " was written before CarbonData 2.2, and what it means depends on the writer's calendar and zone";
        }
        return text;
    }

    private void writeJson(@Nullable Object value, StockColumn stored, StockColumn current, JsonGenerator json)
            throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (stored.type() instanceof ArrayType) {
            json.writeStartArray();
            for (Object element : (Object[]) value) {
                writeJson(element, stored.children().get(0), current.children().get(0), json);
            }
            json.writeEndArray();
        } else if (stored.type() instanceof MapType) {
            writeMap((Object[]) value, stored, current, json);
        } else if (stored.type() instanceof StructType) {
            writeStruct((Object[]) value, stored, current, json);
        } else if (stored.type() instanceof NumericType || stored.type() instanceof BooleanType) {
            json.writeRawValue(text(value, stored));
        } else {
            json.writeString(text(value, stored));
        }
    }

    private void writeMap(Object[] keysAndValues, StockColumn stored, StockColumn current, JsonGenerator json)
            throws IOException {
        @Nullable Object[] keys = (Object[]) keysAndValues[0];
        @Nullable Object[] values = (Object[]) keysAndValues[1];
        json.writeStartObject();
        for (int i = 0; i < keys.length; i++) {
            Object key = keys[i];
            if (key == null) {
                flaw = "a map has NULL for a key";
            } else {
                json.writeFieldName(text(key, stored.children().get(0)));
                writeJson(
                        values[i], stored.children().get(1), current.children().get(1), json);
            }
        }
        json.writeEndObject();
    }

    private void writeStruct(@Nullable Object[] members, StockColumn stored, StockColumn current, JsonGenerator json)
            throws IOException {
        json.writeStartObject();
        for (StockColumn member : current.children()) {
            int position = member.positionIn(stored.children());
            if (position >= 0) {
                json.writeFieldName(member.name());
                writeJson(members[position], stored.children().get(position), member, json);
            }
        }
        json.writeEndObject();
    }
}

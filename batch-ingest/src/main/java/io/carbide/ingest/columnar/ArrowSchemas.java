package io.carbide.ingest.columnar;

import com.google.common.base.Strings;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Union;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Reads Arrow's schemas, which Parquet files carry too. The library's own reading fails as a whole on one small decimal. */
final class ArrowSchemas {
    private static final int MOST_FIELDS = 200_000;

    private int fields;

    private ArrowSchemas() {}

    /** @param framed a message after its length, and perhaps the mark before that */
    static Schema ofMessage(byte[] framed) {
        ByteBuffer bytes = ByteBuffer.wrap(framed).order(ByteOrder.LITTLE_ENDIAN);
        if (bytes.getInt() == ArrowMessage.MARK) {
            bytes.getInt();
        }
        return of(Message.getRootAsMessage(bytes));
    }

    static Schema of(Message message) {
        if (message.headerType() != MessageHeader.Schema) {
            throw Unreadable.damaged("its Arrow schema is missing");
        }
        return of((org.apache.arrow.flatbuf.Schema) message.header(new org.apache.arrow.flatbuf.Schema()));
    }

    static Schema of(org.apache.arrow.flatbuf.Schema stored) {
        if (stored.endianness() != Endianness.Little) {
            throw new Unreadable("it was written in big-endian order");
        }
        ArrowSchemas reader = new ArrowSchemas();
        return new Schema(
                positions(stored.fieldsLength())
                        .mapToObj(i -> reader.field(stored.fields(i), 0))
                        .toList(),
                notes(stored.customMetadataLength(), stored::customMetadata));
    }

    private Field field(org.apache.arrow.flatbuf.Field stored, int depth) {
        Sizes.requireDepth(depth);
        // Stored fields can share their children, so a few bytes can stand for a tree of any size.
        if (++fields > MOST_FIELDS) {
            throw new Unreadable("its schema has more than %,d fields".formatted(MOST_FIELDS));
        }
        Map<String, String> notes = notes(stored.customMetadataLength(), stored::customMetadata);
        return new Field(
                Strings.nullToEmpty(stored.name()),
                new FieldType(true, typeOf(stored), encodingOf(stored), notes),
                positions(stored.childrenLength())
                        .mapToObj(i -> field(stored.children(i), depth + 1))
                        .toList());
    }

    private static IntStream positions(int claimed) {
        if (claimed < 0 || claimed > MOST_FIELDS) {
            throw Unreadable.damaged("its schema claims a list of %,d entries".formatted(claimed));
        }
        return IntStream.range(0, claimed);
    }

    private static ArrowType typeOf(org.apache.arrow.flatbuf.Field stored) {
        if (stored.typeType() == Type.Decimal) {
            Decimal decimal = (Decimal) stored.type(new Decimal());
            return new ArrowType.Decimal(decimal.precision(), decimal.scale(), decimal.bitWidth());
        }
        if (stored.typeType() == Type.Union) {
            // It is only ever passed over, which needs no more than its layout.
            return new ArrowType.Union(UnionMode.fromFlatbufID(((Union) stored.type(new Union())).mode()), new int[0]);
        }
        return ArrowType.getTypeForField(stored);
    }

    private static @Nullable DictionaryEncoding encodingOf(org.apache.arrow.flatbuf.Field stored) {
        if (stored.dictionary() == null) {
            return null;
        }
        Int index = stored.dictionary().indexType();
        return new DictionaryEncoding(
                stored.dictionary().id(),
                false,
                index == null ? null : new ArrowType.Int(index.bitWidth(), index.isSigned()));
    }

    private static Map<String, String> notes(int count, IntFunction<KeyValue> stored) {
        Map<String, String> notes = new HashMap<>();
        positions(count)
                .mapToObj(stored)
                .forEach(note -> notes.put(Strings.nullToEmpty(note.key()), Strings.nullToEmpty(note.value())));
        return notes;
    }

    /** Empty if the field has none. */
    static String extensionOf(Field field) {
        return field.getMetadata().getOrDefault(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME, "");
    }

    /** Refuses what would be loaded as something else. */
    static void requireKnownMeaning(Field field) {
        if (field.getType() instanceof ArrowType.Int integer && integer.getBitWidth() > Long.SIZE) {
            throw new Unreadable("it has integers of " + integer.getBitWidth() + " bits. Write them as decimals");
        }
        if (extensionOf(field).equals("pandas.period")) {
            throw new Unreadable(
                    "it holds periods of pandas, as bare counts. Convert them with to_timestamp() or astype(str)");
        }
    }

    static ChronoUnit unitOf(TimeUnit unit) {
        return switch (unit) {
            case SECOND -> ChronoUnit.SECONDS;
            case MILLISECOND -> ChronoUnit.MILLIS;
            case MICROSECOND -> ChronoUnit.MICROS;
            case NANOSECOND -> ChronoUnit.NANOS;
        };
    }
}

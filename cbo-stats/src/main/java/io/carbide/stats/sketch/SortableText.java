package io.carbide.stats.sketch;

import com.google.common.primitives.Longs;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.spark.sql.types.StringType;

/** Writes keys as short strings that sort as the keys do, so that one kind of sketch serves every type. */
final class SortableText {
    /** Longer strings are told apart by this many bytes. */
    private static final int MAX_TEXT_BYTES = 64;

    private static final int WIDE_BYTES = 17;

    /** Makes every decimal positive, and of one length. */
    private static final BigInteger WIDE_OFFSET = BigInteger.ONE.shiftLeft(WIDE_BYTES * Byte.SIZE - 2);

    private SortableText() {}

    static String of(Key key) {
        if (key instanceof Key.Text text) {
            return new String(
                    text.bytes(), 0, Math.min(text.bytes().length, MAX_TEXT_BYTES), StandardCharsets.ISO_8859_1);
        }
        byte[] bytes = key instanceof Key.Wide wide
                ? wide.value().add(WIDE_OFFSET).toByteArray()
                : Longs.toByteArray(((Key.Whole) key).value() ^ Long.MIN_VALUE);
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    static Key keyOf(String text, Domain domain) {
        byte[] bytes = text.getBytes(StandardCharsets.ISO_8859_1);
        if (domain.type() instanceof StringType) {
            return new Key.Text(bytes);
        }
        return domain.isWide()
                ? new Key.Wide(new BigInteger(bytes).subtract(WIDE_OFFSET))
                : new Key.Whole(Longs.fromByteArray(bytes) ^ Long.MIN_VALUE);
    }

    /** The key as a sketch would hold it. */
    static Key shortened(Key key) {
        return key instanceof Key.Text text && text.bytes().length > MAX_TEXT_BYTES
                ? new Key.Text(Arrays.copyOf(text.bytes(), MAX_TEXT_BYTES))
                : key;
    }
}

package io.carbide.store.table;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** Some rows of one data file, by their numbers from 0: those that count as deleted, or are about to. It never changes. */
public final class Marks implements Serializable {
    private static final long serialVersionUID = 1L;

    public static final Marks NONE = new Marks(new RoaringBitmap());

    private final RoaringBitmap rows;
    private final long count;

    private Marks(RoaringBitmap rows) {
        this.rows = rows;
        this.count = rows.getLongCardinality();
    }

    /** Takes the bitmap over. */
    public static Marks of(RoaringBitmap rows) {
        rows.runOptimize();
        return new Marks(rows);
    }

    /** Reads what {@link #toText} has written. */
    public static Marks parse(String text) {
        RoaringBitmap rows = new RoaringBitmap();
        try {
            rows.deserialize(ByteBuffer.wrap(Base64.getDecoder().decode(text)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Marks(rows);
    }

    public static Marks unionOf(List<Marks> parts) {
        return new Marks(RoaringBitmap.or(parts.stream().map(part -> part.rows).iterator()));
    }

    /** RoaringBitmap's portable format, in base64. */
    public String toText() {
        ByteBuffer bytes = ByteBuffer.allocate(rows.serializedSizeInBytes());
        rows.serialize(bytes);
        return Base64.getEncoder().encodeToString(bytes.array());
    }

    public long count() {
        return count;
    }

    public boolean isEmpty() {
        return count == 0;
    }

    public Marks plus(Marks more) {
        return new Marks(RoaringBitmap.or(rows, more.rows));
    }

    public Marks minus(Marks some) {
        return new Marks(RoaringBitmap.andNot(rows, some.rows));
    }

    /** In ascending order. */
    public PeekableIntIterator iterator() {
        return rows.getIntIterator();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Marks marks && rows.equals(marks.rows));
    }

    @Override
    public int hashCode() {
        return Long.hashCode(count);
    }

    @Override
    public String toString() {
        return count + " marked";
    }
}

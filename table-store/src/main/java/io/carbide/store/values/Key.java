package io.carbide.store.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A non-null value of a column, reduced to its place in the column's order. Keys of one column are of one kind. */
public sealed interface Key extends Comparable<Key>, Serializable {
    /** The least key above this one, or null if there is none. */
    @Nullable
    Key next();

    /** A hash that is stored in index files, and so must never change. */
    int stableHash();

    /** Any value that fits a long: integers, days, milli- or microseconds, unscaled decimals, and doubles by their rank. */
    record Whole(long value) implements Key {
        @Override
        public @Nullable Key next() {
            return value == Long.MAX_VALUE ? null : new Whole(value + 1);
        }

        @Override
        public int stableHash() {
            return Hashing.murmur3_32_fixed().hashLong(value).asInt();
        }

        @Override
        public int compareTo(Key other) {
            return Long.compare(value, ((Whole) other).value);
        }
    }

    /** The unscaled value of a decimal of more than 18 digits. */
    record Wide(BigInteger value) implements Key {
        @Override
        public Key next() {
            return new Wide(value.add(BigInteger.ONE));
        }

        @Override
        public int stableHash() {
            return Hashing.murmur3_32_fixed().hashBytes(value.toByteArray()).asInt();
        }

        @Override
        public int compareTo(Key other) {
            return value.compareTo(((Wide) other).value);
        }
    }

    /** A string, ordered by its UTF-8 bytes as Spark orders it. The array is never changed. */
    record Text(byte[] bytes) implements Key {
        @Override
        public Key next() {
            return new Text(Arrays.copyOf(bytes, bytes.length + 1));
        }

        /** The least key above every string that starts with this one, or null if there is none. */
        public @Nullable Key afterPrefix() {
            for (int last = bytes.length - 1; last >= 0; last--) {
                if (bytes[last] != (byte) 0xFF) {
                    byte[] after = Arrays.copyOf(bytes, last + 1);
                    after[last]++;
                    return new Text(after);
                }
            }
            return null;
        }

        @Override
        public int stableHash() {
            return Hashing.murmur3_32_fixed().hashBytes(bytes).asInt();
        }

        @Override
        public int compareTo(Key other) {
            return Arrays.compareUnsigned(bytes, ((Text) other).bytes);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Text text && Arrays.equals(bytes, text.bytes);
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(bytes);
        }

        @Override
        public String toString() {
            return new String(bytes, UTF_8);
        }
    }
}

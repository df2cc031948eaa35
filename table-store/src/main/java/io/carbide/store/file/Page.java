package io.carbide.store.file;

import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import org.apache.carbondata.core.constants.CarbonCommonConstants;
import org.apache.carbondata.core.datastore.compression.Compressor;
import org.apache.carbondata.core.datastore.page.encoding.ColumnPageEncoderMeta;
import org.apache.carbondata.core.metadata.datatype.DataType;
import org.apache.carbondata.core.metadata.datatype.DataTypes;
import org.apache.carbondata.core.scan.executor.util.QueryUtil;
import org.apache.carbondata.core.util.CarbonUtil;
import org.apache.carbondata.format.ColumnSchema;
import org.apache.carbondata.format.DataChunk2;
import org.apache.carbondata.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * How a page holds its values once it is uncompressed. CarbonData's decoders can only fill a whole vector, with a call
 * and a comparison for each row. The plain layouts, which hold nearly all data, are read in place instead, and only for
 * the rows that are wanted.
 */
sealed interface Page {
    /** A page that only CarbonData's decoders read. */
    record Other(DataChunk2 metadata) implements Page {}

    /** A layout that is read in place. The page's stored bytes begin with {@link #compressedLength} of compressed data. */
    sealed interface Plain extends Page {
        int compressedLength();

        /**
         * Fills in the rows from {@code from} up to but not including {@code to}.
         *
         * @param data the uncompressed data
         * @param rest what the page stores after its data
         */
        void read(byte[] data, ByteBuffer rest, int from, int to, PageValues values);
    }

    /**
     * Whole numbers of a fixed width: integers, timestamps and short decimals.
     *
     * @param sign 1 if they are stored as they are, or -1 if as their distance below the base
     */
    record Numbers(int compressedLength, int width, long base, int sign, @Nullable BitSet nulls) implements Plain {
        @Override
        public void read(byte[] data, ByteBuffer rest, int from, int to, PageValues values) {
            long[] numbers = values.numbers;
            ByteBuffer stored = ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN);
            // A loop for each width, since the compiler does not take a switch out of one.
            switch (width) {
                case 1 -> {
                    for (int row = from; row < to; row++) {
                        numbers[row] = base + sign * (long) data[row];
                    }
                }
                case 2 -> {
                    for (int row = from; row < to; row++) {
                        numbers[row] = base + sign * (long) stored.getShort(2 * row);
                    }
                }
                case 3 -> {
                    for (int row = from; row < to; row++) {
                        numbers[row] = base + sign * (long) threeBytes(data, 3 * row);
                    }
                }
                case 4 -> {
                    for (int row = from; row < to; row++) {
                        numbers[row] = base + sign * (long) stored.getInt(4 * row);
                    }
                }
                default -> {
                    for (int row = from; row < to; row++) {
                        numbers[row] = base + sign * stored.getLong(8 * row);
                    }
                }
            }
            if (nulls != null) {
                values.nulls.or(nulls);
            }
        }
    }

    /** Strings, each after a length of two bytes. */
    record Texts(int compressedLength) implements Plain {
        private static final byte[] NULL = CarbonCommonConstants.MEMBER_DEFAULT_VAL_ARRAY;

        @Override
        public void read(byte[] data, ByteBuffer rest, int from, int to, PageValues values) {
            values.text = data;
            int end = 0;
            for (int row = 0; row < to; row++) {
                int start = end + 2;
                int length = (data[end] & 0xFF) << 8 | data[end + 1] & 0xFF;
                end = start + length;
                values.putArray(row, start, length);
                if (length == NULL.length && Arrays.equals(data, start, end, NULL, 0, NULL.length)) {
                    values.putNull(row);
                }
            }
        }
    }

    /**
     * Numbers in a dictionary, of three bytes, or dates, of four. Equal neighbours may be stored once: the rest of the
     * page then has the first row and the length of each run, in two bytes each.
     *
     * @param offset what CarbonData has added to each
     * @param otherNull a code that stands for NULL beside the usual one
     */
    record Codes(int compressedLength, int width, int offset, int otherNull, boolean hasRuns) implements Plain {
        @Override
        public void read(byte[] data, ByteBuffer rest, int from, int to, PageValues values) {
            long[] numbers = values.numbers;
            ByteBuffer stored = ByteBuffer.wrap(data);
            int row = hasRuns ? 0 : from;
            for (int entry = row; row < to; entry++) {
                int code = width == 3 ? threeBytes(data, 3 * entry) : stored.getInt(4 * entry);
                int end = hasRuns ? row + rest.getShort(rest.position() + 4 * entry + 2) : row + 1;
                if (code == CarbonCommonConstants.MEMBER_DEFAULT_VAL_SURROGATE_KEY || code == otherNull) {
                    values.nulls.set(row, end);
                }
                do {
                    numbers[row++] = code - offset;
                } while (row < end);
            }
        }
    }

    private static int threeBytes(byte[] data, int at) {
        return data[at] << 16 | (data[at + 1] & 0xFF) << 8 | data[at + 2] & 0xFF;
    }

    /** @param nullWord where the blocklet's dictionary, if it has one, has the text that stands for NULL */
    static Page of(DataChunk2 metadata, ColumnSchema column, boolean hasDictionary, int nullWord, Compressor compressor)
            throws IOException {
        List<Encoding> encodings = metadata.getEncoders();
        int length = metadata.getData_page_length();
        boolean hasRuns = encodings.contains(Encoding.RLE) && metadata.getRle_page_length() > 0;
        if (encodings.contains(Encoding.INVERTED_INDEX)) {
            return new Other(metadata);
        }
        if (CarbonUtil.isEncodedWithMeta(encodings)) {
            return numbers(metadata, column, compressor);
        }
        return switch (column.getData_type()) {
            case DATE -> new Codes(length, 4, CarbonValues.DATE_OFFSET, -1, hasRuns);
            case STRING -> {
                if (hasDictionary) {
                    yield new Codes(length, 3, 0, nullWord, hasRuns);
                }
                yield hasRuns ? new Other(metadata) : new Texts(length);
            }
            default -> new Other(metadata);
        };
    }

    private static Page numbers(DataChunk2 metadata, ColumnSchema column, Compressor compressor) throws IOException {
        Encoding encoding = metadata.getEncoders().get(0);
        boolean isWhole =
                switch (column.getData_type()) {
                    case SHORT, INT, LONG, TIMESTAMP -> true;
                    case DECIMAL -> column.getPrecision() <= org.apache.spark.sql.types.Decimal.MAX_LONG_DIGITS();
                    default -> false;
                };
        if (!isWhole
                || !EnumSet.of(Encoding.ADAPTIVE_INTEGRAL, Encoding.ADAPTIVE_DELTA_INTEGRAL, Encoding.DIRECT_COMPRESS)
                        .contains(encoding)) {
            return new Other(metadata);
        }
        ColumnPageEncoderMeta encoder = new ColumnPageEncoderMeta();
        encoder.readFields(
                ByteStreams.newDataInput(metadata.getEncoder_meta().get(0).array()));
        int width =
                List.<DataType>of(DataTypes.BYTE, DataTypes.SHORT, DataTypes.SHORT_INT, DataTypes.INT, DataTypes.LONG)
                                .contains(encoder.getStoreDataType())
                        ? encoder.getStoreDataType().getSizeInBytes()
                        : 0;
        if (width == 0) {
            return new Other(metadata);
        }
        boolean isDelta = encoding == Encoding.ADAPTIVE_DELTA_INTEGRAL;
        Number max = (Number) encoder.getMaxValue();
        long base = max instanceof BigDecimal decimal ? decimal.unscaledValue().longValue() : max.longValue();
        BitSet nulls = QueryUtil.getNullBitSet(metadata.getPresence(), compressor);
        return new Numbers(
                metadata.getData_page_length(),
                width,
                isDelta ? base : 0,
                isDelta ? -1 : 1,
                nulls.isEmpty() ? null : nulls);
    }
}

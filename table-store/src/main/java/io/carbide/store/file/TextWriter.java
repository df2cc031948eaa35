package io.carbide.store.file;

import io.carbide.store.table.Column;
import java.util.Arrays;
import org.apache.carbondata.core.constants.CarbonCommonConstants;
import org.apache.carbondata.core.datastore.TableSpec;
import org.apache.carbondata.core.datastore.page.ColumnPage;
import org.apache.carbondata.core.datastore.page.statistics.StringStatsCollector;
import org.apache.carbondata.core.localdictionary.PageLevelDictionary;
import org.apache.carbondata.core.localdictionary.exception.DictionaryThresholdReachedException;
import org.apache.carbondata.core.localdictionary.generator.LocalDictionaryGenerator;
import org.apache.carbondata.core.metadata.datatype.DataTypes;
import org.apache.carbondata.core.util.ByteUtil;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** A column of strings that are not long. Its pages hold codes until the file's dictionary is full, and then the strings. */
final class TextWriter extends ColumnWriter {
    private static final int LENGTH_BYTES = Short.BYTES;
    /** Or each column of a wide table might come to keep the room for a whole page. */
    private static final int KEPT_BYTES = 128 * 1024;

    private static final int CODE_BYTES = CarbonCommonConstants.LOCAL_DICT_ENCODED_BYTEARRAY_SIZE;
    /** CarbonData stores no page by runs that have fewer rows on average. */
    private static final int SHORTEST_RUNS = 4;

    private static final int SLOTS = 2 * DataFileWriter.PAGE_ROWS;

    private final LocalDictionaryGenerator words;
    private final ColumnPage blank;
    /** Where each row's length stands in the text, and where the last row ends. */
    private final int[] starts = new int[DataFileWriter.PAGE_ROWS + 1];
    /** Each string after its length. */
    private byte[] text = {};

    TextWriter(Column column, int position, TableSpec.ColumnSpec spec, LocalDictionaryGenerator words) {
        super(column, position, spec);
        this.words = words;
        this.blank = FilledPage.blank(spec, DataTypes.STRING);
    }

    @Override
    int put(int row, InternalRow source) {
        if (source.isNullAt(position)) {
            return append(row, CarbonValues.NULL_MARKER);
        }
        UTF8String value = source.getUTF8String(position);
        CarbonValues.checkText(column, value);
        return append(row, value);
    }

    private int append(int row, UTF8String value) {
        int length = value.numBytes();
        int start = starts[row];
        int end = start + LENGTH_BYTES + length;
        if (end > text.length) {
            text = Arrays.copyOf(text, 2 * end);
        }
        text[start] = (byte) (length >> Byte.SIZE);
        text[start + 1] = (byte) length;
        value.writeToMemory(text, Platform.BYTE_ARRAY_OFFSET + start + LENGTH_BYTES);
        starts[row + 1] = end;
        return length;
    }

    @Override
    ColumnPage toPage(int rows) {
        ColumnPage page;
        try {
            page = words.isThresholdReached() ? plain(rows) : coded(rows);
        } catch (DictionaryThresholdReachedException e) {
            // CarbonData's writer then decodes the earlier pages of the blocklet too.
            page = plain(rows);
        }
        if (text.length > KEPT_BYTES) {
            text = new byte[0];
        }
        return page;
    }

    /** Asks the dictionary only once for each of the page's words. */
    private ColumnPage coded(int rows) throws DictionaryThresholdReachedException {
        PageLevelDictionary used =
                new PageLevelDictionary(words, spec.getFieldName(), DataTypes.STRING, false, DataFileWriter.COMPRESSOR);
        StringStatsCollector bounds = StringStatsCollector.newInstance();
        int[] codes = new int[rows];
        // A hash table of the first row with each word, counted from 1.
        int[] firstRows = new int[SLOTS];
        for (int row = 0; row < rows; row++) {
            int slot = slotOf(row);
            while (firstRows[slot] != 0 && !areEqual(firstRows[slot] - 1, row)) {
                slot = (slot + 1) % SLOTS;
            }
            if (firstRows[slot] == 0) {
                firstRows[slot] = row + 1;
                codes[row] = used.getDictionaryValue(Arrays.copyOfRange(text, starts[row], starts[row + 1]));
                bounds.update(valueAt(row));
            } else {
                codes[row] = codes[firstRows[slot] - 1];
            }
        }
        return new CodePage(blank, rows, bytesOf(codes), used, bounds);
    }

    /** CarbonData's search for runs is slow, so it is shown the rows apart only where it may find few enough. */
    private static byte[][] bytesOf(int[] codes) {
        int runs = 1;
        for (int row = 1; row < codes.length; row++) {
            runs += codes[row] == codes[row - 1] ? 0 : 1;
        }
        if (runs * SHORTEST_RUNS <= codes.length) {
            byte[][] apart = new byte[codes.length][];
            for (int row = 0; row < codes.length; row++) {
                apart[row] = row > 0 && codes[row] == codes[row - 1] ? apart[row - 1] : ByteUtil.to3Bytes(codes[row]);
            }
            return apart;
        }
        byte[] joined = new byte[CODE_BYTES * codes.length];
        for (int row = 0; row < codes.length; row++) {
            joined[CODE_BYTES * row] = (byte) (codes[row] >> Short.SIZE);
            joined[CODE_BYTES * row + 1] = (byte) (codes[row] >> Byte.SIZE);
            joined[CODE_BYTES * row + 2] = (byte) codes[row];
        }
        return new byte[][] {joined};
    }

    private int slotOf(int row) {
        int hash = 0;
        for (int at = starts[row] + LENGTH_BYTES; at < starts[row + 1]; at++) {
            hash = 31 * hash + text[at];
        }
        return Math.floorMod(hash * 0x9E3779B9 >> Short.SIZE, SLOTS);
    }

    private ColumnPage plain(int rows) {
        int least = 0;
        int greatest = 0;
        int longest = 0;
        for (int row = 1; row < rows; row++) {
            if (compare(row, greatest) > 0) {
                greatest = row;
            } else if (compare(row, least) < 0) {
                least = row;
            }
            if (starts[row + 1] - starts[row] > starts[longest + 1] - starts[longest]) {
                longest = row;
            }
        }
        StringStatsCollector bounds = StringStatsCollector.newInstance();
        bounds.update(valueAt(least));
        bounds.update(valueAt(greatest));
        // CarbonData keeps no bounds for a page with a value above some length.
        bounds.update(valueAt(longest));
        return new TextPage(blank, rows, text, starts[rows], bounds);
    }

    private boolean areEqual(int left, int right) {
        return Arrays.equals(text, starts[left], starts[left + 1], text, starts[right], starts[right + 1]);
    }

    private int compare(int left, int right) {
        return Arrays.compareUnsigned(
                text,
                starts[left] + LENGTH_BYTES,
                starts[left + 1],
                text,
                starts[right] + LENGTH_BYTES,
                starts[right + 1]);
    }

    private byte[] valueAt(int row) {
        return Arrays.copyOfRange(text, starts[row] + LENGTH_BYTES, starts[row + 1]);
    }
}

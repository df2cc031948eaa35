package io.carbide.store.file;

import static java.util.Objects.requireNonNull;

import io.carbide.state.storage.Location;
import io.carbide.store.values.ValueSet;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.carbondata.core.datastore.ReusableDataBuffer;
import org.apache.carbondata.core.datastore.chunk.impl.DimensionRawColumnChunk;
import org.apache.carbondata.core.datastore.chunk.reader.dimension.v3.DimensionChunkReaderV3;
import org.apache.carbondata.core.datastore.chunk.reader.measure.v3.MeasureChunkReaderV3;
import org.apache.carbondata.core.datastore.compression.Compressor;
import org.apache.carbondata.core.datastore.compression.CompressorFactory;
import org.apache.carbondata.core.metadata.blocklet.BlockletInfo;
import org.apache.carbondata.core.scan.executor.util.QueryUtil;
import org.apache.carbondata.core.scan.result.vector.CarbonDictionary;
import org.apache.carbondata.core.scan.result.vector.ColumnVectorInfo;
import org.apache.carbondata.core.util.CarbonMetadataUtil;
import org.apache.carbondata.core.util.CarbonUtil;
import org.apache.carbondata.format.ColumnSchema;
import org.apache.carbondata.format.DataChunk2;
import org.apache.carbondata.format.DataChunk3;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The header of one column in one blocklet: where its pages are, their bounds, and its dictionary. Safe to share. */
final class ColumnChunk {
    private static final int BYTES_PER_PAGE = 220;
    private static final int BYTES_PER_FULL_HEADER = 900;

    private final ColumnSchema column;
    private final BlockletInfo blocklet;
    private final Compressor compressor;
    private final Page[] pages;
    /** Where each page begins, and where the last one ends. */
    private final long[] offsets;

    private final boolean isAscending;
    private final boolean marksNulls;
    private final @Nullable MinMax[] bounds;
    private final DimensionRawColumnChunk dimension = new DimensionRawColumnChunk(0, null, 0, 0, null);
    private final UTF8String @Nullable [] dictionary;
    private final int weight;

    ColumnChunk(Location.Reader file, FileIndex index, int blockletNumber, int position) throws IOException {
        column = index.column(position);
        blocklet = index.blocklet(blockletNumber).info();
        long offset = index.blocklet(blockletNumber).headerOffset(position);
        int length = index.blocklet(blockletNumber).headerLength(position);
        DataChunk3 header = CarbonUtil.readDataChunk3(
                new ByteArrayInputStream(file.read(offset, length).array()));
        List<DataChunk2> metadata = header.getData_chunk_list();
        compressor = CompressorFactory.getInstance()
                .getCompressor(CarbonMetadataUtil.getCompressorNameFromChunkMeta(
                        metadata.get(0).getChunk_meta()));
        dimension.setDataChunkV3(header);
        CarbonDictionary words = dimension.getLocalDictionary();
        dictionary = words == null
                ? null
                : Arrays.stream(words.getAllDictionaryValues())
                        .map(word -> word == null ? UTF8String.EMPTY_UTF8 : UTF8String.fromBytes(word))
                        .toArray(UTF8String[]::new);
        // The dictionary is all that the decoders need of it, and the rest would fill the cache.
        header.setData_chunk_list(List.of());
        int nullWord = dictionary == null ? -1 : Arrays.asList(dictionary).lastIndexOf(CarbonValues.NULL_MARKER);

        pages = new Page[metadata.size()];
        bounds = new MinMax[pages.length];
        offsets = new long[pages.length + 1];
        for (int page = 0; page < pages.length; page++) {
            pages[page] = Page.of(metadata.get(page), column, dictionary != null, nullWord, compressor);
            bounds[page] = MinMax.read(column, metadata.get(page).getMin_max(), 0);
            offsets[page] = offset + length + header.getPage_offset().get(page);
            offsets[page + 1] = offsets[page] + header.getPage_length().get(page);
        }
        isAscending = MinMax.areAscending(bounds);
        marksNulls = IntStream.range(0, pages.length).anyMatch(page -> marksNulls(pages[page]));
        weight = Arrays.stream(pages)
                        .mapToInt(page -> page instanceof Page.Plain ? BYTES_PER_PAGE : BYTES_PER_FULL_HEADER)
                        .sum()
                + (dictionary == null
                        ? 0
                        : Arrays.stream(dictionary)
                                .mapToInt(word -> 64 + 2 * word.numBytes())
                                .sum());
    }

    private boolean marksNulls(Page page) {
        if (page instanceof Page.Numbers numbers) {
            return numbers.nulls() != null;
        }
        return page instanceof Page.Other other
                && other.metadata().isSetPresence()
                && !QueryUtil.getNullBitSet(other.metadata().getPresence(), compressor)
                        .isEmpty();
    }

    /** Whether a page's header marks a row as NULL. Text and dates have a value that stands for NULL instead. */
    boolean marksNulls() {
        return marksNulls;
    }

    UTF8String @Nullable [] dictionary() {
        return dictionary;
    }

    @Nullable
    MinMax boundsOf(int page) {
        return bounds[page];
    }

    int weight() {
        return weight;
    }

    boolean mayHold(int page, ValueSet values) {
        return MinMax.mayHold(bounds[page], values);
    }

    /** A page of NULLs has bounds that hold nothing. */
    boolean liesWithin(MinMax outer) {
        return Arrays.stream(bounds)
                .allMatch(page -> page == null
                        || page.min().compareTo(page.max()) > 0
                        || (outer.min().compareTo(page.min()) <= 0 && page.max().compareTo(outer.max()) <= 0));
    }

    /** A page at or before the first from this one on that may hold one of the values, or the number of pages if none may. */
    int skipTo(int page, ValueSet values) {
        if (!isAscending || values.hasNull()) {
            return page;
        }
        // The values overlap the span from this page to ever later ones only from some page on.
        int low = page;
        int high = pages.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (values.overlaps(
                    requireNonNull(bounds[page]).min(),
                    requireNonNull(bounds[middle]).max())) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    Page layoutOf(int page) {
        return pages[page];
    }

    long offsetOf(int page) {
        return offsets[page];
    }

    int lengthOf(int page) {
        return (int) (offsets[page + 1] - offsets[page]);
    }

    long end() {
        return offsets[pages.length];
    }

    /** Fills in at least the rows from {@code from} up to but not including {@code to}, from a page's bytes at an offset. */
    void decode(int page, byte[] bytes, int start, int from, int to, PageValues values) throws IOException {
        ColumnVectorInfo target = values.prepare(blocklet.getNumberOfRowsPerPage()[page], dictionary);
        if (pages[page] instanceof Page.Plain plain) {
            int length = plain.compressedLength();
            byte[] data = values.buffer().getDataBuffer(compressor.unCompressedLength(bytes, start, length));
            compressor.rawUncompress(bytes, start, length, data);
            plain.read(data, ByteBuffer.wrap(bytes, start + length, lengthOf(page) - length), from, to, values);
        } else {
            decodeWhole(
                    ((Page.Other) pages[page]).metadata(),
                    Arrays.copyOfRange(bytes, start, start + lengthOf(page)),
                    target,
                    values);
        }
    }

    /** Has CarbonData's decoders fill a prepared vector. */
    private void decodeWhole(DataChunk2 metadata, byte[] bytes, ColumnVectorInfo target, PageValues values)
            throws IOException {
        if (column.isDimension()) {
            new DimensionDecoder(compressor).decode(metadata, bytes, target, values.buffer());
        } else {
            new MeasureDecoder().decode(metadata, bytes, target, compressor, values.buffer());
        }
    }

    /** CarbonData's public methods fill vectors only from whole chunks; the protected ones take a single page. */
    private final class DimensionDecoder extends DimensionChunkReaderV3 {
        DimensionDecoder(Compressor compressor) {
            super(blocklet, "");
            this.compressor = compressor;
        }

        void decode(DataChunk2 metadata, byte[] bytes, ColumnVectorInfo target, ReusableDataBuffer buffer)
                throws IOException {
            decodeDimension(dimension, ByteBuffer.wrap(bytes), metadata, 0, target, buffer);
        }
    }

    private final class MeasureDecoder extends MeasureChunkReaderV3 {
        MeasureDecoder() {
            super(blocklet, "");
        }

        void decode(
                DataChunk2 metadata, byte[] bytes, ColumnVectorInfo target, Compressor codec, ReusableDataBuffer buffer)
                throws IOException {
            decodeMeasure(
                    metadata,
                    ByteBuffer.wrap(bytes),
                    0,
                    target,
                    QueryUtil.getNullBitSet(metadata.getPresence(), codec),
                    buffer);
        }
    }
}

package io.carbide.store.file;

import io.carbide.engine.storage.Location;
import io.carbide.store.values.ValueSet;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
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
    private static final int HEADER_BYTES_PER_PAGE = 900;

    private final ColumnSchema column;
    private final BlockletInfo blocklet;
    private final DataChunk3 header;
    private final long firstPageOffset;
    private final @Nullable MinMax[] bounds;
    private final DimensionRawColumnChunk dimension = new DimensionRawColumnChunk(0, null, 0, 0, null);
    private final UTF8String @Nullable [] dictionary;
    private final int weight;

    ColumnChunk(Location.Reader file, FileIndex index, int blockletNumber, int position) throws IOException {
        column = index.column(position);
        blocklet = index.blocklet(blockletNumber).info();
        int measure = position - blocklet.getDimensionChunkOffsets().size();
        long offset = measure < 0
                ? blocklet.getDimensionChunkOffsets().get(position)
                : blocklet.getMeasureChunkOffsets().get(measure);
        int length = measure < 0
                ? blocklet.getDimensionChunksLength().get(position)
                : blocklet.getMeasureChunksLength().get(measure);
        header = CarbonUtil.readDataChunk3(
                new ByteArrayInputStream(file.read(offset, length).array()));
        firstPageOffset = offset + length;
        bounds = new MinMax[header.getData_chunk_listSize()];
        for (int page = 0; page < bounds.length; page++) {
            bounds[page] =
                    MinMax.read(column, header.getData_chunk_list().get(page).getMin_max(), 0);
        }
        dimension.setDataChunkV3(header);
        CarbonDictionary words = dimension.getLocalDictionary();
        dictionary = words == null
                ? null
                : Arrays.stream(words.getAllDictionaryValues())
                        .map(word -> word == null ? UTF8String.EMPTY_UTF8 : UTF8String.fromBytes(word))
                        .toArray(UTF8String[]::new);
        weight = length
                + HEADER_BYTES_PER_PAGE * bounds.length
                + (dictionary == null
                        ? 0
                        : Arrays.stream(dictionary)
                                .mapToInt(word -> 64 + word.numBytes())
                                .sum());
    }

    int weight() {
        return weight;
    }

    boolean mayHold(int page, ValueSet values) {
        return MinMax.mayHold(bounds[page], values);
    }

    long offsetOf(int page) {
        return firstPageOffset + header.getPage_offset().get(page);
    }

    int lengthOf(int page) {
        return header.getPage_length().get(page);
    }

    /** Has CarbonData's decoders fill the vector from a page's bytes. */
    void decode(int page, byte[] bytes, PageValues values) throws IOException {
        DataChunk2 metadata = header.getData_chunk_list().get(page);
        Compressor compressor = CompressorFactory.getInstance()
                .getCompressor(CarbonMetadataUtil.getCompressorNameFromChunkMeta(metadata.getChunk_meta()));
        ColumnVectorInfo target = values.prepare(metadata.getNumberOfRowsInpage(), dictionary);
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

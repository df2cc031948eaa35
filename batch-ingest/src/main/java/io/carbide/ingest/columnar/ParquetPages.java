package io.carbide.ingest.columnar;

import com.google.common.io.ByteStreams;
import com.google.common.io.CountingInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * The pages of one column chunk, read as they are needed. The library's own reader holds a whole row group, and allocates
 * whatever a page's header claims.
 */
final class ParquetPages implements PageReader {
    /** Early writers left the header of the dictionary out of a chunk's size. */
    private static final int SLACK_BYTES = 100;

    private final ParquetNode leaf;
    private final ColumnMetaData chunk;
    private final long length;
    private final CountingInputStream in;
    private @Nullable PageHeader pending;

    ParquetPages(ParquetNode leaf, ColumnMetaData chunk, Source source) {
        long dictionary = chunk.getDictionary_page_offset();
        long start = dictionary > 0 ? Math.min(dictionary, chunk.getData_page_offset()) : chunk.getData_page_offset();
        source.require(start, chunk.getTotal_compressed_size());
        this.leaf = leaf;
        this.chunk = chunk;
        this.length = Math.min(chunk.getTotal_compressed_size() + SLACK_BYTES, source.size() - start);
        this.in = new CountingInputStream(source.stream(start, length));
    }

    @Override
    public long getTotalValueCount() {
        return chunk.getNum_values();
    }

    @Override
    public @Nullable DictionaryPage readDictionaryPage() {
        try {
            PageHeader header = nextHeader();
            if (header.getType() != PageType.DICTIONARY_PAGE) {
                pending = header;
                return null;
            }
            DictionaryPageHeader page = header.getDictionary_page_header();
            byte[] bytes = unpack(body(header), header.getUncompressed_page_size());
            if (page.getNum_values() < 0 || page.getNum_values() > bytes.length) {
                throw Unreadable.damaged("a dictionary claims more values than it has bytes");
            }
            return new DictionaryPage(BytesInput.from(bytes), page.getNum_values(), encoding(page.getEncoding()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public DataPage readPage() {
        try {
            while (true) {
                PageHeader header = pending == null ? nextHeader() : pending;
                pending = null;
                byte[] body = body(header);
                if (header.getType() == PageType.DATA_PAGE
                        && header.getData_page_header().getNum_values() > 0) {
                    return firstVersion(header.getData_page_header(), unpack(body, header.getUncompressed_page_size()));
                }
                if (header.getType() == PageType.DATA_PAGE_V2
                        && header.getData_page_header_v2().getNum_values() > 0) {
                    return secondVersion(header.getData_page_header_v2(), body, header.getUncompressed_page_size());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private PageHeader nextHeader() throws IOException {
        return Util.readPageHeader(in);
    }

    private byte[] body(PageHeader header) throws IOException {
        Sizes.require("a page", header.getUncompressed_page_size(), Sizes.PAGE_BYTES);
        int size = Sizes.require("a page", header.getCompressed_page_size(), Sizes.PAGE_BYTES);
        if (size > length - in.getCount()) {
            throw Unreadable.damaged("a page claims %,d bytes, which is more than its column has left".formatted(size));
        }
        byte[] bytes = new byte[size];
        ByteStreams.readFully(in, bytes);
        if (header.isSetCrc()) {
            CRC32 checksum = new CRC32();
            checksum.update(bytes);
            if ((int) checksum.getValue() != header.getCrc()) {
                throw Unreadable.damaged("a page does not match its checksum");
            }
        }
        return bytes;
    }

    private ParquetCounts countsOf(int values) {
        if (values > chunk.getNum_values()) {
            throw Unreadable.damaged("a page claims more values than its column has");
        }
        return new ParquetCounts(values);
    }

    private DataPage firstVersion(DataPageHeader page, byte[] bytes) {
        ParquetCounts counts = countsOf(page.getNum_values());
        ByteBuffer content = ByteBuffer.wrap(bytes);
        counts.checkLevels(content, page.getRepetition_level_encoding(), leaf.repetition());
        counts.checkLevels(content, page.getDefinition_level_encoding(), leaf.definition());
        counts.checkValues(content, page.getEncoding());
        return new DataPageV1(
                BytesInput.from(bytes),
                page.getNum_values(),
                bytes.length,
                null,
                encoding(page.getRepetition_level_encoding()),
                encoding(page.getDefinition_level_encoding()),
                encoding(page.getEncoding()));
    }

    /** Its levels come first, and are never compressed. */
    private DataPage secondVersion(DataPageHeaderV2 page, byte[] body, int unpackedSize) throws IOException {
        int repetitions = page.getRepetition_levels_byte_length();
        int definitions = page.getDefinition_levels_byte_length();
        if (repetitions < 0 || definitions < 0 || definitions > body.length - repetitions) {
            throw Unreadable.damaged("a page's levels are longer than the page");
        }
        int levels = repetitions + definitions;
        byte[] stored = Arrays.copyOfRange(body, levels, body.length);
        byte[] values = page.isIs_compressed() ? unpack(stored, unpackedSize - levels) : stored;
        ParquetCounts counts = countsOf(page.getNum_values());
        counts.checkBareLevels(ByteBuffer.wrap(body, 0, repetitions), leaf.repetition());
        counts.checkBareLevels(ByteBuffer.wrap(body, repetitions, definitions), leaf.definition());
        counts.checkValues(ByteBuffer.wrap(values), page.getEncoding());
        return DataPageV2.uncompressed(
                page.getNum_rows(),
                page.getNum_nulls(),
                page.getNum_values(),
                BytesInput.from(body, 0, repetitions),
                BytesInput.from(body, repetitions, definitions),
                encoding(page.getEncoding()),
                BytesInput.from(values),
                null);
    }

    private byte[] unpack(byte[] packed, int size) throws IOException {
        return ParquetCodecs.unpack(chunk.getCodec(), packed, size);
    }

    private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
        return Encoding.valueOf(stored.name());
    }
}

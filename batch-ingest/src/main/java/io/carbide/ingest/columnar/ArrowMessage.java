package io.carbide.ingest.columnar;

import java.io.IOException;
import java.util.Optional;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;

/**
 * The head of a message in an Arrow file or stream. Its body stays in the file, to be read by column.
 *
 * @param place its offset in the file
 * @param body the offset of its body
 */
record ArrowMessage(long place, Message head, long body) {
    /** Stands before a message's length, except in the earliest streams. */
    static final int MARK = -1;

    /** Empty at the mark that ends a stream. */
    static Optional<ArrowMessage> at(long place, Source source) throws IOException {
        long start = place + Integer.BYTES;
        int length = source.read(place, Integer.BYTES).getInt();
        if (length == MARK) {
            length = source.read(start, Integer.BYTES).getInt();
            start += Integer.BYTES;
        }
        if (length == 0) {
            return Optional.empty();
        }
        source.require(start, length);
        Message head =
                Message.getRootAsMessage(source.read(start, Sizes.require("a message", length, Sizes.FOOTER_BYTES)));
        source.require(start + length, head.bodyLength());
        return Optional.of(new ArrowMessage(place, head, start + length));
    }

    static ArrowMessage required(long place, Source source) throws IOException {
        return at(place, source).orElseThrow(() -> Unreadable.damaged("a message is missing"));
    }

    long end() {
        return body + head.bodyLength();
    }

    boolean isDictionary() {
        return head.headerType() == MessageHeader.DictionaryBatch;
    }

    DictionaryBatch dictionary() {
        return (DictionaryBatch) head.header(new DictionaryBatch());
    }

    /** The rows of a batch, or the values of a dictionary. */
    RecordBatch batch() {
        if (isDictionary()) {
            return dictionary().data();
        }
        if (head.headerType() != MessageHeader.RecordBatch) {
            throw new Unreadable("it has a message that holds neither rows nor a dictionary");
        }
        return (RecordBatch) head.header(new RecordBatch());
    }

    int rows() {
        long rows = batch().length();
        if (rows < 0 || rows > Integer.MAX_VALUE) {
            throw Unreadable.damaged("a batch claims %,d rows".formatted(rows));
        }
        return (int) rows;
    }
}

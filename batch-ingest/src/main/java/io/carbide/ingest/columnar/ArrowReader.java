package io.carbide.ingest.columnar;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Reads Arrow's IPC format: a stream of messages, or a file, which adds a footer that lists them and is also called Feather. */
public final class ArrowReader implements ColumnarReader {
    private static final String MARK = "ARROW1";
    private static final String FIRST_FEATHER_MARK = "FEA1";

    private final Source source;
    private final @Nullable Footer footer;
    private final Schema schema;
    private final BufferAllocator allocator;
    private final ArrowDictionaries dictionaries;
    private final ArrowDecoders decoders;
    private final Set<Long> knownDictionaries = new HashSet<>();
    private @Nullable ArrowBody batch;

    /** What is kept of each message while all are listed. The head of a wide batch is large. */
    private record Listed(long place, long bytes, boolean isDictionary, int rows) {
        static Listed of(ArrowMessage message) {
            return new Listed(message.place(), message.end() - message.place(), message.isDictionary(), message.rows());
        }
    }

    public ArrowReader(Source source, RowAllowance allowance) throws IOException {
        if (source.hasAt(0, FIRST_FEATHER_MARK)) {
            throw new Unreadable("it is in version 1 of Feather. Write it in version 2");
        }
        this.source = source;
        this.footer = source.hasAt(0, MARK) ? footerOf(source) : null;
        this.schema = footer == null
                ? ArrowSchemas.of(ArrowMessage.required(0, source).head())
                : ArrowSchemas.of(footer.schema());
        // Beside the buffers, the library allocates a bit for each value that is not NULL.
        this.allocator = new RootAllocator(2L * Sizes.BATCH_BYTES);
        this.dictionaries = new ArrowDictionaries(source, allocator);
        this.decoders = new ArrowDecoders(dictionaries, allowance);
    }

    public static boolean recognizes(String head, String tail) {
        return head.startsWith(MARK + "\0")
                || head.startsWith("\u00ff".repeat(Integer.BYTES))
                || (head.startsWith(FIRST_FEATHER_MARK) && tail.endsWith("\0" + FIRST_FEATHER_MARK));
    }

    private static Footer footerOf(Source source) throws IOException {
        long end = source.size() - MARK.length() - Integer.BYTES;
        if (end < MARK.length() || !source.hasAt(end + Integer.BYTES, MARK)) {
            throw Unreadable.cutShort("an Arrow file");
        }
        int length = Sizes.require("its footer", source.read(end, Integer.BYTES).getInt(), Sizes.FOOTER_BYTES);
        return Footer.getRootAsFooter(source.read(end - length, length));
    }

    @Override
    public List<StoredColumn> columns() {
        return schema.getFields().stream()
                .map(field -> StoredColumn.of(
                        field.getName(), () -> decoders.of(field).type()))
                .toList();
    }

    @Override
    public Map<String, String> properties() {
        return schema.getCustomMetadata();
    }

    /** The places of a block are those of its dictionaries and its batch, in the order in which they count. */
    @Override
    public List<Block> blocks() throws IOException {
        List<Listed> messages = footer == null ? messagesOfStream() : messagesOf(footer);
        List<Long> leading = messages.stream()
                .takeWhile(Listed::isDictionary)
                .map(Listed::place)
                .toList();
        List<Listed> rest = messages.subList(leading.size(), messages.size());
        if (rest.stream().anyMatch(Listed::isDictionary)) {
            // A dictionary changes on the way, so no batch can be read without all that came before it.
            return List.of(block(leading, rest));
        }
        return rest.stream().map(message -> block(leading, List.of(message))).toList();
    }

    private static Block block(List<Long> leading, List<Listed> messages) {
        return new Block(
                Stream.concat(leading.stream(), messages.stream().map(Listed::place))
                        .toList(),
                messages.stream()
                        .filter(message -> !message.isDictionary())
                        .mapToLong(Listed::rows)
                        .sum(),
                messages.stream().mapToLong(Listed::bytes).sum());
    }

    private List<Listed> messagesOf(Footer listing) throws IOException {
        List<Listed> messages = new ArrayList<>();
        for (int i = 0; i < listing.dictionariesLength(); i++) {
            messages.add(Listed.of(ArrowMessage.required(listing.dictionaries(i).offset(), source)));
        }
        for (int i = 0; i < listing.recordBatchesLength(); i++) {
            messages.add(
                    Listed.of(ArrowMessage.required(listing.recordBatches(i).offset(), source)));
        }
        return messages;
    }

    private List<Listed> messagesOfStream() throws IOException {
        List<Listed> messages = new ArrayList<>();
        long place = ArrowMessage.required(0, source).end();
        while (place < source.size()) {
            Optional<ArrowMessage> message = ArrowMessage.at(place, source);
            if (message.isEmpty()) {
                if (source.size() - place > 2 * Integer.BYTES) {
                    throw new Unreadable("more follows the end of its stream. Load each stream as a file of its own");
                }
                return messages;
            }
            messages.add(Listed.of(message.get()));
            place = message.get().end();
        }
        throw new Unreadable("it is cut short: the mark that ends a stream is missing");
    }

    @Override
    public Rows read(Block block, List<Integer> wanted) {
        Iterator<Long> places = block.places().iterator();
        List<Field> fields = schema.getFields();
        Map<Integer, ArrowDecoders.Decoder> columns = Maps.toMap(wanted, position -> decoders.of(fields.get(position)));
        ArrowDecoders.Values[] values = new ArrowDecoders.Values[fields.size()];
        return new Rows() {
            private int rows;
            private int row = -1;

            @Override
            public void advance() throws IOException {
                if (++row < rows) {
                    return;
                }
                ArrowBody body = nextBatch(places);
                for (int i = 0; i < fields.size(); i++) {
                    ArrowDecoders.Decoder column = columns.get(i);
                    if (column == null) {
                        body.skip(fields.get(i));
                    } else {
                        values[i] = column.loader().load(body);
                    }
                }
                rows = body.rows();
                row = 0;
            }

            @Override
            public @Nullable Object value(int column) {
                return values[column].at(row);
            }
        };
    }

    /** The next one that has rows. */
    private ArrowBody nextBatch(Iterator<Long> places) throws IOException {
        endBatch();
        while (true) {
            long place = places.next();
            if (knownDictionaries.contains(place)) {
                continue;
            }
            ArrowMessage message = ArrowMessage.required(place, source);
            if (message.isDictionary()) {
                knownDictionaries.add(place);
                dictionaries.add(message);
            } else if (message.rows() > 0) {
                batch = new ArrowBody(message, source, allocator);
                return batch;
            }
        }
    }

    private void endBatch() {
        if (batch != null) {
            batch.close();
            batch = null;
        }
    }

    @Override
    public void close() {
        endBatch();
        dictionaries.close();
        allocator.close();
    }
}

package io.carbide.ingest;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Writes Parquet with its library, and changes the result into what other writers or damage leave. */
final class ParquetFiles {
    private static final int MARK_BYTES = 4;

    private ParquetFiles() {}

    static Path write(Path file, String schema, List<Consumer<Group>> rows) throws IOException {
        MessageType type = MessageTypeParser.parseMessageType(schema);
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(type)
                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                .withDictionaryEncoding(false)
                .withByteStreamSplitEncoding(true)
                .withPageWriteChecksumEnabled(true)
                .build()) {
            for (Consumer<Group> filling : rows) {
                Group row = new SimpleGroup(type);
                filling.accept(row);
                writer.write(row);
            }
        }
        return file;
    }

    static Path note(Path file, String key, String value) throws IOException {
        return changeFooter(file, footer -> footer.addToKey_value_metadata(new KeyValue(key).setValue(value)));
    }

    static Path changeFooter(Path file, Consumer<FileMetaData> change) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        return rewrite(file, Arrays.copyOf(bytes, footerStart(bytes)), footerOf(bytes), change);
    }

    /** For a file with a single page. */
    static Path changePage(
            Path file, BiFunction<PageHeader, byte[], byte[]> change, Consumer<FileMetaData> footerChange)
            throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        InputStream in = new ByteArrayInputStream(bytes, MARK_BYTES, bytes.length);
        PageHeader header = Util.readPageHeader(in);
        byte[] body = change.apply(header, in.readNBytes(header.getCompressed_page_size()));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(bytes, 0, MARK_BYTES);
        Util.writePageHeader(header, out);
        out.write(body);
        FileMetaData footer = footerOf(bytes);
        footer.getRow_groups()
                .get(0)
                .getColumns()
                .get(0)
                .getMeta_data()
                .setTotal_compressed_size(out.size() - MARK_BYTES);
        return rewrite(file, out.toByteArray(), footer, footerChange);
    }

    private static int footerStart(byte[] bytes) {
        int end = bytes.length - MARK_BYTES - Integer.BYTES;
        return end - ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(end);
    }

    private static FileMetaData footerOf(byte[] bytes) throws IOException {
        return Util.readFileMetaData(new ByteArrayInputStream(bytes, footerStart(bytes), bytes.length));
    }

    private static Path rewrite(Path file, byte[] pages, FileMetaData footer, Consumer<FileMetaData> change)
            throws IOException {
        change.accept(footer);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(pages);
        Util.writeFileMetaData(footer, out);
        out.write(ByteBuffer.allocate(Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(out.size() - pages.length)
                .array());
        out.write(pages, 0, MARK_BYTES);
        return Files.write(file, out.toByteArray());
    }
}

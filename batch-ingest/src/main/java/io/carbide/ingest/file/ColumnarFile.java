package io.carbide.ingest.file;

import com.google.common.base.Throwables;
import io.carbide.ingest.columnar.ArrowReader;
import io.carbide.ingest.columnar.ColumnarReader;
import io.carbide.ingest.columnar.OrcReader;
import io.carbide.ingest.columnar.ParquetReader;
import io.carbide.ingest.columnar.RowAllowance;
import io.carbide.ingest.columnar.Source;
import io.carbide.ingest.columnar.Unreadable;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.Serializable;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A file of Parquet, ORC or Arrow. */
record ColumnarFile(InputFile file, Format format) implements Serializable {
    private static final int TAIL_BYTES = 8;
    private static final int MESSAGE_CHARS = 300;
    /** The packages of the libraries' private parsers, which report damage as an IOException too. */
    private static final Pattern PARSERS = Pattern.compile("\\.(thrift|protobuf)\\.");

    /** An open file with its reader. */
    record Opened(Source source, ColumnarReader reader) implements Closeable {
        @Override
        public void close() throws IOException {
            try (source) {
                reader.close();
            }
        }
    }

    /**
     * Empty for text.
     *
     * @param stated null if the content is to decide
     */
    static Optional<ColumnarFile> recognize(InputFile file, @Nullable Format stated) {
        if (stated != null && stated.isColumnar()) {
            return Optional.of(new ColumnarFile(file, stated));
        }
        return stated != null ? Optional.empty() : formatOf(file).map(format -> new ColumnarFile(file, format));
    }

    private static Optional<Format> formatOf(InputFile file) {
        String head = file.firstBytes();
        if (Compression.of(head) != Compression.NONE) {
            formatOf(file.firstUnpackedBytes(), "").ifPresent(format -> {
                throw ErrorCode.INVALID_FILE.error(
                        "%s is %s that has been compressed as a whole. Unpack it", file.name(), nameOf(format));
            });
            return Optional.empty();
        }
        return formatOf(head, file.lastBytes(TAIL_BYTES));
    }

    private static Optional<Format> formatOf(String head, String tail) {
        if (ParquetReader.recognizes(head, tail)) {
            return Optional.of(Format.PARQUET);
        }
        if (OrcReader.recognizes(head, tail)) {
            return Optional.of(Format.ORC);
        }
        return ArrowReader.recognizes(head, tail) ? Optional.of(Format.ARROW) : Optional.empty();
    }

    private static String nameOf(Format format) {
        return switch (format) {
            case PARQUET -> "Parquet";
            case ARROW -> "Arrow";
            case ORC, CSV, JSONL, CARBONDATA -> format.name();
        };
    }

    Opened open(RowAllowance allowance) throws IOException {
        Source source = new Source(file.hadoopPath(), file.size());
        try {
            return new Opened(
                    source,
                    switch (format) {
                        case PARQUET -> new ParquetReader(source, allowance);
                        case ORC -> new OrcReader(source, allowance);
                        case ARROW -> new ArrowReader(source, allowance);
                        case CSV, JSONL, CARBONDATA -> throw new IllegalStateException("Not columnar: " + format);
                    });
        } catch (IOException | RuntimeException | Error e) {
            source.close();
            throw e;
        }
    }

    /**
     * The error for a failure to read. The libraries meet damage with any exception, and deep in their decoders they allocate
     * what a damaged count asks for.
     *
     * @param place as in "row 7, column a: ", or empty
     */
    CarbideException unreadable(String place, Throwable failure) {
        return failure instanceof CarbideException known
                ? known
                : new CarbideException(
                        ErrorCode.INVALID_FILE,
                        "Cannot read %s as %s: %s%s".formatted(file.name(), nameOf(format), place, reasonOf(failure)),
                        null,
                        failure);
    }

    private String reasonOf(Throwable failure) {
        Throwable root = Throwables.getRootCause(failure);
        if (root instanceof Unreadable) {
            return String.valueOf(root.getMessage());
        }
        if (root instanceof EOFException) {
            return "it is cut short or damaged";
        }
        if (root instanceof OutOfMemoryError) {
            return "it asks for more memory than is free. The file is damaged, or must be written in smaller pieces";
        }
        // A failure of the storage comes as an IOException, and is no fault of the file's.
        Optional<Throwable> ofStorage = Throwables.getCausalChain(failure).stream()
                .filter(IOException.class::isInstance)
                .reduce((outer, inner) -> inner)
                .filter(found -> !PARSERS.matcher(root.getClass().getName()).find());
        Throwable telling = ofStorage.orElse(root);
        String detail = Objects.requireNonNullElse(
                        telling.getMessage(), telling.getClass().getSimpleName())
                .replace(file.hadoopPath().toString(), file.name());
        return (ofStorage.isPresent() ? "" : "it is damaged: ") + StringUtils.abbreviate(detail, MESSAGE_CHARS);
    }
}

package io.carbide.ingest.file;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a load's files are laid out. What is null is found from each file.
 *
 * @param columns the names of the fields, for files with no header; empty otherwise
 * @param quote empty for files that quote nothing
 */
public record FileOptions(
        @Nullable Format format,
        Charset encoding,
        @Nullable String delimiter,
        Optional<Character> quote,
        List<String> columns,
        @Nullable Integer skipLines,
        @Nullable Integer skipFooter) {
    public FileOptions {
        columns = List.copyOf(columns);
    }

    static FileOptions plain(Charset encoding) {
        return new FileOptions(null, encoding, null, Optional.of('"'), List.of(), null, null);
    }
}

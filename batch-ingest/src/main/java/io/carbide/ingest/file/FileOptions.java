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
 * @param escape empty for files in which only a second quote escapes one
 * @param addsFolderKeys whether a folder's key is a field even if the table has no column for it
 * @param ignoresExtra whether a column that cannot be read is left out, unless the table has it
 */
public record FileOptions(
        @Nullable Format format,
        Charset encoding,
        @Nullable String delimiter,
        Optional<Character> quote,
        Optional<Character> escape,
        List<String> columns,
        @Nullable Integer skipLines,
        @Nullable Integer skipFooter,
        boolean addsFolderKeys,
        boolean ignoresExtra) {
    public FileOptions {
        columns = List.copyOf(columns);
    }

    static FileOptions plain(Charset encoding) {
        return new FileOptions(
                null, encoding, null, Optional.of('"'), Optional.empty(), List.of(), null, null, false, false);
    }

    Dialect dialect(String separator, boolean padded) {
        return new Dialect(separator, quote.orElse(Dialect.NO_QUOTE), escape.orElse(Dialect.NO_ESCAPE), padded);
    }
}

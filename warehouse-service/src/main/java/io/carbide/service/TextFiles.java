package io.carbide.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the text that people write for Carbide: scripts and configuration. */
public final class TextFiles {
    private TextFiles() {}

    public static String read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in);
        } catch (IOException e) {
            throw ErrorCode.INVALID_REQUEST.error("Cannot read %s: %s", file, reason(e));
        }
    }

    /** Decodes UTF-8 strictly, without the byte-order mark that some editors put first. */
    public static String read(InputStream in) throws IOException {
        String text =
                UTF_8.newDecoder().decode(ByteBuffer.wrap(in.readAllBytes())).toString();
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    /** Why a file could not be used. The JDK's own message is often only the file's name. */
    public static String reason(Exception failure) {
        if (failure instanceof NoSuchFileException) {
            return "there is no such file";
        }
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (failure instanceof FileAlreadyExistsException) {
            return failure.getMessage() + " already exists";
        }
        return failure instanceof CharacterCodingException
                ? "it is not UTF-8 text"
                : String.valueOf(failure.getMessage());
    }
}

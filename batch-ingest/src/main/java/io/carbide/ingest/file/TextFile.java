package io.carbide.ingest.file;

import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.Reader;
import java.io.Serializable;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.regex.Pattern;

/** A file of text, plain or packed, in a stated encoding. */
record TextFile(InputFile file, String encoding, Compression compression) implements Serializable {
    private static final char BYTE_ORDER_MARK = '\ufeff';
    private static final Pattern KEEPS_ASCII = Pattern.compile("UTF-8|US-ASCII|ISO-8859-\\d+|windows-125\\d");

    static TextFile of(InputFile file, Charset encoding) {
        return new TextFile(file, encoding.name(), file.compression());
    }

    String name() {
        return file.name();
    }

    boolean isPacked() {
        return compression != Compression.NONE;
    }

    /** Whether reading can start at any line, found by its bytes. */
    boolean isSplittable() {
        return !isPacked() && KEEPS_ASCII.matcher(encoding).matches();
    }

    /** The text of the stored bytes from an offset on, which for a packed file is 0. Bytes that do not decode fail the read. */
    BufferedReader decode(InputStream stored, long from) throws IOException {
        InputStream bytes = compression.unpack(stored);
        BufferedReader text = new BufferedReader(
                new InputStreamReader(bytes, Charset.forName(encoding).newDecoder()));
        try {
            text.mark(1);
            if (from > 0 || text.read() != BYTE_ORDER_MARK) {
                text.reset();
            }
            return text;
        } catch (IOException e) {
            text.close();
            throw e;
        }
    }

    /** The start of the text. */
    String head(int length) {
        try (Reader text = decode(file.open(0, file.size()), 0)) {
            StringBuilder head = new StringBuilder();
            char[] buffer = new char[InputFile.BUFFER_BYTES / 8];
            for (int read = 0; read >= 0 && head.length() < length; read = text.read(buffer)) {
                head.append(buffer, 0, read);
            }
            return head.toString();
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    CarbideException unreadable(IOException cause) {
        if (!(cause instanceof CharacterCodingException)) {
            return file.unreadable(cause);
        }
        return ErrorCode.INVALID_FILE.error(
                "%s, line %d: the bytes are not %s text. Name the file's encoding with --encoding, such as windows-1252, GB18030 or UTF-16",
                name(), firstUndecodableLine(), encoding);
    }

    /** A decoder reads ahead and does not say where it failed, so the place takes another pass. */
    private int firstUndecodableLine() {
        CharsetDecoder decoder = Charset.forName(encoding)
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(String.valueOf(Dialect.UNDECODABLE));
        try (LineNumberReader text = new LineNumberReader(new InputStreamReader(file.content(), decoder))) {
            int c = 0;
            while (c >= 0 && c != Dialect.UNDECODABLE) {
                c = text.read();
            }
            return text.getLineNumber() + 1;
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }
}

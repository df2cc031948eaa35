package io.carbide.ingest.carbon;

import com.google.common.base.Throwables;
import com.google.gson.Gson;
import io.carbide.ingest.file.InputFile;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The errors that several steps of reading a stock table share. */
final class Refusals {
    private static final String ADVICE = "If the table changed while it was being read, load it again";

    private Refusals() {}

    interface Parser<T> {
        @Nullable
        T parse(byte[] bytes) throws IOException;
    }

    /** CarbonData's own helpers take a file that they cannot read for an empty one. */
    static <T> T parse(InputFile file, Parser<T> parser) {
        try (InputStream in = file.content()) {
            T parsed = parser.parse(in.readAllBytes());
            if (parsed == null) {
                throw new IOException("it is empty");
            }
            return parsed;
        } catch (IOException | RuntimeException e) {
            throw unreadable(file, e);
        }
    }

    static <T> T parseJson(InputFile file, Class<T> type) {
        return parse(file, bytes -> new Gson().fromJson(new String(bytes, StandardCharsets.UTF_8), type));
    }

    static CarbideException missing(String file) {
        return ErrorCode.INVALID_FILE.error("The CarbonData table needs %s, which is missing. %s", file, ADVICE);
    }

    static CarbideException unreadable(InputFile file, Exception cause) {
        if (cause instanceof CarbideException known) {
            return known;
        }
        Throwable root = Throwables.getRootCause(cause);
        return new CarbideException(
                ErrorCode.INVALID_FILE,
                "Cannot read %s, which may be damaged: %s. %s"
                        .formatted(file.name(), Objects.requireNonNullElse(root.getMessage(), root.toString()), ADVICE),
                null,
                cause);
    }

    static CarbideException tooOld(String what) {
        return ErrorCode.NOT_SUPPORTED.error(
                "%s is in a form of CarbonData 1.x. With stock CarbonData 2, copy the rows to a new table, and load that",
                what);
    }
}

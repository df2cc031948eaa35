package io.carbide.state.error;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Why a statement failed. The names are public: clients match on them, so they are only ever added to. */
public enum ErrorCode {
    SYNTAX_ERROR(Kind.USER),
    INVALID_REQUEST(Kind.USER),
    RESULT_TOO_LARGE(Kind.USER),
    INVALID_STATEMENT(Kind.USER),
    INVALID_SETTING(Kind.USER),
    INVALID_TABLE_DEFINITION(Kind.USER),
    INVALID_PARTITION(Kind.USER),
    INVALID_MAPPING(Kind.USER),
    INVALID_VALUE(Kind.USER),
    INVALID_FILE(Kind.USER),
    BAD_ROW(Kind.USER),
    LOAD_TOO_LARGE(Kind.USER),
    MAPPING_VIOLATED(Kind.USER),
    TOO_MANY_PARTITIONS(Kind.USER),
    NOT_SUPPORTED(Kind.USER),
    COLUMN_NOT_FOUND(Kind.USER),
    FUNCTION_NOT_FOUND(Kind.USER),
    UNAUTHENTICATED(Kind.UNAUTHENTICATED),
    PERMISSION_DENIED(Kind.FORBIDDEN),
    NOT_ALLOWED(Kind.FORBIDDEN),
    TABLE_NOT_FOUND(Kind.NOT_FOUND),
    DATABASE_NOT_FOUND(Kind.NOT_FOUND),
    QUERY_NOT_FOUND(Kind.NOT_FOUND),
    SESSION_NOT_FOUND(Kind.NOT_FOUND),
    RESULT_PURGED(Kind.NOT_FOUND),
    VERSION_NOT_FOUND(Kind.NOT_FOUND),
    STREAM_NOT_FOUND(Kind.NOT_FOUND),
    ALREADY_EXISTS(Kind.CONFLICT),
    QUERY_NOT_FINISHED(Kind.CONFLICT),
    LABEL_CONFLICT(Kind.CONFLICT),
    TABLE_CHANGED_OUTSIDE(Kind.CONFLICT),
    DATA_FOLDER_IN_USE(Kind.CONFLICT),
    READ_ONLY(Kind.CONFLICT),
    CANCELLED(Kind.CONFLICT),
    TIMED_OUT(Kind.CONFLICT),
    TOO_MANY_REQUESTS(Kind.BUSY),
    UNAVAILABLE(Kind.UNAVAILABLE),
    OUTCOME_UNKNOWN(Kind.INTERNAL),
    DATA_CORRUPT(Kind.INTERNAL),
    STORAGE_FULL(Kind.INTERNAL),
    OUT_OF_MEMORY(Kind.INTERNAL),
    INTERNAL_ERROR(Kind.INTERNAL);

    /** Whose fault a failure is and whether to retry; each protocol maps this to its own statuses. */
    public enum Kind {
        USER,
        UNAUTHENTICATED,
        FORBIDDEN,
        NOT_FOUND,
        CONFLICT,
        BUSY,
        UNAVAILABLE,
        INTERNAL
    }

    private final Kind kind;

    ErrorCode(Kind kind) {
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }

    /** A failure with this code; the message is a {@link String#format} pattern. */
    public CarbideException error(String format, @Nullable Object... arguments) {
        return new CarbideException(this, String.format(Locale.ROOT, format, arguments), null, null);
    }
}

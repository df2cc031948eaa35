package io.carbide.hive;

import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import org.apache.hive.service.rpc.thrift.TStatus;
import org.apache.hive.service.rpc.thrift.TStatusCode;

/** Outcomes as the protocol reports them. */
final class Statuses {
    private Statuses() {}

    static TStatus success() {
        return new TStatus(TStatusCode.SUCCESS_STATUS);
    }

    static TStatus of(CarbideException failure) {
        TStatus status = new TStatus(TStatusCode.ERROR_STATUS);
        status.setErrorMessage(failure.code() + ": " + failure.getMessage());
        status.setSqlState(sqlStateOf(failure.code()));
        return status;
    }

    private static String sqlStateOf(ErrorCode code) {
        return switch (code) {
            case TABLE_NOT_FOUND -> "42S02";
            case COLUMN_NOT_FOUND -> "42S22";
            case ALREADY_EXISTS -> "42S01";
            case INVALID_VALUE, MAPPING_VIOLATED -> "22000";
            case NOT_SUPPORTED -> "0A000";
            case READ_ONLY -> "25006";
            case CANCELLED -> "HY008";
            case TIMED_OUT -> "HYT00";
            default ->
                switch (code.kind()) {
                    case CONFLICT, BUSY, UNAVAILABLE, INTERNAL -> "HY000";
                    default -> "42000";
                };
        };
    }
}

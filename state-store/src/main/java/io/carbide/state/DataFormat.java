package io.carbide.state;

import io.carbide.state.error.ErrorCode;

/**
 * The version of all that a server stores, which is the number of the last migration of the state database. Whatever
 * changes how data is stored comes with a migration of the next number, and raises this.
 */
public final class DataFormat {
    public static final int CURRENT = 72;

    private DataFormat() {}

    /** @param holder names what has the format */
    public static void requireReadable(int format, Object holder) {
        if (format > CURRENT) {
            throw ErrorCode.INVALID_SETTING.error(
                    "%s has format %d, from a newer release of Carbide. This release reads formats up to %d, and has changed nothing",
                    holder, format, CURRENT);
        }
    }
}

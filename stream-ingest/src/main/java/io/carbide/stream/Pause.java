package io.carbide.stream;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Why a stream waits for RESUME. The names of the components are stored.
 *
 * @param detail may quote values of the table, so it is for those who read that, and PURGE erases it
 */
record Pause(String reason, @Nullable String detail) {
    static Pause because(String format, Object... arguments) {
        return new Pause(String.format(Locale.ROOT, format, arguments), null);
    }

    Pause withoutDetail() {
        return new Pause(reason, null);
    }

    String inFull() {
        return detail == null ? reason : reason + ". " + detail;
    }
}

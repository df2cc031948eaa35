package io.carbide.stream;

import java.util.Locale;

/** Ends a stream's reading for a reason that only a person can judge. */
final class MustPause extends RuntimeException {
    private static final long serialVersionUID = 1L;

    MustPause(String format, Object... arguments) {
        super(String.format(Locale.ROOT, format, arguments), null, false, false);
    }
}

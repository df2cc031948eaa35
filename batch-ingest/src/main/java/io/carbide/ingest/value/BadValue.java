package io.carbide.ingest.value;

/** A value that cannot be stored as it is. The message continues a sentence that begins with the value. */
public final class BadValue extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** What is wrong. */
    public enum Reason {
        /** The text is not a value of this type at all. */
        FOREIGN,
        /** It is spelled like one, but an option must say how to read it. */
        AMBIGUOUS,
        /** It is spelled like one, but is impossible or does not fit. */
        UNFIT
    }

    private final Reason reason;

    private BadValue(Reason reason, String message) {
        // A file may hold millions of bad values, and their stack traces say nothing.
        super(message, null, false, false);
        this.reason = reason;
    }

    static BadValue foreign(String message) {
        return new BadValue(Reason.FOREIGN, message);
    }

    static BadValue ambiguous(String message) {
        return new BadValue(Reason.AMBIGUOUS, message);
    }

    static BadValue unfit(String message) {
        return new BadValue(Reason.UNFIT, message);
    }

    public Reason reason() {
        return reason;
    }
}

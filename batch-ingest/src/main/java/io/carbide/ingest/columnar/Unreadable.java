package io.carbide.ingest.columnar;

/** Why a file, or one of its columns, cannot be read. The message is a clause such as "it is encrypted". */
public final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Unreadable(String reason) {
        super(reason);
    }

    static Unreadable damaged(String detail) {
        return new Unreadable("it is damaged: " + detail);
    }

    static Unreadable cutShort(String format) {
        return new Unreadable("it is cut short, or is not " + format);
    }

    public static Unreadable rowBeyond(long chars) {
        return new Unreadable("the row is longer than %,d characters, the most that a load takes".formatted(chars));
    }
}

package io.carbide.ingest.columnar;

/** Stops a row that is too long while it is being put together. A few bytes of a file can stand for billions of values. */
public final class RowAllowance {
    private static final int MOST_BYTES_PER_CHAR = 3;

    private final long chars;
    private long spent;

    /** @param chars the most that a row may take as text */
    public RowAllowance(long chars) {
        this.chars = chars;
    }

    /** Replaces the estimates so far by the characters that the row really has. */
    public void settle(long taken) {
        spent = 0;
        spend(taken);
    }

    /** Each takes a character and a comma at least. */
    void spendElements(long count) {
        spend(Math.multiplyExact(2, count));
    }

    void spendBytes(long count) {
        spend(count < 0 ? count : count / MOST_BYTES_PER_CHAR);
    }

    private void spend(long more) {
        if (more < 0) {
            throw Unreadable.damaged("a value has a negative length");
        }
        if (more > chars - spent) {
            throw Unreadable.rowBeyond(chars);
        }
        spent += more;
    }
}

package io.carbide.ingest.value;

import org.jspecify.annotations.Nullable;

/** The text of one value. A reader fills the same field again for each row, so nothing is allocated. */
public final class Field implements CharSequence {
    private static final int SMALL = 64;
    private static final int WORTH_KEEPING = 16 * 1024;
    private static final int SHOWN = 80;

    /** What the file's syntax says about the text. */
    public enum Kind {
        /** A null of JSON or of a file with types. */
        NULL,
        /** A CSV field with no quotes. */
        PLAIN,
        /** A CSV field whose quotes say little, because every field has them. */
        ALWAYS_QUOTED,
        /** A CSV field in quotes: in a text column it is never NULL. */
        QUOTED,
        /** A string of JSON or of a file with types. */
        STRING,
        /** Any other value of JSON or of a file with types, in its standard spelling. */
        TYPED
    }

    private char[] chars = new char[SMALL];
    private int start;
    private int end;
    private Kind kind = Kind.NULL;
    private @Nullable Nested nested;

    public static Field of(String text, Kind kind) {
        Field field = new Field();
        field.set(text, kind);
        return field;
    }

    public void set(char[] source, int offset, int length, Kind kind) {
        reset(length, kind);
        System.arraycopy(source, offset, chars, 0, length);
    }

    public void set(String text, Kind kind) {
        reset(text.length(), kind);
        text.getChars(0, text.length(), chars, 0);
    }

    public void setNested(String json, Nested members) {
        set(json, Kind.TYPED);
        nested = members;
    }

    /** Null if the text is all there is. */
    @Nullable
    Nested nested() {
        return nested;
    }

    private void reset(int length, Kind kind) {
        if (length > chars.length || chars.length > WORTH_KEEPING) {
            chars = new char[length + SMALL];
        }
        this.nested = null;
        this.start = 0;
        this.end = length;
        // To store a reference in an object that has grown old costs the collector's barrier, and kinds seldom change.
        if (this.kind != kind) {
            this.kind = kind;
        }
    }

    public Kind kind() {
        return kind;
    }

    public void setKind(Kind kind) {
        this.kind = kind;
    }

    /** Drops spaces and tabs at both ends, and tells whether there were any. */
    public boolean trim() {
        int before = length();
        while (start < end && isSpace(chars[start])) {
            start++;
        }
        while (start < end && isSpace(chars[end - 1])) {
            end--;
        }
        return length() != before;
    }

    public boolean isBlank() {
        for (int i = start; i < end; i++) {
            if (!isSpace(chars[i])) {
                return false;
            }
        }
        return true;
    }

    private static boolean isSpace(char c) {
        return c == ' ' || c == '\t';
    }

    public boolean is(String text) {
        return length() == text.length() && text.contentEquals(this);
    }

    /** The text in UTF-8, where it needs no more than a copy; null if it is not all ASCII. */
    byte @Nullable [] ascii() {
        byte[] bytes = new byte[length()];
        int seen = 0;
        for (int i = 0; i < bytes.length; i++) {
            char c = chars[start + i];
            seen |= c;
            bytes[i] = (byte) c;
        }
        return seen < 0x80 ? bytes : null;
    }

    @Override
    public int length() {
        return end - start;
    }

    @Override
    public char charAt(int index) {
        return chars[start + index];
    }

    @Override
    public String subSequence(int from, int to) {
        return new String(chars, start + from, to - from);
    }

    @Override
    public String toString() {
        return subSequence(0, length());
    }

    /** Users' text as a message shows it: in quotes, and cut short when it is long. */
    public static String show(CharSequence text) {
        if (text.length() <= SHOWN) {
            return "'" + text + "'";
        }
        int cut = Character.isHighSurrogate(text.charAt(SHOWN - 1)) ? SHOWN - 1 : SHOWN;
        return "'" + text.subSequence(0, cut) + "...'";
    }
}

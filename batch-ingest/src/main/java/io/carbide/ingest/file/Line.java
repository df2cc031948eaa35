package io.carbide.ingest.file;

import io.carbide.ingest.value.Field;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** The fields of one row as a file wrote them. A reader fills the same instance for each of its rows. */
public final class Line {
    private final BitSet leftOut = new BitSet();
    private final BitSet repeated = new BitSet();
    private Field[] fields = new Field[0];
    private int size;
    private long number;
    private long element;
    private @Nullable String flaw;
    private @Nullable String json;

    public void begin(long number) {
        this.number = number;
        size = 0;
        flaw = null;
        leftOut.clear();
        repeated.clear();
    }

    public Field add() {
        if (size == fields.length) {
            fields = Arrays.copyOf(fields, size * 2 + 16);
            Arrays.setAll(fields, i -> i < size ? fields[i] : new Field());
        }
        return fields[size++];
    }

    /** Adds fields that the row leaves out, until they are set. */
    void addLeftOut(int count) {
        leftOut.set(size, size + count);
        for (int i = 0; i < count; i++) {
            add().set("", Field.Kind.NULL);
        }
    }

    void dropFirst(int count) {
        int dropped = Math.min(count, size - 1);
        Collections.rotate(Arrays.asList(fields), -dropped);
        size -= dropped;
    }

    void dropLast(int count) {
        size -= count;
    }

    void setElement(long element) {
        this.element = element;
    }

    void setRepeated(int index) {
        repeated.set(index);
    }

    void setNumber(long number) {
        this.number = number;
    }

    public void setFlaw(String flaw) {
        this.flaw = flaw;
    }

    void setLeftOut(int index, boolean isLeftOut) {
        leftOut.set(index, isLeftOut);
    }

    void setJson(String json) {
        this.json = json;
    }

    /** The line on which the row starts, or its position in a file that is not text, from 1. */
    public long number() {
        return number;
    }

    public int size() {
        return size;
    }

    public Field field(int index) {
        return fields[index];
    }

    /** Whether the row lacks the field, as one of JSON Lines may lack a key. That is not the same as a null. */
    public boolean leavesOut(int index) {
        return leftOut.get(index);
    }

    /** Whether the row has the field twice, under names that are spelled differently. */
    public boolean repeats(int index) {
        return repeated.get(index);
    }

    /** The row's position in a JSON array, from 1, since one line may hold them all; 0 for any other row. */
    long element() {
        return element;
    }

    /** Why the fields cannot be matched with the header, if they cannot. */
    public @Nullable String flaw() {
        return flaw;
    }

    /** The whole text, on one line, for a row of JSON. */
    public @Nullable String json() {
        return json;
    }

    /** True also for a row of bare separators, which spreadsheets leave. A lone pair of quotes is a value. */
    boolean isBlank() {
        for (int i = 0; i < size; i++) {
            if (!fields[i].isBlank()) {
                return false;
            }
        }
        return size != 1 || fields[0].kind() != Field.Kind.QUOTED;
    }
}

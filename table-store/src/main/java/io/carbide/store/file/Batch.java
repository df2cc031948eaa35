package io.carbide.store.file;

import java.util.BitSet;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Some rows, held by column, of which some are selected. */
public interface Batch {
    /**
     * A number for each row of a column, selected or not. Equal numbers stand for equal values.
     *
     * @param dictionary has the value of each number. Without one, a whole number stands for its key and a double for its bits
     */
    record Codes(long[] numbers, BitSet nulls, Object @Nullable [] dictionary) {}

    Selection selection();

    /** Null if the column has none, as text without a dictionary. */
    @Nullable
    Codes codesOf(int column);

    /** One of the selected rows, counted from 0. It and its values are valid until the next is taken. */
    InternalRow row(int selected);
}

package io.carbide.store.rollup;

import io.carbide.store.file.Batch;
import io.carbide.store.file.Selection;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * Gives each selected row of a batch a number for its value of an expression. Where the expression reads one column,
 * Catalyst evaluates it once for each of that column's codes, and the other rows cost a look into an array.
 */
final class Coder {
    private static final int SLOT_BITS = 13;
    private static final int SLOTS = 1 << SLOT_BITS;

    private final Expression expression;
    private final ToIntFunction<@Nullable Object> numbering;
    private final Effort effort;

    /** The one column that the expression reads, or -1. */
    private final int column;

    private final long codesPerValue;

    // What is known of earlier codes. A number is held plus one, so that 0 means unknown.
    private Object @Nullable [] dictionary;
    private int[] byWord = {};
    private long[] slotCodes = {};
    private int[] bySlot = {};
    private int ofNull;
    private int evaluations;

    /** @param codesPerValue the expression has one value throughout each multiple of this many codes */
    Coder(Expression expression, long codesPerValue, ToIntFunction<@Nullable Object> numbering, Effort effort) {
        this.expression = PlainExpressions.forOneThread(expression);
        this.codesPerValue = codesPerValue;
        this.numbering = numbering;
        this.effort = effort;
        List<Integer> columns = Rollup.columnsIn(expression);
        this.column = columns.size() == 1 ? columns.get(0) : -1;
    }

    /** Gives 1 for the rows that pass a condition, and 0 for the others. */
    static Coder ofCondition(Expression condition, Effort effort) {
        return new Coder(condition, 1, verdict -> Boolean.TRUE.equals(verdict) ? 1 : 0, effort);
    }

    void code(Batch batch, int[] numbers) {
        Batch.Codes codes = column < 0 ? null : batch.codesOf(column);
        if (codes == null) {
            for (int i = 0; i < batch.selection().count(); i++) {
                numbers[i] = evaluate(batch, i) - 1;
            }
        } else if (codes.dictionary() != null) {
            codeWords(batch, codes, codes.dictionary(), numbers);
        } else {
            codeNumbers(batch, codes, numbers);
        }
        effort.evaluate(evaluations);
        evaluations = 0;
    }

    private void codeWords(Batch batch, Batch.Codes codes, Object[] words, int[] numbers) {
        if (words != dictionary) {
            dictionary = words;
            byWord = new int[words.length];
        }
        if (codes.nulls().isEmpty() && recallWords(codes.numbers(), batch.selection(), numbers)) {
            return;
        }
        int[] rows = batch.selection().rows();
        for (int i = 0; i < batch.selection().count(); i++) {
            if (codes.nulls().get(rows[i])) {
                numbers[i] = numberOfNull(batch, i);
            } else {
                int word = (int) codes.numbers()[rows[i]];
                if (byWord[word] == 0) {
                    byWord[word] = evaluate(batch, i);
                }
                numbers[i] = byWord[word] - 1;
            }
        }
    }

    /** Tells whether all were known, as they are on most pages. A loop with no call in it is much quicker. */
    private boolean recallWords(long[] stored, Selection selected, int[] numbers) {
        int[] known = byWord;
        int[] rows = selected.rows();
        int count = selected.count();
        int signs = 0;
        if (selected.isDense()) {
            for (int i = 0; i < count; i++) {
                numbers[i] = known[(int) stored[i]] - 1;
                signs |= numbers[i];
            }
        } else {
            for (int i = 0; i < count; i++) {
                numbers[i] = known[(int) stored[rows[i]]] - 1;
                signs |= numbers[i];
            }
        }
        return signs >= 0;
    }

    /** Each code has one slot, which the last code to need it holds. */
    private void codeNumbers(Batch batch, Batch.Codes codes, int[] numbers) {
        if (bySlot.length == 0) {
            slotCodes = new long[SLOTS];
            bySlot = new int[SLOTS];
        }
        int[] rows = batch.selection().rows();
        int count = batch.selection().count();
        boolean hasNulls = !codes.nulls().isEmpty();
        for (int i = 0; i < count; i++) {
            i = hasNulls ? i : recallNumbers(codes.numbers(), rows, i, count, numbers);
            if (i == count) {
                return;
            }
            if (codes.nulls().get(rows[i])) {
                numbers[i] = numberOfNull(batch, i);
            } else {
                long code = codeOf(codes.numbers()[rows[i]]);
                int slot = slotOf(code);
                if (slotCodes[slot] != code || bySlot[slot] == 0) {
                    bySlot[slot] = evaluate(batch, i);
                    slotCodes[slot] = code;
                }
                numbers[i] = bySlot[slot] - 1;
            }
        }
    }

    /** Goes on to the first row whose code is not known, and gives that. */
    private int recallNumbers(long[] stored, int[] rows, int from, int to, int[] numbers) {
        for (int i = from; i < to; i++) {
            long code = codeOf(stored[rows[i]]);
            int slot = slotOf(code);
            if (slotCodes[slot] != code || bySlot[slot] == 0) {
                return i;
            }
            numbers[i] = bySlot[slot] - 1;
        }
        return to;
    }

    private long codeOf(long stored) {
        return codesPerValue == 1 ? stored : Math.floorDiv(stored, codesPerValue);
    }

    /** Neighbours get slots of their own, and so do codes that differ only in higher bits. */
    private static int slotOf(long code) {
        return (int) (code + (code >>> SLOT_BITS) + (code >>> 2 * SLOT_BITS) + (code >>> 3 * SLOT_BITS)) & (SLOTS - 1);
    }

    private int numberOfNull(Batch batch, int selected) {
        if (ofNull == 0) {
            ofNull = evaluate(batch, selected);
        }
        return ofNull - 1;
    }

    private int evaluate(Batch batch, int selected) {
        evaluations++;
        return numbering.applyAsInt(expression.eval(batch.row(selected))) + 1;
    }
}

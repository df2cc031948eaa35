package io.carbide.store.rollup;

import io.carbide.store.file.Batch;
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
        int[] known = byWord;
        int[] rows = batch.selection().rows();
        long[] stored = codes.numbers();
        boolean hasNulls = !codes.nulls().isEmpty();
        for (int i = 0, count = batch.selection().count(); i < count; i++) {
            if (hasNulls && codes.nulls().get(rows[i])) {
                numbers[i] = numberOfNull(batch, i);
            } else {
                int word = (int) stored[rows[i]];
                if (known[word] == 0) {
                    known[word] = evaluate(batch, i);
                }
                numbers[i] = known[word] - 1;
            }
        }
    }

    /** Each code has one slot, which the last code to need it holds. */
    private void codeNumbers(Batch batch, Batch.Codes codes, int[] numbers) {
        if (bySlot.length == 0) {
            slotCodes = new long[SLOTS];
            bySlot = new int[SLOTS];
        }
        long[] holders = slotCodes;
        int[] known = bySlot;
        int[] rows = batch.selection().rows();
        long[] stored = codes.numbers();
        long divisor = codesPerValue;
        boolean hasNulls = !codes.nulls().isEmpty();
        for (int i = 0, count = batch.selection().count(); i < count; i++) {
            if (hasNulls && codes.nulls().get(rows[i])) {
                numbers[i] = numberOfNull(batch, i);
            } else {
                long code = divisor == 1 ? stored[rows[i]] : Math.floorDiv(stored[rows[i]], divisor);
                int slot = (int) (code + (code >>> SLOT_BITS) + (code >>> 2 * SLOT_BITS) + (code >>> 3 * SLOT_BITS))
                        & (SLOTS - 1);
                if (holders[slot] != code || known[slot] == 0) {
                    known[slot] = evaluate(batch, i);
                    holders[slot] = code;
                }
                numbers[i] = known[slot] - 1;
            }
        }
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

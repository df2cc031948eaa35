package io.carbide.store.write;

import io.carbide.engine.interop.Scala;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import scala.collection.Seq;

/**
 * Finds the distinct keys in one task's rows.
 *
 * @param start the position of the first key in a row
 */
record GroupKeys(int start, List<DataType> types) implements FlatMapFunction<Iterator<InternalRow>, UnsafeRow> {
    /** Far more than a table can have partitions, so the write is going to be refused anyway. */
    private static final int MOST = 200_000;

    UnsafeProjection newProjection() {
        return UnsafeProjection.create(references());
    }

    /** Generating code would cost more than it saves on a few rows. */
    UnsafeProjection newInterpretedProjection() {
        return InterpretedUnsafeProjection.createProjection(references());
    }

    private Seq<Expression> references() {
        return Scala.<Expression>seq(IntStream.range(0, types.size())
                .mapToObj(i -> new BoundReference(start + i, types.get(i), true))
                .toList());
    }

    /** The position of the bucket, which follows the keys. */
    int end() {
        return start + types.size();
    }

    @Override
    public Iterator<UnsafeRow> call(Iterator<InternalRow> rows) {
        UnsafeProjection keyOf = newProjection();
        Set<UnsafeRow> keys = new HashSet<>();
        while (rows.hasNext() && keys.size() < MOST) {
            UnsafeRow key = keyOf.apply(rows.next());
            if (!keys.contains(key)) {
                keys.add(key.copy());
            }
        }
        return keys.iterator();
    }
}

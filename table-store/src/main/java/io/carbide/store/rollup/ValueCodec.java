package io.carbide.store.rollup;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Turns values of one type into bytes and back, as rows of one field in Spark's own binary layout. */
final class ValueCodec {
    private final DataType type;
    private final UnsafeProjection projection;

    ValueCodec(DataType type) {
        this.type = type;
        this.projection = InterpretedUnsafeProjection.createProjection(Scala.seqOf(new BoundReference(0, type, true)));
    }

    byte[] encode(@Nullable Object value) {
        return projection.apply(Expressions.row(value)).copy().getBytes();
    }

    void write(@Nullable Object value, DataOutput out) throws IOException {
        byte[] bytes = encode(value);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    @Nullable
    Object read(DataInput in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        UnsafeRow row = new UnsafeRow(1);
        row.pointTo(bytes, bytes.length);
        return row.get(0, type);
    }
}

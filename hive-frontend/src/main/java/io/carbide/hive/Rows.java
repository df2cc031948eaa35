package io.carbide.hive;

import io.carbide.router.result.ResultColumn;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hive.service.rpc.thrift.TBinaryColumn;
import org.apache.hive.service.rpc.thrift.TBoolColumn;
import org.apache.hive.service.rpc.thrift.TByteColumn;
import org.apache.hive.service.rpc.thrift.TColumn;
import org.apache.hive.service.rpc.thrift.TDoubleColumn;
import org.apache.hive.service.rpc.thrift.TI16Column;
import org.apache.hive.service.rpc.thrift.TI32Column;
import org.apache.hive.service.rpc.thrift.TI64Column;
import org.apache.hive.service.rpc.thrift.TRowSet;
import org.apache.hive.service.rpc.thrift.TStringColumn;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A result that the client takes page by page. Only the page being sent is in memory. */
final class Rows {
    private static final int MAX_PAGE_ROWS = 100_000;
    private static final long PAGE_BYTES = 8L << 20;

    private final List<ResultColumn> columns;
    private final Iterator<? extends List<?>> rows;
    private long taken;

    Rows(List<ResultColumn> columns, Iterator<? extends List<?>> rows) {
        this.columns = columns;
        this.rows = rows;
    }

    static Rows none() {
        return new Rows(List.of(), Collections.emptyIterator());
    }

    /** @param columns as in DDL */
    static Rows of(String columns, List<? extends List<?>> rows) {
        return new Rows(
                Arrays.stream(StructType.fromDDL(columns).fields())
                        .map(field -> new ResultColumn(field.name(), field.dataType()))
                        .toList(),
                rows.iterator());
    }

    static Rows ofText(String column, List<String> lines) {
        return new Rows(
                List.of(new ResultColumn(column, DataTypes.StringType)),
                lines.stream().map(List::of).iterator());
    }

    List<ResultColumn> columns() {
        return columns;
    }

    boolean hasMore() {
        return rows.hasNext();
    }

    boolean isAtStart() {
        return taken == 0;
    }

    /** Has no rows only at the end of the result, which is how the driver knows the end. */
    TRowSet nextPage(long wanted) {
        List<List<?>> page = new ArrayList<>();
        long bytes = 0;
        while (page.size() < Math.max(1, Math.min(wanted, MAX_PAGE_ROWS)) && bytes < PAGE_BYTES && rows.hasNext()) {
            List<?> row = rows.next();
            List<@Nullable Object> values = new ArrayList<>(columns.size());
            for (int i = 0; i < columns.size(); i++) {
                Object value =
                        i < row.size() ? asSent(row.get(i), columns.get(i).type()) : null;
                bytes += sizeOf(value);
                values.add(value);
            }
            page.add(values);
        }
        TRowSet set = new TRowSet(taken, List.of());
        set.setColumns(IntStream.range(0, columns.size())
                .mapToObj(i -> columnOf(
                        page.stream().map(row -> row.get(i)).toList(),
                        columns.get(i).type()))
                .toList());
        taken += page.size();
        return set;
    }

    private static int sizeOf(@Nullable Object sent) {
        if (sent instanceof String text) {
            return text.length();
        }
        return sent instanceof ByteBuffer data ? data.limit() : Long.BYTES;
    }

    private static @Nullable Object asSent(@Nullable Object value, DataType type) {
        if (value instanceof Float number) {
            // Through text, as in Hive, so that 0.1 does not arrive as 0.10000000149.
            return Double.valueOf(number.toString());
        }
        if (value instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes);
        }
        boolean isPlain = value instanceof Boolean || (value instanceof Number && !(value instanceof BigDecimal));
        return value == null || isPlain ? value : HiveText.of(value, type);
    }

    private static TColumn columnOf(List<?> values, DataType type) {
        BitSet isNull = new BitSet();
        for (int i = 0; i < values.size(); i++) {
            isNull.set(i, values.get(i) == null);
        }
        ByteBuffer nulls = ByteBuffer.wrap(Arrays.copyOf(isNull.toByteArray(), values.size() / Byte.SIZE + 1));
        return switch (HiveTypes.of(type).id()) {
            case BOOLEAN_TYPE -> TColumn.boolVal(new TBoolColumn(filled(values, Boolean.class, false), nulls));
            case TINYINT_TYPE -> TColumn.byteVal(new TByteColumn(filled(values, Byte.class, (byte) 0), nulls));
            case SMALLINT_TYPE -> TColumn.i16Val(new TI16Column(filled(values, Short.class, (short) 0), nulls));
            case INT_TYPE -> TColumn.i32Val(new TI32Column(filled(values, Integer.class, 0), nulls));
            case BIGINT_TYPE -> TColumn.i64Val(new TI64Column(filled(values, Long.class, 0L), nulls));
            case FLOAT_TYPE, DOUBLE_TYPE ->
                TColumn.doubleVal(new TDoubleColumn(filled(values, Double.class, 0.0), nulls));
            case BINARY_TYPE ->
                TColumn.binaryVal(new TBinaryColumn(filled(values, ByteBuffer.class, ByteBuffer.allocate(0)), nulls));
            default -> TColumn.stringVal(new TStringColumn(filled(values, String.class, ""), nulls));
        };
    }

    private static <T> List<T> filled(List<?> values, Class<T> type, T forNull) {
        return values.stream()
                .map(value -> value == null ? forNull : type.cast(value))
                .toList();
    }
}

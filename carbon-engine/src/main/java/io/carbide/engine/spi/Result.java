package io.carbide.engine.spi;

import com.google.common.collect.Iterators;
import io.carbide.engine.catalyst.Expressions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What a statement returns.
 *
 * @param rows in Catalyst's representation; a row is valid until the next one is taken
 * @param rowsWritten present for statements that change rows
 */
public record Result(StructType schema, Iterator<InternalRow> rows, OptionalLong rowsWritten) {
    public static Result none() {
        return of(new StructType(), Collections.emptyIterator());
    }

    public static Result of(StructType schema, Iterator<InternalRow> rows) {
        return new Result(schema, rows, OptionalLong.empty());
    }

    public static Result written(long rows) {
        return new Result(
                StructType.fromDDL("rows BIGINT"),
                List.of(Expressions.row(rows)).iterator(),
                OptionalLong.of(rows));
    }

    /** The rows that pass a test. */
    public Result filter(Predicate<InternalRow> test) {
        return new Result(schema, Iterators.filter(rows, test::test), rowsWritten);
    }

    /** Starts a small table; the columns are written as in DDL. */
    public static Builder table(String columns) {
        return new Builder(StructType.fromDDL(columns));
    }

    /** Collects rows of plain Java values. */
    public static final class Builder {
        private final StructType schema;
        private final List<InternalRow> rows = new ArrayList<>();

        private Builder(StructType schema) {
            this.schema = schema;
        }

        public Builder row(@Nullable Object... values) {
            rows.add(Expressions.row(Arrays.stream(values)
                    .map(CatalystTypeConverters::convertToCatalyst)
                    .toArray()));
            return this;
        }

        public Result build() {
            return of(schema, rows.iterator());
        }
    }
}

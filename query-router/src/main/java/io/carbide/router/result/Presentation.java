package io.carbide.router.result;

import io.carbide.state.error.CarbideException;
import java.util.List;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Turns the outcome of a translated statement back into the terms of the text that the client wrote. */
public interface Presentation {
    Presentation AS_IT_IS = new Presentation() {};

    default List<ResultColumn> columns(StructType schema) {
        return ResultColumn.of(schema);
    }

    /** A type as DESCRIBE spells it, changed as {@link #columns} changes types. */
    default String typeName(String described) {
        return described;
    }

    /** Gives values of the types that {@link #columns} names. */
    default List<@Nullable Object> row(List<@Nullable Object> values, StructType schema) {
        return values;
    }

    default CarbideException failure(CarbideException failure) {
        return failure;
    }
}

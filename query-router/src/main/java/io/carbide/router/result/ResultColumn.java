package io.carbide.router.result;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** A column of a statement's result. */
public record ResultColumn(String name, DataType type) {
    public static List<ResultColumn> of(StructType schema) {
        return Arrays.stream(schema.fields())
                .map(field -> new ResultColumn(field.name(), field.dataType()))
                .toList();
    }
}

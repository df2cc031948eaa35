package io.carbide.router.format;

import com.google.common.collect.Streams;
import io.carbide.router.result.ResultColumn;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructType;

/** The columns of a result or the fields of a struct, under names that differ. */
final class Fields {
    private Fields() {}

    static List<ResultColumn> of(List<ResultColumn> columns) {
        List<String> names =
                ColumnKeys.of(columns.stream().map(ResultColumn::name).toList());
        return Streams.zip(names.stream(), columns.stream().map(ResultColumn::type), ResultColumn::new)
                .toList();
    }

    static List<ResultColumn> of(StructType struct) {
        return of(ResultColumn.of(struct));
    }

    /** An empty map has keys of no type, and Parquet and Arrow want keys that are never NULL. */
    static DataType keysOf(MapType map) {
        return map.keyType() instanceof NullType ? DataTypes.StringType : map.keyType();
    }
}

package io.carbide.ingest.file;

import io.carbide.engine.interop.Scala;
import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Map;
import java.util.function.Function;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.StructsToJson;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * A column of a Parquet file. Its values are written out as text, so that they pass the same checks as any file's.
 *
 * @param stored the type in which Spark reads the values
 * @param unit what a timestamp counts; null for other columns
 * @param local whether timestamps are wall-clock times, to be read in the load's zone
 */
record ParquetColumn(DataType stored, @Nullable ChronoUnit unit, boolean local) implements Serializable {
    /** Spark gives a timestamp in microseconds, but one in nanoseconds as a plain number. */
    static ParquetColumn of(DataType stored, Type column) {
        ChronoUnit unit = stored instanceof TimestampType ? ChronoUnit.MICROS : null;
        if (column.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation timestamp
                && stored instanceof AtomicType) {
            return new ParquetColumn(stored, unit == null ? ChronoUnit.NANOS : unit, !timestamp.isAdjustedToUTC());
        }
        return new ParquetColumn(stored, unit, false);
    }

    DataType type() {
        return unit == null ? stored : DataTypes.TimestampType;
    }

    /** Writes a value that is not null. */
    Function<Object, String> writer() {
        ChronoUnit counted = unit;
        if (counted != null) {
            return count -> {
                String utc = Instant.EPOCH.plus((Long) count, counted).toString();
                return local ? utc.substring(0, utc.length() - 1) : utc;
            };
        }
        if (stored instanceof DateType) {
            return days -> LocalDate.ofEpochDay((Integer) days).toString();
        }
        if (stored instanceof DecimalType) {
            return value -> ((Decimal) value).toJavaBigDecimal().toPlainString();
        }
        if (stored instanceof BinaryType) {
            return bytes -> Base64.getEncoder().encodeToString((byte[]) bytes);
        }
        if (stored instanceof AtomicType) {
            return Object::toString;
        }
        Map<String, String> options =
                Map.of("timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX", "ignoreNullFields", "false");
        StructsToJson json =
                new StructsToJson(Scala.scalaMap(options), new BoundReference(0, stored, false), Option.apply("UTC"));
        return value -> json.nullSafeEval(value).toString();
    }
}

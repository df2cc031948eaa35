package io.carbide.store.table;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.TimeTexts;
import io.carbide.engine.interop.Scala;
import io.carbide.state.error.ErrorCode;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Base64;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.JsonToStructs;
import org.apache.spark.sql.catalyst.expressions.StructsToJson;
import org.apache.spark.sql.catalyst.expressions.UnBase64;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/** Converts between a column's values and their form in the files: base64 for BINARY, and JSON for nested types. */
public final class StoredForm {
    private static final Option<String> UTC = Option.apply("UTC");

    private StoredForm() {}

    public static Expression encode(Column column, Expression value) {
        if (column.type().equals(column.storedType())) {
            return value;
        }
        if (column.type() instanceof BinaryType) {
            // With no line breaks, and in the form that can be evaluated without the optimizer.
            return new Base64(value, false).replacement();
        }
        Expression json = toJson(value);
        Expression refusal = Apply.failure(
                DataTypes.StringType,
                ErrorCode.INVALID_VALUE,
                "Column " + column.name().replace("%", "%%") + " cannot store %s exactly",
                json);
        return new If(new EqualNullSafe(toJson(decode(column, json)), json), json, refusal);
    }

    public static Expression decode(Column column, Expression stored) {
        if (column.type().equals(column.storedType())) {
            return stored;
        }
        return column.type() instanceof BinaryType
                ? new UnBase64(stored)
                : new JsonToStructs(column.type(), options(), stored, UTC);
    }

    private static Expression toJson(Expression value) {
        return new StructsToJson(options(), value, UTC);
    }

    /** An option also keeps the optimizer from cancelling to_json against from_json, and with them the check. */
    private static scala.collection.immutable.Map<String, String> options() {
        return Scala.scalaMap(Map.of(
                "timestampFormat",
                "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX",
                TimeTexts.OWN_JSON,
                "true",
                "ignoreNullFields",
                "false",
                // Otherwise a field named _corrupt_record would never be read.
                "columnNameOfCorruptRecord",
                "carbide.corrupt"));
    }
}

package io.carbide.engine.released;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SchemaOfCsv;
import org.apache.spark.sql.catalyst.expressions.SchemaOfJson;
import org.apache.spark.sql.catalyst.expressions.TypeOf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;

/**
 * Lets the functions that give a type as text {@link TypeNames spell it} as Spark 3.1 did.
 *
 * <pre>
 * schema_of_csv('2025-03-01')   is STRUCT&lt;`_c0`: STRING&gt;,   where Spark 3.5 has STRUCT&lt;_c0: DATE&gt;
 * </pre>
 *
 * Each call is a constant, and stays one.
 */
final class NameTypesAsReleased {
    private NameTypesAsReleased() {}

    static Expression rewrite(Expression call) {
        if (call instanceof TypeOf type && type.child().dataType().existsRecursively(NullType.class::isInstance)) {
            return Expressions.literalOf(TypeNames.of(type.child().dataType()));
        }
        if (call instanceof SchemaOfCsv csv) {
            Map<String, String> options = new HashMap<>(Scala.map(csv.options()));
            options.putIfAbsent("preferDate", "false");
            options.putIfAbsent("timestampFormat", "yyyy-MM-dd'T'HH:mm:ss[.SSS][XXX]");
            return quoted(new SchemaOfCsv(csv.child(), Scala.scalaMap(options)));
        }
        return call instanceof SchemaOfJson ? quoted(call) : call;
    }

    private static Expression quoted(Expression schema) {
        return Expressions.literalOf(
                TypeNames.quoted(DataType.fromDDL(schema.eval(null).toString())));
    }
}

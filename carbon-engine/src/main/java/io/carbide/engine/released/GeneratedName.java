package io.carbide.engine.released;

import org.apache.spark.sql.catalyst.expressions.Expression;

final class GeneratedName {
    static String of(Expression e) {
        return org.apache.spark.sql.catalyst.util.package$.MODULE$.toPrettySQL(e);
    }
}

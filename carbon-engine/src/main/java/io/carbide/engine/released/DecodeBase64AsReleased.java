package io.carbide.engine.released;

import org.apache.commons.codec.binary.Base64;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnBase64;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Lets {@code unbase64} read what Spark 3.1 read: the alphabet for URLs too, and as much as it can of damaged text.
 *
 * <pre>
 * unbase64('-_8')   becomes   unbase64('+/8='),   where Spark 3.5 drops the two signs and fails
 * </pre>
 *
 * Plain Base64 gives the same bytes, and {@code to_binary} stays strict.
 */
record DecodeBase64AsReleased() implements Adjustment {
    static Expression rewrite(Expression call) {
        return call instanceof UnBase64 decoding && !decoding.failOnError()
                ? new DecodeBase64AsReleased().ofText(call, 0)
                : call;
    }

    @Override
    public Object apply(Object text) {
        return UTF8String.fromBytes(Base64.encodeBase64(Base64.decodeBase64(((UTF8String) text).getBytes())));
    }
}

package io.carbide.presto.function;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbide.engine.catalyst.Expressions;
import java.time.Duration;
import java.time.Period;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import scala.Option;

/** Functions of text that need more than the {@link Library} gives. */
final class TextCalls {
    private static final int MAX_LISTED_BYTES = 1 << 20;
    private static final Pattern SPECIFIER = Pattern.compile("%(?:%|[\\d$<#+ ,(.-]*+)");
    private static final Pattern HUGE = Pattern.compile("[1-9]\\d{6}");

    private TextCalls() {}

    /** A prefix is Spark's own function, which pruning knows. */
    static Expression substr(Call call) {
        boolean isPrefix = call.size() == 3
                && call.type(0) instanceof StringType
                && call.get(1) instanceof Literal start
                && Objects.equals(start.value(), 1)
                && call.get(2) instanceof Literal length
                && length.value() instanceof Integer
                && call.type(1).equals(DataTypes.IntegerType)
                && call.type(2).equals(DataTypes.IntegerType);
        return isPrefix ? new Substring(call.get(0), call.get(1), call.get(2)) : Library.resolve(call);
    }

    static Expression startsWith(Call call) {
        call.require(call.size() == 2
                && call.is(0, StringType.class::isInstance)
                && call.is(1, StringType.class::isInstance));
        return new StartsWith(
                call.convert(call.get(0), DataTypes.StringType), call.convert(call.get(1), DataTypes.StringType));
    }

    /** For the functions whose document may be JSON as well as text. */
    static Expression onJsonText(Call call) {
        Expression[] arguments = call.arguments().toArray(Expression[]::new);
        if (call.type(0).equals(SqlTypes.JSON)) {
            arguments[0] = new GetStructField(call.get(0), 0, Option.empty());
        }
        return Library.resolve(call.with(arguments));
    }

    /** Java's {@link java.util.Formatter}, as in Trino. */
    static Expression format(Call call) {
        call.require(call.size() > 1 && call.is(0, StringType.class::isInstance));
        List<DataType> types =
                call.arguments().stream().map(Expression::dataType).toList();
        call.require(types.stream().allMatch(type -> Casts.isPossible(type, DataTypes.StringType)));
        Dialect dialect = call.dialect();
        return call.computeWithNulls(DataTypes.StringType, values -> {
            if (values.orNull(0) == null) {
                return null;
            }
            checkArgument(
                    SPECIFIER.matcher(values.text(0)).results().noneMatch(found -> HUGE.matcher(found.group())
                            .find()),
                    "a width or precision is too large");
            Object[] arguments = IntStream.range(1, values.size())
                    .mapToObj(i -> values.orNull(i) instanceof Duration || values.orNull(i) instanceof Period
                            ? Casts.text(values.get(i), types.get(i), dialect)
                            : values.orNull(i))
                    .toArray();
            return String.format(Locale.US, values.text(0), arguments);
        });
    }

    /** listagg, from the array of its values and the separator. */
    static Expression listed(Call call) {
        DataType element = ((ArrayType) call.type(0)).elementType();
        call.named("listagg")
                .with(Expressions.literal(null, element))
                .require(element instanceof StringType || element instanceof NullType);
        return call.compute(DataTypes.StringType, values -> {
            List<?> present = values.list(0).stream().filter(Objects::nonNull).toList();
            String text = present.stream().map(String.class::cast).collect(Collectors.joining(values.text(1)));
            checkArgument(text.getBytes(UTF_8).length <= MAX_LISTED_BYTES, "the result of listagg is longer than 1 MB");
            return present.isEmpty() ? null : text;
        });
    }
}

package io.carbide.engine.assign;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * Values on their way to a column whose type is not known yet. They travel in structs with field names that no table
 * has, so that nothing converts them before the write does.
 *
 * <pre>
 * 1.5, 2.25, 7   travel as   (1.5, NULL, NULL), (NULL, 2.25, NULL), (NULL, NULL, 7)
 * </pre>
 */
public final class PendingValues {
    /** An instant, and what a column of text takes in its place. */
    public static final StructType TIME_WITH_TEXT =
            new StructType().add("$instant", DataTypes.TimestampType).add("$text", DataTypes.StringType);

    private static final String OF_TYPE = "$of_type_";

    private PendingValues() {}

    /** Gives the values one type, which has a field for each of theirs. If they have one already, they stay as they are. */
    public static List<Expression> keptApart(List<Expression> values) {
        List<DataType> types = values.stream()
                .map(value -> value.dataType().asNullable())
                .filter(type -> !(type instanceof NullType))
                .distinct()
                .toList();
        if (types.size() < 2) {
            return values;
        }
        StructType any = DataTypes.createStructType(IntStream.range(0, types.size())
                .mapToObj(at -> DataTypes.createStructField(OF_TYPE + at, types.get(at), true))
                .toList());
        return values.stream()
                .map(value -> value.dataType() instanceof NullType
                        ? value
                        : new Apply(
                                "kept_apart",
                                value,
                                any,
                                new IntoField(types.indexOf(value.dataType().asNullable()), types.size())))
                .toList();
    }

    private record IntoField(int position, int width) implements Apply.Body {
        @Override
        public Object apply(Object value) {
            Object[] fields = new Object[width];
            fields[position] = value;
            return Expressions.row(fields);
        }

        @Override
        public boolean isPartOfItsCaller() {
            return true;
        }
    }

    static boolean isPending(DataType type) {
        return type.sameType(TIME_WITH_TEXT) || isKeptApart(type);
    }

    private static boolean isKeptApart(DataType type) {
        return type instanceof StructType any
                && any.nonEmpty()
                && any.apply(0).name().equals(OF_TYPE + 0);
    }

    /** @param conversion gives a value that is not pending the type {@code to} */
    public static Expression convert(Expression given, DataType to, UnaryOperator<Expression> conversion) {
        if (given.dataType().sameType(TIME_WITH_TEXT)) {
            return conversion.apply(field(given, to instanceof StringType ? 1 : 0));
        }
        if (!isKeptApart(given.dataType())) {
            return conversion.apply(given);
        }
        return new Coalesce(Scala.seq(IntStream.range(0, ((StructType) given.dataType()).size())
                .mapToObj(at -> convert(field(given, at), to, conversion))
                .toList()));
    }

    private static Expression field(Expression struct, int position) {
        return new GetStructField(struct, position, Option.empty());
    }
}

package io.carbide.presto.function;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterables;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.ArrayExcept;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.ConcatWs;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.CreateMap;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Reverse;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Arrays, maps and rows. Positions count from 1. */
final class Containers {
    static final int MAX_GENERATED = 10_000;

    private Containers() {}

    static Expression array(Call call) {
        return new CreateArray(Scala.seq(call.unified().arguments()), false);
    }

    static Expression map(Call call) {
        if (call.size() == 0) {
            return new CreateMap(Scala.emptySeq(), false);
        }
        call.require(call.size() == 2);
        return call.compute(DataTypes.createMapType(element(call, 0), element(call, 1)), values -> {
            checkArgument(values.list(0).size() == values.list(1).size(), "the keys and values differ in number");
            Map<Object, Object> map = new LinkedHashMap<>();
            for (Object key : values.list(0)) {
                checkArgument(key != null && !map.containsKey(key), "the key %s is NULL or repeated", key);
                map.put(key, values.list(1).get(map.size()));
            }
            return map;
        });
    }

    /** {@code x[n]} with a number written out, which may also pick a row's field. */
    static Expression fieldOrSubscript(Call call) {
        if (!SqlTypes.isRow(call.type(0))) {
            return subscript(call.named("subscript"));
        }
        int position = call.get(1) instanceof Literal literal && literal.value() instanceof Integer number ? number : 0;
        call.named("subscript")
                .require(position >= 1
                        && position <= SqlTypes.parts(call.type(0)).size());
        return new GetStructField(call.get(0), position - 1, Option.empty());
    }

    static Expression subscript(Call call) {
        if (call.type(0) instanceof MapType) {
            return lookUp(call, true);
        }
        return call.require(call.is(1, SqlTypes::isInteger)).compute(element(call, 0), values -> {
            int size = values.list(0).size();
            long position = values.whole(1);
            checkArgument(position >= 1 && position <= size, "%s is not a position from 1 to %s", position, size);
            return values.list(0).get((int) position - 1);
        });
    }

    static Expression elementAt(Call call) {
        call.require(call.size() == 2);
        if (call.type(0) instanceof MapType) {
            return lookUp(call, false);
        }
        return call.require(call.is(1, SqlTypes::isInteger)).compute(element(call, 0), values -> {
            long index = indexOf(values.whole(1), values.list(0));
            return index < 0 || index >= values.list(0).size()
                    ? null
                    : values.list(0).get((int) index);
        });
    }

    private static long indexOf(long position, List<?> array) {
        checkArgument(position != 0, "positions start at 1");
        return position > 0 ? position - 1 : array.size() + position;
    }

    private static Expression lookUp(Call call, boolean required) {
        MapType map = (MapType) call.type(0);
        DataType key = call.commonType(List.of(map.keyType(), call.type(1)));
        Expression entries = key.equals(map.keyType())
                ? call.get(0)
                : call.convert(call.get(0), DataTypes.createMapType(key, map.valueType()));
        return call.with(entries, call.convert(call.get(1), key)).compute(map.valueType(), values -> {
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) values.get(0)).entrySet()) {
                if (Boolean.TRUE.equals(ValueOrder.equal(entry.getKey(), values.get(1)))) {
                    return entry.getValue();
                }
            }
            checkArgument(!required, "the map has no key %s", values.get(1));
            return null;
        });
    }

    static Expression cardinality(Call call) {
        call.require(call.size() == 1 && (call.type(0) instanceof ArrayType || call.type(0) instanceof MapType));
        return call.convert(new Size(call.get(0), false), DataTypes.LongType);
    }

    static Expression contains(Call call) {
        return arrayAndElement(call)
                .compute(DataTypes.BooleanType, values -> ValueOrder.contains(values.list(0), values.get(1)));
    }

    static Expression position(Call call) {
        return arrayAndElement(call)
                .compute(
                        DataTypes.LongType,
                        values -> 1
                                + Iterables.indexOf(
                                        values.list(0),
                                        element -> Boolean.TRUE.equals(ValueOrder.equal(element, values.get(1)))));
    }

    private static Call arrayAndElement(Call call) {
        DataType type = call.require(call.size() == 2).commonType(List.of(element(call, 0), call.type(1)));
        return call.with(call.convert(call.get(0), DataTypes.createArrayType(type)), call.convert(call.get(1), type));
    }

    static Expression join(Call call) {
        DataType type = element(call, 0);
        Dialect dialect = call.dialect();
        call.require(call.size() <= 3 && SqlTypes.parts(type).isEmpty() && !(type instanceof BinaryType));
        call.require(
                call.is(1, StringType.class::isInstance) && call.is(call.size() - 1, StringType.class::isInstance));
        return call.compute(DataTypes.StringType, values -> values.list(0).stream()
                .filter(element -> element != null || values.size() == 3)
                .map(element -> element == null ? values.text(2) : Casts.text(element, type, dialect))
                .collect(Collectors.joining(values.text(1))));
    }

    static Expression max(Call call) {
        return extreme(call, 1);
    }

    static Expression min(Call call) {
        return extreme(call, -1);
    }

    private static Expression extreme(Call call, int sign) {
        return call.require(call.size() == 1).compute(element(call, 0), values -> {
            List<?> array = values.list(0);
            return array.isEmpty() || array.contains(null)
                    ? null
                    : Collections.max(array, (left, right) -> sign * ValueOrder.compare(left, right));
        });
    }

    static Expression slice(Call call) {
        call.require(call.size() == 3 && call.is(1, SqlTypes::isInteger) && call.is(2, SqlTypes::isInteger));
        return call.compute(DataTypes.createArrayType(element(call, 0)), values -> {
            checkArgument(values.whole(2) >= 0, "the length is negative");
            long start = indexOf(values.whole(1), values.list(0));
            return start < 0
                    ? List.of()
                    : values.list(0).stream().skip(start).limit(values.whole(2)).toList();
        });
    }

    static Expression repeat(Call call) {
        call.require(call.size() == 2 && call.is(1, SqlTypes::isInteger));
        return call.computeWithNulls(DataTypes.createArrayType(call.type(0)), values -> {
            if (values.orNull(1) == null) {
                return null;
            }
            checkArgument(
                    values.whole(1) >= 0 && values.whole(1) <= MAX_GENERATED, "the count must be from 0 to 10000");
            return Collections.nCopies((int) values.whole(1), values.orNull(0));
        });
    }

    /** Finishes an array from which Spark has removed the repeats that it sees, as one instant in two zones is not. */
    static Expression eachInstantOnce(Call call) {
        return SqlTypes.holdsZoned(call.type(0))
                ? call.compute(call.type(0), values -> without(values.list(0), List.of()))
                : call.get(0);
    }

    static Expression except(Call call) {
        return SqlTypes.holdsZoned(call.type(0))
                ? call.unified().compute(call.commonType(), values -> without(values.list(0), values.list(1)))
                : new ArrayExcept(call.get(0), call.get(1));
    }

    private static List<?> without(List<?> elements, List<?> unwanted) {
        Set<Object> seen = unwanted.stream().map(ValueOrder::hashable).collect(Collectors.toCollection(HashSet::new));
        return elements.stream()
                .filter(element -> seen.add(ValueOrder.hashable(element)))
                .toList();
    }

    static Expression reverse(Call call) {
        call.require(call.size() == 1 && call.is(0, type -> type instanceof ArrayType || type instanceof StringType));
        return new Reverse(call.get(0));
    }

    /** Joins strings, bytes or arrays; beside an array, any other value counts as an array of one. */
    static Expression concat(Call call) {
        call.require(call.size() > 0);
        if (call.arguments().stream().anyMatch(part -> part.dataType() instanceof ArrayType)) {
            Expression[] arrays = call.arguments().stream()
                    .map(part -> part.dataType() instanceof ArrayType || part.dataType() instanceof NullType
                            ? part
                            : array(call.with(part)))
                    .toArray(Expression[]::new);
            return new Concat(Scala.seq(call.with(arrays).unified().arguments()));
        }
        DataType type = call.commonType();
        call.require(type instanceof StringType || type instanceof BinaryType || type instanceof NullType);
        return new Concat(Scala.seq(call.unified().arguments()));
    }

    static Expression concatWithSeparator(Call call) {
        call.require(call.size() > 1 && call.is(0, StringType.class::isInstance));
        call.require(IntStream.range(1, call.size())
                .allMatch(i -> call.is(i, type -> type instanceof StringType || type instanceof ArrayType)));
        return new ConcatWs(Scala.seq(call.arguments()));
    }

    /** The rows of UNNEST as one array. Its arguments are read side by side, and the shorter ones give NULL. */
    static Expression unnest(Call call) {
        boolean numbered = call.name().equals("unnest_numbered");
        List<List<DataType>> columns = call.arguments().stream()
                .map(input -> columnsOf(call, input.dataType()))
                .toList();
        StructType row = new StructType();
        for (DataType column : Iterables.concat(columns)) {
            row = row.add("_col" + row.size(), column);
        }
        int[] widths = columns.stream().mapToInt(List::size).toArray();
        Boolean[] spread = call.arguments().stream()
                .map(input -> input.dataType() instanceof MapType
                        || SqlTypes.isRow(SqlTypes.parts(input.dataType()).get(0)))
                .toArray(Boolean[]::new);
        DataType type = DataTypes.createArrayType(numbered ? row.add("_col" + row.size(), DataTypes.LongType) : row);
        return call.computeWithNulls(type, values -> {
            List<List<?>> inputs =
                    values.all().stream().<List<?>>map(Containers::entries).toList();
            List<List<Object>> rows = new ArrayList<>();
            for (int index = 0;
                    index < inputs.stream().mapToInt(List::size).max().orElse(0);
                    index++) {
                List<Object> fields = new ArrayList<>();
                for (int input = 0; input < inputs.size(); input++) {
                    Object entry =
                            index < inputs.get(input).size() ? inputs.get(input).get(index) : null;
                    fields.addAll(
                            entry != null && spread[input]
                                    ? (List<?>) entry
                                    : Collections.nCopies(widths[input], entry));
                }
                fields.add(index + 1L);
                rows.add(fields);
            }
            return rows;
        });
    }

    private static List<DataType> columnsOf(Call call, DataType input) {
        call.require(input instanceof ArrayType || input instanceof MapType);
        List<DataType> parts = SqlTypes.parts(input);
        return input instanceof ArrayType && SqlTypes.isRow(parts.get(0)) ? SqlTypes.parts(parts.get(0)) : parts;
    }

    private static List<?> entries(@Nullable Object input) {
        if (input instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
                    .toList();
        }
        return input == null ? List.of() : (List<?>) input;
    }

    private static DataType element(Call call, int index) {
        call.require(call.is(index, ArrayType.class::isInstance));
        return call.type(index) instanceof ArrayType array ? array.elementType() : DataTypes.NullType;
    }
}

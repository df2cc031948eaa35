package io.carbide.presto.function;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CaseFormat;
import com.google.common.base.Throwables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.ObjectArrays;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.jspecify.annotations.Nullable;

/**
 * The functions with fixed signatures. Each is a method that is not private, named in camel case, whose Java types
 * stand for SQL's; a first parameter of type {@link Dialect} is filled in. {@link Temporal} takes a date or either
 * timestamp, and as a result means the type that was given. NULL for any argument gives NULL.
 */
final class Library {
    private static final Map<Type, DataType> TYPES = Map.ofEntries(
            Map.entry(boolean.class, DataTypes.BooleanType),
            Map.entry(Boolean.class, DataTypes.BooleanType),
            Map.entry(int.class, DataTypes.IntegerType),
            Map.entry(long.class, DataTypes.LongType),
            Map.entry(Long.class, DataTypes.LongType),
            Map.entry(double.class, DataTypes.DoubleType),
            Map.entry(String.class, DataTypes.StringType),
            Map.entry(byte[].class, DataTypes.BinaryType),
            Map.entry(LocalDate.class, DataTypes.DateType),
            Map.entry(LocalTime.class, SqlTypes.TIME),
            Map.entry(Json.class, SqlTypes.JSON),
            Map.entry(Instant.class, DataTypes.TimestampType),
            Map.entry(ZonedDateTime.class, SqlTypes.ZONED),
            Map.entry(Duration.class, SqlTypes.DAY_TO_SECOND),
            Map.entry(Period.class, SqlTypes.YEAR_TO_MONTH));

    private static final List<Method> METHODS = Stream.of(
                    MathFunctions.class,
                    StringFunctions.class,
                    RegexpFunctions.class,
                    BinaryFunctions.class,
                    JsonFunctions.class,
                    UrlFunctions.class,
                    UnitFunctions.class,
                    TimeFunctions.class,
                    TimeFormats.class,
                    Sequences.class)
            .flatMap(functions -> Arrays.stream(functions.getDeclaredMethods()))
            .filter(method -> !Modifier.isPrivate(method.getModifiers()) && !method.isSynthetic())
            .sorted(Comparator.comparing(Method::toString).reversed())
            .toList();

    private static final ListMultimap<String, Method> BY_NAME = Multimaps.index(
            METHODS, method -> CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, method.getName()));

    private Library() {}

    static Set<String> names() {
        return BY_NAME.keySet();
    }

    static Expression resolve(Call call) {
        Optional<Method> found = BY_NAME.get(call.name()).stream()
                .filter(method -> accepts(method, call))
                .findFirst();
        call.require(found.isPresent());
        Method method = found.orElseThrow();
        List<Class<?>> parameters = parameters(method);
        DataType time = call.commonType(IntStream.range(0, call.size())
                .filter(i -> parameters.get(i) == Temporal.class)
                .mapToObj(call::type)
                .toList());
        Expression[] arguments = IntStream.range(0, call.size())
                .mapToObj(i -> call.convert(call.get(i), sqlType(parameters.get(i), time)))
                .toArray(Expression[]::new);
        // A Method cannot be sent to an executor; its place in the list can.
        int index = METHODS.indexOf(method);
        Dialect dialect = call.dialect();
        return call.with(arguments)
                .compute(
                        sqlType(method.getGenericReturnType(), time),
                        values -> invoke(METHODS.get(index), dialect, values));
    }

    private static List<Class<?>> parameters(Method method) {
        return Arrays.stream(method.getParameterTypes())
                .filter(type -> type != Dialect.class)
                .toList();
    }

    private static boolean accepts(Method method, Call call) {
        List<Class<?>> parameters = parameters(method);
        return parameters.size() == call.size()
                && IntStream.range(0, call.size()).allMatch(i -> {
                    DataType wanted = sqlType(parameters.get(i), SqlTypes.ZONED);
                    return SqlTypes.common(call.type(i), wanted).equals(Optional.of(wanted));
                });
    }

    private static DataType sqlType(Type type, DataType time) {
        if (type instanceof ParameterizedType list) {
            return DataTypes.createArrayType(sqlType(list.getActualTypeArguments()[0], time));
        }
        if (type == Temporal.class) {
            return time instanceof NullType ? DataTypes.TimestampType : time;
        }
        return requireNonNull(TYPES.get(type), type::getTypeName);
    }

    private static @Nullable Object invoke(Method method, Dialect dialect, Arguments values) {
        Object[] arguments = values.all().toArray();
        try {
            return method.invoke(
                    null,
                    method.getParameterCount() > values.size() ? ObjectArrays.concat(dialect, arguments) : arguments);
        } catch (ReflectiveOperationException e) {
            Throwables.throwIfUnchecked(Objects.requireNonNullElse(e.getCause(), e));
            throw new IllegalStateException(e);
        }
    }
}

package io.carbide.presto.function;

import io.carbide.engine.interop.Scala;
import io.carbide.presto.function.Operation.Body;
import io.carbide.presto.function.Operation.Kernel;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.CarbideException.Position;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;

/** A call whose arguments Spark has resolved, with the means to check their types and build what computes it. */
record Call(String name, Dialect dialect, List<Expression> arguments) {
    int size() {
        return arguments.size();
    }

    Expression get(int index) {
        require(index < size());
        return arguments.get(index);
    }

    DataType type(int index) {
        return get(index).dataType();
    }

    /** Whether an argument has a type of this kind, as a bare NULL always has. */
    boolean is(int index, Predicate<DataType> kind) {
        return type(index) instanceof NullType || kind.test(type(index));
    }

    Call with(Expression... others) {
        return new Call(name, dialect, List.of(others));
    }

    Call named(String other) {
        return new Call(other, dialect, arguments);
    }

    Call require(boolean fits) {
        if (fits) {
            return this;
        }
        String types = arguments.stream()
                .map(argument -> SqlTypes.name(argument.dataType(), dialect.flavor()))
                .collect(Collectors.joining(", "));
        Origin origin = CurrentOrigin.get();
        Position position = origin.line().isEmpty() || origin.startPosition().isEmpty()
                ? null
                : new Position(
                        (Integer) origin.line().get(),
                        (Integer) origin.startPosition().get() + 1);
        throw new CarbideException(
                ErrorCode.INVALID_STATEMENT, "Cannot apply " + name + " to (" + types + ")", position, null);
    }

    DataType commonType() {
        return commonType(arguments.stream().map(Expression::dataType).toList());
    }

    DataType commonType(List<DataType> types) {
        DataType common = DataTypes.NullType;
        for (DataType type : types) {
            Optional<DataType> next = SqlTypes.common(common, type);
            require(next.isPresent());
            common = next.orElseThrow();
        }
        return common;
    }

    /** The same call with every argument converted to their common type. */
    Call unified() {
        DataType common = commonType();
        return new Call(
                name,
                dialect,
                arguments.stream().map(argument -> convert(argument, common)).toList());
    }

    /** Only a cast that a statement asks for rounds a timestamp. */
    Expression convert(Expression value, DataType type) {
        Dialect exact = Casts.holdsTimestamp(type) ? dialect.withMicros() : dialect;
        return Casts.cast(new Call("cast", exact, List.of(value)), type);
    }

    /** Computes on the arguments, unless one is NULL. */
    Expression compute(DataType type, Body body) {
        return new Operation(new Kernel(name, type, dialect, true), body, Scala.seq(arguments));
    }

    Expression computeWithNulls(DataType type, Body body) {
        return new Operation(new Kernel(name, type, dialect, false), body, Scala.seq(arguments));
    }
}

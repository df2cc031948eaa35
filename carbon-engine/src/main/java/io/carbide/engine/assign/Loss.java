package io.carbide.engine.assign;

import com.google.common.base.Utf8;
import io.carbide.engine.catalyst.Expressions;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/** Tells whether a cast has made another value of the one that it was given. Values are in Catalyst's representation. */
@FunctionalInterface
interface Loss extends Serializable {
    /** @throws IllegalArgumentException for text of which the cast has ignored a part that means nothing */
    boolean occurred(Object given, Object stored);

    /** Empty if the cast keeps every value that it does not refuse. */
    static Optional<Loss> between(DataType from, DataType to, ZoneId zone) {
        if (from.sameType(to)) {
            return Optional.empty();
        }
        if (to instanceof NumericType number) {
            return NumberLoss.between(from, number);
        }
        if (from instanceof StringType && to instanceof DatetimeType) {
            return Optional.of(new TimeTextLoss(to, zone));
        }
        if (from instanceof DatetimeType && !(from instanceof DateType) && to instanceof DatetimeType) {
            Expression back = Expressions.cast(new BoundReference(0, to, false), from, zone);
            return Optional.of((given, stored) -> !given.equals(back.eval(Expressions.row(stored))));
        }
        if (from instanceof BinaryType && to instanceof StringType) {
            return Optional.of((given, stored) -> !Utf8.isWellFormed((byte[]) given));
        }
        if (from instanceof ArrayType given && to instanceof ArrayType stored) {
            return inElements(given.elementType(), stored.elementType(), zone);
        }
        if (from instanceof MapType given && to instanceof MapType stored) {
            return inEntries(given, stored, zone);
        }
        return from instanceof StructType given && to instanceof StructType stored && given.size() == stored.size()
                ? anyOf(IntStream.range(0, given.size()).mapToObj(at -> inField(at, given, stored, zone)))
                : Optional.empty();
    }

    private static Optional<Loss> inElements(DataType from, DataType to, ZoneId zone) {
        return between(from, to, zone).map(loss -> (given, stored) -> {
            ArrayData before = (ArrayData) given;
            ArrayData after = (ArrayData) stored;
            return IntStream.range(0, before.numElements())
                    .anyMatch(at -> !before.isNullAt(at)
                            && (after.isNullAt(at) || loss.occurred(before.get(at, from), after.get(at, to))));
        });
    }

    private static Optional<Loss> inEntries(MapType from, MapType to, ZoneId zone) {
        Optional<Loss> inKeys = inElements(from.keyType(), to.keyType(), zone)
                .map(loss ->
                        (given, stored) -> loss.occurred(((MapData) given).keyArray(), ((MapData) stored).keyArray()));
        Optional<Loss> inValues = inElements(from.valueType(), to.valueType(), zone)
                .map(loss -> (given, stored) ->
                        loss.occurred(((MapData) given).valueArray(), ((MapData) stored).valueArray()));
        return anyOf(Stream.of(inKeys, inValues));
    }

    private static Optional<Loss> inField(int at, StructType from, StructType to, ZoneId zone) {
        DataType givenType = from.fields()[at].dataType();
        DataType storedType = to.fields()[at].dataType();
        return between(givenType, storedType, zone).map(loss -> (given, stored) -> {
            InternalRow before = (InternalRow) given;
            InternalRow after = (InternalRow) stored;
            return !before.isNullAt(at)
                    && (after.isNullAt(at) || loss.occurred(before.get(at, givenType), after.get(at, storedType)));
        });
    }

    private static Optional<Loss> anyOf(Stream<Optional<Loss>> parts) {
        return parts.flatMap(Optional::stream)
                .reduce((first, second) ->
                        (given, stored) -> first.occurred(given, stored) || second.occurred(given, stored));
    }
}

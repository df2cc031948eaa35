package io.carbide.partition.scheme;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Schemes on the one column, c, of a table. */
final class Schemes {
    private Schemes() {}

    static Column column(DataType type) {
        return Column.of(1, "c", type);
    }

    static TableDefinition table(DataType type) {
        return TableDefinition.of(new TableName("db", "t"), List.of(column(type)));
    }

    static Partitions empty(Scheme.Kind kind, DataType type) {
        return new Partitions(Scheme.empty(kind, List.of(1), ZoneOffset.UTC, null, 5), table(type));
    }

    static Partitions ranges(String bounds) {
        return added(empty(Scheme.Kind.RANGE, DataTypes.IntegerType), bounds);
    }

    static Partitions lists(String values) {
        return added(empty(Scheme.Kind.LIST, DataTypes.StringType), values);
    }

    static Partitions interval(String step, DataType type, ZoneId zone) {
        Interval width = Interval.parse(step, column(type));
        return new Partitions(Scheme.empty(Scheme.Kind.RANGE, List.of(1), zone, width, 0), table(type));
    }

    static Partitions interval(String step) {
        return interval(step, DataTypes.IntegerType, ZoneOffset.UTC);
    }

    static Partitions added(Partitions before, String values) {
        return applied(before, new Reshape(before).add(ValueLists.parse(values)));
    }

    /** The partitions after one write of these values. */
    static Partitions written(Partitions before, Object... values) {
        Locator locator = new Locator(before);
        Placement placement = new Placement(before, 0);
        placement.assign(
                Stream.of(values).map(locator::apply).map(Schemes::groupKey).toList());
        return applied(before, before.with(placement.created()));
    }

    static UnsafeRow groupKey(long value) {
        UnsafeRow row = new UnsafeRow(1);
        row.pointTo(new byte[2 * Long.BYTES], 2 * Long.BYTES);
        row.setLong(0, value);
        return row;
    }

    static Partitions applied(Partitions before, Scheme changed) {
        return new Partitions(changed, table(before.column().type()));
    }

    static Partition withId(Partitions partitions, long id) {
        return partitions.scheme().partitions().stream()
                .filter(partition -> partition.id() == id)
                .findAny()
                .orElseThrow();
    }

    /** Leaves out the default partition, which always reads the same. */
    static List<String> described(Partitions partitions) {
        return partitions.scheme().partitions().stream()
                .skip(1)
                .map(partitions::describe)
                .toList();
    }

    static void assertRefused(ThrowingCallable call, String message) {
        assertThatThrownBy(call).hasMessage(message).isInstanceOfSatisfying(CarbideException.class, e -> assertThat(
                        e.code())
                .isEqualTo(ErrorCode.INVALID_PARTITION));
    }
}

package io.carbide.store.scan;

import io.carbide.store.file.PartnerFilter;
import io.carbide.store.file.RowIndex;
import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * The keys of a join's finished side, by which a scan on its other side skips files, pages and rows.
 *
 * @param values exactly the keys if they are few, and otherwise the range in which they lie
 * @param numbers each key as {@link PartnerFilter} takes it
 */
public record PartnerKeys(ValueSet values, boolean isExact, long[] numbers) implements Serializable {
    /** Where a scan gets the keys when it starts. Two are equal only if they give the same keys. */
    public interface Source {
        PartnerKeys fetch();
    }

    /** Whether values of the type are equal only if they are stored alike. */
    public static boolean existFor(DataType type) {
        return type instanceof IntegralType || type instanceof DateType || type instanceof StringType;
    }

    /** @param key is bound to the rows. NULL has no partner, and is left out */
    public static PartnerKeys of(Iterator<InternalRow> rows, Expression key) {
        LongStream.Builder numbers = LongStream.builder();
        Set<Key> few = new HashSet<>();
        Key least = null;
        Key greatest = null;
        while (rows.hasNext()) {
            Object value = key.eval(rows.next());
            if (value == null) {
                continue;
            }
            Key next = value instanceof UTF8String text
                    ? new Key.Text(text.copy().getBytes())
                    : new Key.Whole(((Number) value).longValue());
            numbers.add(next instanceof Key.Whole whole ? whole.value() : PartnerFilter.numberOf((UTF8String) value));
            least = least == null || next.compareTo(least) < 0 ? next : least;
            greatest = greatest == null || next.compareTo(greatest) > 0 ? next : greatest;
            if (few.size() <= RowIndex.MAX_KEYS) {
                few.add(next);
            }
        }
        boolean isExact = few.size() <= RowIndex.MAX_KEYS;
        return new PartnerKeys(
                isExact || greatest == null ? ValueSet.ofKeys(few) : ValueSet.range(least, greatest.next()),
                isExact,
                numbers.build().toArray());
    }

    public static PartnerKeys unionOf(List<PartnerKeys> parts) {
        return new PartnerKeys(
                ValueSet.unionOf(parts.stream().map(PartnerKeys::values).toList()),
                parts.stream().allMatch(PartnerKeys::isExact),
                parts.stream()
                        .flatMapToLong(part -> Arrays.stream(part.numbers))
                        .toArray());
    }

    /** Empty if {@link #values} says it all. */
    Optional<PartnerFilter> filterOn(int column, boolean isSteady) {
        return isExact ? Optional.empty() : Optional.of(new PartnerFilter(column, numbers, isSteady));
    }
}

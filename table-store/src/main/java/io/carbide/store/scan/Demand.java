package io.carbide.store.scan;

import com.google.common.collect.Sets;
import io.carbide.store.values.TimeGrain;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.DateType;
import org.jspecify.annotations.Nullable;

/**
 * What a summary of a table needs in order to serve a query, without any value. Columns are given by id. The names of the
 * components are part of history's stored format.
 */
public record Demand(Set<Grouping> keys, Set<Total> totals) {
    /** @param period present if the column's times are wanted only by that */
    public record Grouping(int column, TimeGrain.@Nullable Period period) {
        public static Grouping of(TimeGrain grain) {
            boolean isWholeColumn = grain.column().dataType() instanceof DateType
                    && grain.period().liesWithin(TimeGrain.Period.DAY);
            return new Grouping(grain.column().ordinal(), isWholeColumn ? null : grain.period());
        }

        /** Whether a summary with this key can stand in for one with the other. */
        public boolean gives(Grouping other) {
            return column == other.column
                    && (period == null || (other.period != null && period.liesWithin(other.period)));
        }
    }

    /** @param function as SQL writes it */
    public record Total(String function, int column) {
        /** Whatever is kept of a column counts its values too. */
        public boolean gives(Total other) {
            return column == other.column && (function.equals(other.function) || other.function.equals("count"));
        }
    }

    public boolean gives(Demand other) {
        return other.keys.stream().allMatch(wanted -> keys.stream().anyMatch(key -> key.gives(wanted)))
                && other.totals.stream().allMatch(wanted -> totals.stream().anyMatch(total -> total.gives(wanted)));
    }

    /** The least that gives both. */
    public Demand with(Demand other) {
        return new Demand(
                finest(Sets.union(keys, other.keys), Grouping::gives),
                finest(Sets.union(totals, other.totals), Total::gives));
    }

    private static <T> Set<T> finest(Set<T> all, BiPredicate<T, T> gives) {
        return all.stream()
                .filter(one -> all.stream().noneMatch(other -> !other.equals(one) && gives.test(other, one)))
                .collect(Collectors.toUnmodifiableSet());
    }
}

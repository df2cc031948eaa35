package io.carbide.partition.scheme;

import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.TableDefinition;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * How a table's rows are divided among the partitions of one {@link Level}. It is stored with the table's definition.
 *
 * @param columns ids; only a Hive-style scheme can have more than one
 * @param zone in which timestamps in bounds and intervals are read and shown
 * @param interval present if range partitions are created as rows arrive
 * @param partitions the default one first, then ranges in ascending order or lists as they were written
 * @param lastId the highest id ever given
 */
public record Scheme(
        Kind kind,
        List<Integer> columns,
        String zone,
        @Nullable Interval interval,
        List<Partition> partitions,
        long lastId) {
    public static final int MAX_PARTITIONS = 50_000;
    /** The physical id of every file of a table that has no scheme. */
    public static final long UNPARTITIONED = 0;

    public enum Kind {
        RANGE,
        LIST,
        HASH,
        /** One partition for each combination of values that has rows. */
        HIVE
    }

    public Scheme {
        checkSize(partitions.size());
        partitions = List.copyOf(partitions);
    }

    public static void checkSize(long partitions) {
        if (partitions > MAX_PARTITIONS) {
            throw ErrorCode.INVALID_PARTITION.error(
                    "A table can have at most %d partitions, and this one would have %d", MAX_PARTITIONS, partitions);
        }
    }

    /** A scheme that has no partitions yet but the default one, or for a hash all of them. */
    public static Scheme empty(
            Kind kind, List<Integer> columns, ZoneId zone, @Nullable Interval interval, int hashPartitions) {
        checkSize(hashPartitions);
        int count =
                switch (kind) {
                    case RANGE, LIST -> 1;
                    case HASH -> hashPartitions;
                    case HIVE -> 0;
                };
        return new Scheme(
                kind,
                columns,
                zone.getId(),
                interval,
                LongStream.range(0, count).mapToObj(Partition::bare).toList(),
                Math.max(0, count - 1));
    }

    /** That of the first level. */
    public static Optional<Scheme> of(TableDefinition table) {
        return Level.FIRST.schemeOf(table);
    }

    public ZoneId zoneId() {
        return ZoneId.of(zone);
    }

    public boolean usesZone(TableDefinition table) {
        return columns.stream().anyMatch(id -> table.column(id).type() instanceof TimestampType);
    }

    /** The id of the first column, which for all but Hive-style schemes is the only one. */
    public int column() {
        return columns.get(0);
    }

    /** Whether partitions are created as rows arrive. */
    public boolean grows() {
        return kind == Kind.HIVE || interval != null;
    }

    public boolean hasDefault() {
        return kind == Kind.RANGE || kind == Kind.LIST;
    }

    public Scheme withLastId(long id) {
        return new Scheme(kind, columns, zone, interval, partitions, id);
    }

    public Scheme withPartitions(List<Partition> changed) {
        return new Scheme(
                kind,
                columns,
                zone,
                interval,
                changed,
                changed.stream().mapToLong(Partition::id).reduce(lastId, Math::max));
    }
}

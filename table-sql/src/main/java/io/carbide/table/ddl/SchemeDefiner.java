package io.carbide.table.ddl;

import io.carbide.partition.scheme.Interval;
import io.carbide.partition.scheme.Partitions;
import io.carbide.partition.scheme.Reshape;
import io.carbide.partition.scheme.Scheme;
import io.carbide.partition.scheme.ValueLists;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the partition scheme of a CREATE TABLE. */
final class SchemeDefiner {
    private SchemeDefiner() {}

    static Scheme define(TableDefinition table, List<String> names, TableOptions options, ZoneId sessionZone) {
        List<Column> columns =
                names.stream().map(name -> partitionColumn(table, name)).toList();
        ColumnTypes.checkDistinct(columns);
        ZoneId zone = options.takeZone("PARTITION_ZONE").orElse(sessionZone);
        Optional<String> step = options.take("PARTITION_INTERVAL");
        Scheme.Kind kind = options.take("PARTITION_TYPE")
                .map(SchemeDefiner::kindOf)
                .orElse(step.isPresent() ? Scheme.Kind.RANGE : Scheme.Kind.HIVE);
        if (kind != Scheme.Kind.HIVE && columns.size() != 1) {
            throw ErrorCode.INVALID_PARTITION.error(
                    "%s partitions take exactly one column, not %s", kind, String.join(" and ", names));
        }
        if (kind != Scheme.Kind.RANGE && step.isPresent()) {
            throw ErrorCode.INVALID_PARTITION.error("PARTITION_INTERVAL is for RANGE partitions, not %s", kind);
        }
        int hashed = kind == Scheme.Kind.HASH
                ? options.takeCount("NUM_PARTITIONS", Scheme.MAX_PARTITIONS)
                        .orElseThrow(() -> missing(kind, "NUM_PARTITIONS"))
                : 0;
        Interval interval =
                step.map(text -> Interval.parse(text, columns.get(0))).orElse(null);
        Scheme scheme = Scheme.empty(kind, columns.stream().map(Column::id).toList(), zone, interval, hashed);
        if (!scheme.hasDefault()) {
            return scheme;
        }
        Optional<String> values = options.take(kind + "_INFO");
        if (values.isEmpty() && interval == null) {
            throw missing(kind, kind + "_INFO");
        }
        return values.map(text -> new Reshape(new Partitions(scheme, table)).add(ValueLists.parse(text)))
                .orElse(scheme);
    }

    private static Column partitionColumn(TableDefinition table, String name) {
        Column column = table.findColumn(name)
                .orElseThrow(() -> ErrorCode.INVALID_PARTITION.error(
                        "PARTITIONED BY names %s, which is not a column of the table", name));
        if (column.isStoredAsLongText()) {
            throw ErrorCode.INVALID_PARTITION.error(
                    "Cannot partition by %s, which is %s",
                    name, column.longText() ? "a long string" : column.type().sql());
        }
        return column;
    }

    private static Scheme.Kind kindOf(String text) {
        return Stream.of(Scheme.Kind.RANGE, Scheme.Kind.LIST, Scheme.Kind.HASH)
                .filter(kind -> kind.name().equalsIgnoreCase(text.strip()))
                .findAny()
                .orElseThrow(() -> ErrorCode.INVALID_PARTITION.error(
                        "PARTITION_TYPE must be RANGE, LIST or HASH, not '%s'", text));
    }

    private static CarbideException missing(Scheme.Kind kind, String property) {
        return ErrorCode.INVALID_PARTITION.error("%s partitions need the property %s", kind, property);
    }
}

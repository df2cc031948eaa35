package io.carbide.table.ddl;

import io.carbide.partition.mapping.DeclaredMapping;
import io.carbide.partition.scheme.Interval;
import io.carbide.partition.scheme.Level;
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
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the partition schemes of a CREATE TABLE or a REPARTITION BY. */
final class SchemeDefiner {
    /** The properties that make a scheme, at either level. */
    static final Pattern PROPERTIES = Pattern.compile(
            "(?i)(sub)?partition_(type|interval|zone)|(subpartition_)?((range|list)_info|num_partitions)");

    private final TableDefinition table;
    private final TableOptions options;
    private final Level level;

    private SchemeDefiner(TableDefinition table, TableOptions options, Level level) {
        this.table = table;
        this.options = options;
        this.level = level;
    }

    /** The table with these partitions in place of any that it has. */
    static TableDefinition define(TableDefinition table, List<String> names, TableOptions options, ZoneId sessionZone) {
        TableDefinition bare = Level.SECOND.detach(Level.FIRST.detach(DeclaredMapping.withTargetsStored(table)));
        if (names.isEmpty()) {
            return bare;
        }
        List<Column> columns =
                names.stream().map(name -> partitionColumn(table, name)).toList();
        if (Set.copyOf(columns).size() < columns.size()) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "Cannot partition by a column twice: %s", String.join(", ", names));
        }
        ZoneId zone = zoneOf(table).orElse(sessionZone);
        SchemeDefiner upper = new SchemeDefiner(table, options, Level.FIRST);
        SchemeDefiner lower = new SchemeDefiner(table, options, Level.SECOND);
        if (!lower.namesKind()) {
            return Level.FIRST.attach(upper.scheme(columns, zone), bare);
        }
        if (columns.size() != 2 || !upper.namesKind()) {
            throw ErrorCode.INVALID_PARTITION.error(
                    "Two levels of partitions need two partition columns, and a PARTITION_TYPE or a PARTITION_INTERVAL for the first");
        }
        Scheme first = upper.scheme(columns.subList(0, 1), zone);
        return Level.SECOND.attach(
                lower.scheme(columns.subList(1, 2), first.zoneId()), Level.FIRST.attach(first, bare));
    }

    /** The zone in which the table's days have begun so far, if it has partitions by a timestamp. */
    private static Optional<ZoneId> zoneOf(TableDefinition table) {
        return Stream.of(Level.values())
                .flatMap(level -> level.schemeOf(table).stream())
                .filter(scheme -> scheme.usesZone(table))
                .map(Scheme::zoneId)
                .findFirst();
    }

    private boolean namesKind() {
        return options.has(level.property("PARTITION_TYPE")) || options.has(level.property("PARTITION_INTERVAL"));
    }

    private Scheme scheme(List<Column> columns, ZoneId defaultZone) {
        ZoneId zone = options.takeZone(level.property("PARTITION_ZONE")).orElse(defaultZone);
        Optional<String> step = options.take(level.property("PARTITION_INTERVAL"));
        Scheme.Kind kind = options.take(level.property("PARTITION_TYPE"))
                .map(this::kindOf)
                .orElse(step.isPresent() ? Scheme.Kind.RANGE : Scheme.Kind.HIVE);
        if (kind != Scheme.Kind.HIVE && columns.size() != 1) {
            throw ErrorCode.INVALID_PARTITION.error(
                    "%s partitions take exactly one column, not %s. A second level needs a SUBPARTITION_TYPE or a SUBPARTITION_INTERVAL",
                    kind, columns.stream().map(Column::name).collect(Collectors.joining(" and ")));
        }
        if (kind != Scheme.Kind.RANGE && step.isPresent()) {
            throw ErrorCode.INVALID_PARTITION.error(
                    "%s is for RANGE partitions, not %s", level.property("PARTITION_INTERVAL"), kind);
        }
        int hashed = kind == Scheme.Kind.HASH
                ? options.takeCount(level.property("NUM_PARTITIONS"), Scheme.MAX_PARTITIONS)
                        .orElseThrow(() -> missing(kind, "NUM_PARTITIONS"))
                : 0;
        Interval interval =
                step.map(text -> Interval.parse(text, columns.get(0), level)).orElse(null);
        Scheme scheme = Scheme.empty(kind, columns.stream().map(Column::id).toList(), zone, interval, hashed);
        if (!scheme.hasDefault()) {
            return scheme;
        }
        Optional<String> values = options.take(level.property(kind + "_INFO"));
        if (values.isEmpty() && interval == null) {
            throw missing(kind, kind + "_INFO");
        }
        return values.map(text -> new Reshape(new Partitions(scheme, table)).add(ValueLists.parse(text)))
                .orElse(scheme);
    }

    private static Column partitionColumn(TableDefinition table, String name) {
        Column column = table.findColumn(name)
                .orElseThrow(() -> ErrorCode.INVALID_PARTITION.error(
                        "Cannot partition by %s, which is not a column of the table", name));
        if (column.isStoredAsLongText()) {
            throw ErrorCode.INVALID_PARTITION.error(
                    "Cannot partition by %s, which is %s",
                    name, column.longText() ? "a long string" : column.type().sql());
        }
        return column;
    }

    private Scheme.Kind kindOf(String text) {
        return Stream.of(Scheme.Kind.RANGE, Scheme.Kind.LIST, Scheme.Kind.HASH)
                .filter(kind -> kind.name().equalsIgnoreCase(text.strip()))
                .findAny()
                .orElseThrow(() -> ErrorCode.INVALID_PARTITION.error(
                        "%s must be RANGE, LIST or HASH, not '%s'", level.property("PARTITION_TYPE"), text));
    }

    private CarbideException missing(Scheme.Kind kind, String property) {
        return ErrorCode.INVALID_PARTITION.error("%s partitions need the property %s", kind, level.property(property));
    }
}

package io.carbide.table.ddl;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementHandler;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.PartitionSemantics;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.Setting;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.scheme.Leaf;
import io.carbide.partition.scheme.Level;
import io.carbide.partition.scheme.Levels;
import io.carbide.partition.scheme.Partition;
import io.carbide.partition.scheme.Partitions;
import io.carbide.partition.scheme.Scheme;
import io.carbide.store.TableStore;
import io.carbide.store.Targets;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableName;
import io.carbide.store.values.Constraint;
import io.carbide.table.write.PartitionClause;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.catalyst.analysis.UnresolvedPartitionSpec;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ShowPartitions;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Some;

/**
 * The statements that tell how a table's rows are spread.
 *
 * <pre>
 * SHOW PARTITIONS t [PARTITION (column = value, ...) | LEVEL { 1 | 2 }]
 * SHOW PARTITION SIZES ON t
 * SHOW SEGMENTS ON t
 * </pre>
 */
public record PartitionListings(TableStore store) implements StatementParser, StatementHandler {
    private static final String PARTITIONS = "partition STRING, rows BIGINT, bytes BIGINT, files INT";

    @Override
    public Optional<Command> parse(Tokens tokens) {
        if (tokens.accept("SHOW", "PARTITIONS")) {
            List<String> name = tokens.isAtName() ? tokens.qualifiedName() : List.of();
            if (!tokens.accept("LEVEL")) {
                return Optional.empty();
            }
            if (!tokens.isAt("1") && !tokens.isAt("2")) {
                throw tokens.unexpected("1 or 2");
            }
            Level level = Level.values()[tokens.integer() - 1];
            return command(name, table -> level(table, level), tokens);
        }
        boolean showsSizes = tokens.accept("SHOW", "PARTITION", "SIZES");
        if (!showsSizes && !tokens.accept("SHOW", "SEGMENTS")) {
            return Optional.empty();
        }
        if (!tokens.accept("FOR", "TABLE")) {
            tokens.expect("ON");
        }
        return command(
                tokens.qualifiedName(), showsSizes ? PartitionListings::sizes : PartitionListings::segments, tokens);
    }

    private Optional<Command> command(List<String> name, Function<Snapshot, Result> show, Tokens tokens) {
        tokens.expectEnd();
        return Optional.of(Command.needing(
                Privilege.SELECT,
                name,
                context -> show.apply(store.pins(context).get(TableName.of(name, context)))));
    }

    @Override
    public Optional<Command> takeOver(LogicalPlan parsed, StatementContext context) {
        if (!(parsed instanceof ShowPartitions show)) {
            return Optional.empty();
        }
        Map<String, Option<String>> values = new LinkedHashMap<>();
        Scala.optional(show.pattern()).ifPresent(pattern -> Scala.map(((UnresolvedPartitionSpec) pattern).spec())
                .forEach((column, value) -> values.put(column, new Some<>(value))));
        return Targets.storedTable(parsed, store, context).map(name -> running -> {
            Snapshot table = store.pins(running).get(name);
            Levels levels = Levels.require(table);
            return values.isEmpty() && isOneHash(levels)
                    ? hashed(table, levels.at(Level.FIRST))
                    : leaves(
                            table,
                            levels,
                            PartitionClause.of(values, table.definition(), running)
                                    .constraint(),
                            namesAsHive(running) ? Partitions::describeAsHive : Partitions::describe);
        });
    }

    private static boolean namesAsHive(StatementContext context) {
        return context.partitionSemantics() == PartitionSemantics.AS_ON_PARQUET
                && Setting.HIVE_LISTINGS.is(
                        "hive", context.session().sessionState().conf());
    }

    private static boolean isOneHash(Levels levels) {
        return levels.present().size() == 1 && levels.at(Level.FIRST).scheme().kind() == Scheme.Kind.HASH;
    }

    /** In the form of CarbonData 1.x. */
    private static Result hashed(Snapshot table, Partitions partitions) {
        Result.Builder result = Result.table(PARTITIONS);
        addSizes(result, table.files(), partitions.column().name() + " = HASH_NUMBER(" + partitions.size() + ")");
        List<Long> ids =
                partitions.scheme().partitions().stream().map(Partition::id).toList();
        return result.row("partitionIds = " + ids, null, null, null).build();
    }

    private static Result leaves(
            Snapshot table, Levels levels, Constraint wanted, BiFunction<Partitions, Partition, String> text) {
        Result.Builder result = Result.table(PARTITIONS);
        boolean isHiveStyle = levels.at(Level.FIRST).scheme().kind() == Scheme.Kind.HIVE;
        Function<Leaf, String> name = leaf -> describe(leaf, levels, text);
        levels.matching(wanted, table.files()).stream()
                .sorted(Comparator.comparing(leaf -> isHiveStyle ? name.apply(leaf) : ""))
                .forEach(leaf -> addSizes(result, leaf.filesIn(table.files()), name.apply(leaf)));
        return result.build();
    }

    private static String describe(Leaf leaf, Levels levels, BiFunction<Partitions, Partition, String> text) {
        return levels.present().stream()
                .map(level -> text.apply(levels.at(level), leaf.at(level)))
                .collect(Collectors.joining(" / "));
    }

    private static Result level(Snapshot table, Level level) {
        Levels levels = Levels.require(table);
        Partitions partitions = levels.at(level);
        ListMultimap<Long, DataFile> files =
                Multimaps.index(table.files(), file -> levels.ownerOf(file.partition(), level));
        Result.Builder result = Result.table(PARTITIONS);
        partitions
                .scheme()
                .partitions()
                .forEach(partition -> addSizes(result, files.get(partition.id()), partitions.describe(partition)));
        return result.build();
    }

    /** Unlike SHOW PARTITIONS, it has the same form for every scheme, and one row for a table without any. */
    private static Result sizes(Snapshot table) {
        Result.Builder result = Result.table("id BIGINT, " + PARTITIONS);
        Levels.of(table)
                .ifPresentOrElse(
                        levels -> levels.leaves(table.files())
                                .forEach(leaf -> addSizes(
                                        result,
                                        leaf.filesIn(table.files()),
                                        leaf.id(),
                                        describe(leaf, levels, Partitions::describeValues))),
                        () -> addSizes(result, table.files(), null, null));
        return result.build();
    }

    private static Result segments(Snapshot table) {
        Result.Builder result = Result.table("segment BIGINT, rows BIGINT, bytes BIGINT, files INT");
        table.files().stream()
                .collect(Collectors.groupingBy(DataFile::segment, TreeMap::new, Collectors.toList()))
                .forEach((segment, files) -> addSizes(result, files, segment));
        return result.build();
    }

    private static void addSizes(Result.Builder result, List<DataFile> files, @Nullable Object... names) {
        result.row(ArrayUtils.addAll(
                names,
                files.stream().mapToLong(DataFile::liveRows).sum(),
                files.stream().mapToLong(DataFile::bytes).sum(),
                files.size()));
    }
}

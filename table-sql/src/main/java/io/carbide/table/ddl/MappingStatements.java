package io.carbide.table.ddl;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.sql.Excerpt;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.mapping.DeclaredMapping;
import io.carbide.partition.mapping.MappingFunction;
import io.carbide.partition.mapping.Mappings;
import io.carbide.partition.scheme.Leaf;
import io.carbide.partition.scheme.Level;
import io.carbide.partition.scheme.Levels;
import io.carbide.store.TableStore;
import io.carbide.store.Transaction;
import io.carbide.store.file.ValueSummary;
import io.carbide.store.scan.TableScan;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.Index;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import io.carbide.table.write.Alteration;
import io.carbide.table.write.RowChecks;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * <pre>
 * CREATE MAPPING [IF NOT EXISTS] ON t (column) [[TO column] AS expression]
 * DROP MAPPING [IF EXISTS] ON t (column)
 * SHOW MAPPINGS ON t
 * </pre>
 */
public final class MappingStatements implements StatementParser {
    private static final int SAMPLED_VALUES = 200;

    private final TableStore store;

    public MappingStatements(TableStore store) {
        this.store = store;
    }

    @Override
    public Optional<Command> parse(Tokens tokens) {
        if (tokens.accept("SHOW", "MAPPINGS")) {
            List<String> table = Clauses.onTable(tokens);
            tokens.expectEnd();
            return Optional.of(Command.needing(
                    Privilege.SELECT,
                    table,
                    context -> show(store.pins(context).get(TableName.of(table, context)), context)));
        }
        boolean creates = tokens.accept("CREATE", "MAPPING");
        if (!creates && !tokens.accept("DROP", "MAPPING")) {
            return Optional.empty();
        }
        boolean isConditional = creates ? tokens.accept("IF", "NOT", "EXISTS") : tokens.accept("IF", "EXISTS");
        List<String> table = Clauses.onTable(tokens);
        String name = Clauses.oneColumn(tokens);
        Optional<String> target = creates && tokens.accept("TO") ? Optional.of(tokens.name()) : Optional.empty();
        if (target.isPresent() && !tokens.isAt("AS")) {
            throw tokens.unexpected("AS");
        }
        Optional<Excerpt> expression =
                creates && tokens.accept("AS") ? Optional.of(tokens.remainingText()) : Optional.empty();
        tokens.expectEnd();
        return Alteration.revealing(store, table, (transaction, context) -> {
            TableDefinition definition = transaction.definition();
            boolean isMapped = definition
                    .findColumn(name)
                    .filter(found -> Mappings.isMapped(definition, found.id()))
                    .isPresent();
            if (isConditional && isMapped == creates) {
                return;
            }
            Column column = definition.column(name);
            if (expression.isPresent()) {
                transaction.define(expression
                        .get()
                        .read(text -> Mappings.declare(
                                definition, column, target.map(definition::column), text, context.zone(), context)));
                checkRows(transaction, context);
            } else if (creates) {
                BuildIndex.run(transaction, Mappings.learned(definition, column), context);
            } else {
                transaction.define(Mappings.drop(definition, column));
            }
        });
    }

    private static void checkRows(Transaction transaction, StatementContext context) {
        List<MappingFunction> mappings = MappingFunction.of(transaction.definition(), context);
        LogicalPlan checked = RowChecks.enforceMappings(
                TableScan.read(transaction.base(), transaction.base().files()),
                transaction.definition(),
                mappings.subList(mappings.size() - 1, mappings.size()));
        if (!transaction.base().files().isEmpty()) {
            // The check rides on the first column, so counting its values runs it on every row.
            NamedExpression count = Expressions.count(checked.output().head());
            context.collect(new Aggregate(Scala.emptySeq(), Scala.seqOf(count), checked));
        }
    }

    private static Result show(Snapshot snapshot, StatementContext context) {
        TableDefinition table = snapshot.definition();
        Result.Builder result = Result.table(
                "column STRING, kind STRING, expression STRING, zone STRING, serves STRING, partitions_per_value DOUBLE, partitions INT");
        List<Leaf> leaves = Levels.of(snapshot)
                .map(levels -> levels.leaves(snapshot.files()))
                .orElse(List.of());
        for (MappingFunction function : MappingFunction.of(snapshot, context)) {
            DeclaredMapping mapping = function.mapping();
            boolean needsName = !mapping.computesTheOnlyPartitionColumn(table);
            result.row(
                    table.column(mapping.column()).name(),
                    needsName ? "declared to " + table.column(mapping.target()).name() : "declared",
                    mapping.expressionIn(table),
                    mapping.zone(),
                    function.preservesOrder() ? "equality, ranges" : "equality",
                    needsName ? leavesPerValue(snapshot, leaves, mapping) : Double.valueOf(1),
                    leaves.size());
        }
        for (Column column : table.columns()) {
            if (table.hasIndex(Index.Kind.VALUES, column.id())) {
                result.row(
                        column.name(),
                        "learned",
                        null,
                        null,
                        "equality, ranges",
                        partitionsPerValue(snapshot, leaves, column),
                        leaves.size());
            }
        }
        return result.build();
    }

    /** A value of the mapped column decides one partition column, and leaves open the others. */
    private static @Nullable Double leavesPerValue(Snapshot snapshot, List<Leaf> leaves, DeclaredMapping mapping) {
        int at = Level.columnsOf(snapshot.definition()).indexOf(mapping.target());
        if (at < 0 || leaves.isEmpty()) {
            return null;
        }
        boolean isHiveStyle = leaves.get(0).path().size() == 1;
        long choices = leaves.stream()
                .map(leaf -> isHiveStyle
                        ? leaf.path().get(0).values().get(at)
                        : leaf.path().get(at))
                .distinct()
                .count();
        return Math.round(100.0 * leaves.size() / choices) / 100.0;
    }

    /** How many partitions a filter on one stored value keeps, on average over values spread evenly across those learned. */
    private static @Nullable Double partitionsPerValue(Snapshot snapshot, List<Leaf> leaves, Column column) {
        List<ValueSet> learned = leaves.stream()
                .map(leaf -> ValueSet.unionOf(leaf.filesIn(snapshot.files()).stream()
                        .map(file -> ValueSummary.of(file, column.id(), snapshot.cache()))
                        .toList()))
                .toList();
        List<Key> values = learned.stream()
                .flatMap(set -> set.ranges().stream())
                .map(ValueSet.Range::low)
                .filter(Objects::nonNull)
                .sorted()
                .distinct()
                .toList();
        int step = 1 + values.size() / SAMPLED_VALUES;
        OptionalDouble average = IntStream.iterate(0, i -> i < values.size(), i -> i + step)
                .mapToLong(i -> learned.stream()
                        .filter(set -> set.contains(values.get(i)))
                        .count())
                .average();
        return average.isPresent() ? Math.round(100 * average.getAsDouble()) / 100.0 : null;
    }
}

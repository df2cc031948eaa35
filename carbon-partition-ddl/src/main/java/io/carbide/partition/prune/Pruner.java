package io.carbide.partition.prune;

import io.carbide.engine.statement.Setting;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.mapping.MappingFunction;
import io.carbide.partition.scheme.Leaf;
import io.carbide.partition.scheme.Level;
import io.carbide.partition.scheme.Levels;
import io.carbide.store.file.FileCache;
import io.carbide.store.file.ValueSummary;
import io.carbide.store.scan.PartitionChoice;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.scan.TableScan;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Index;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.text.TextSearch;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.Constraint.Within;
import io.carbide.store.values.Constraints;
import io.carbide.store.values.ValueSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Chooses the partitions and files of one scan, for Spark's plans and for lookups alike.
 *
 * <pre>
 * to_date(start_time) = '2025-03-14'   derives   call_day = '2025-03-14'   and keeps March
 * </pre>
 *
 * A partition is left out only if the scheme or a mapping proves that none of its rows passes the filter.
 */
public final class Pruner {
    private final TableScan scan;
    private final StatementContext context;
    private final Snapshot snapshot;
    private final TableDefinition table;
    private final boolean derives;
    private final List<String> derived = new ArrayList<>();

    public Pruner(TableScan scan, SQLConf conf, StatementContext context) {
        this.context = context;
        this.scan = scan;
        this.snapshot = scan.source().snapshot();
        this.table = snapshot.definition();
        this.derives = Setting.DERIVE_PREDICATES.is("true", conf);
    }

    /** Reads conditions on the scan's attributes. */
    static Constraints constraintsOn(TableScan scan) {
        return new Constraints(
                expression -> idOf(expression, scan), scan.source().snapshot().definition()::domainOf);
    }

    private static OptionalInt idOf(Expression expression, TableScan scan) {
        return scan.columnOf(expression).filter(column -> !Column.POSITION.contains(column)).stream()
                .mapToInt(Column::id)
                .findAny();
    }

    public ScanSource prune(Expression filter) {
        ScanSource source = scan.source();
        Constraint constraint = source.constraint()
                .and(constraintsOn(scan).impliedBy(filter))
                .and(TextSearch.impliedBy(filter, table, column -> idOf(column, scan)));
        Levels levels = Levels.of(snapshot).orElse(null);
        if (levels == null) {
            return source.withConstraint(constraint);
        }
        source.partitions().ifPresent(earlier -> derived.addAll(earlier.derivedPredicates()));
        Constraint mapped = derives ? withDeclaredMappings(levels, constraint, filter) : constraint;
        boolean learns = derives && usesLearnedMapping(constraint);
        if (!learns
                && derived.isEmpty()
                && EveryPartition.isLeftBy(mapped, levels)
                && source.files() == snapshot.files()) {
            PartitionChoice all = EveryPartition.of(levels, snapshot.files());
            return new ScanSource(snapshot, source.files(), constraint, Optional.of(all), Optional.empty());
        }
        List<Leaf> kept = new ArrayList<>(levels.matching(mapped, snapshot.files()));
        Set<Long> physicalIds = new HashSet<>();
        kept.forEach(leaf -> physicalIds.addAll(leaf.physicalIds()));
        List<DataFile> files = filesIn(physicalIds);
        if (learns) {
            FileCache cache = ValueSummary.cacheFor(files, constraint, snapshot.cache());
            files = files.stream()
                    .filter(file -> constraint.mayHold(leaf -> mayHold(file, leaf, cache)))
                    .toList();
            Set<Long> matched = files.stream().map(DataFile::partition).collect(Collectors.toSet());
            // Which partitions are left would tell whether a hidden row has the value.
            if (!isFilteredForReader() && kept.removeIf(leaf -> Collections.disjoint(matched, leaf.physicalIds()))) {
                derived.add(PredicateText.of(levels, kept));
            }
        }
        PartitionChoice choice = new PartitionChoice(
                kept.stream().map(Leaf::id).toList(),
                levels.count(snapshot.files().partitions()),
                derived.stream().distinct().toList());
        return new ScanSource(snapshot, files, constraint, Optional.of(choice), Optional.empty());
    }

    private boolean isFilteredForReader() {
        return context.guard().mayRestrict()
                && context.guard()
                        .viewer()
                        .isFiltered(table.name().database(), table.name().table());
    }

    private List<DataFile> filesIn(Set<Long> partitions) {
        List<DataFile> files = scan.source().files();
        // The files of a write under way may lie in partitions that the snapshot does not have yet.
        return files instanceof FileSet committed
                ? committed.only(partitions)
                : files.stream()
                        .filter(file -> partitions.contains(file.partition()) || file.segment() > snapshot.version())
                        .toList();
    }

    private Constraint withDeclaredMappings(Levels levels, Constraint stated, Expression filter) {
        List<MappingFunction> mappings = MappingFunction.of(snapshot, context);
        Set<Integer> named = stated.columns();
        if (mappings.stream()
                .allMatch(function -> function.preservesOrder()
                        && !named.contains(function.mapping().column()))) {
            return stated;
        }
        // An order-preserving expression is understood anyway; any other stands for the column that it computes.
        Map<Expression, Integer> formulas = new HashMap<>();
        mappings.stream()
                .filter(function -> !function.preservesOrder())
                .forEach(function -> formulas.put(
                        function.applyTo(scan.attributeOf(function.mapping().column()))
                                .canonicalized(),
                        function.mapping().target()));
        Constraint constraint = stated;
        if (!formulas.isEmpty()) {
            Constraints withFormulas = new Constraints(
                    expression -> {
                        Integer target = formulas.get(expression.canonicalized());
                        return target == null ? idOf(expression, scan) : OptionalInt.of(target);
                    },
                    table::domainOf);
            constraint = stated.and(withFormulas.impliedBy(filter));
        }
        for (Level level : levels.present()) {
            for (Column target : levels.at(level).columns()) {
                constraint = carriedOver(constraint, mappings, target);
                ValueSet values = constraint.valuesOf(target.id());
                if (!values.withNull().equals(stated.valuesOf(target.id()).withNull())) {
                    derived.add(PredicateText.of(
                            target, values, levels.at(level).scheme().zoneId()));
                }
            }
        }
        return constraint;
    }

    private static Constraint carriedOver(Constraint stated, List<MappingFunction> mappings, Column target) {
        Constraint constraint = stated;
        for (MappingFunction function : mappings) {
            if (function.mapping().target() == target.id()) {
                constraint = constraint.replaceLeaves(
                        leaf -> leaf.column() == function.mapping().column()
                                ? leaf.and(Constraint.within(target.id(), function.image(leaf.values())))
                                : leaf);
            }
        }
        return constraint;
    }

    private boolean usesLearnedMapping(Constraint constraint) {
        return !table.indexes().isEmpty()
                && !constraint
                        .replaceLeaves(leaf ->
                                isLearned(leaf) && !leaf.values().equals(ValueSet.NOT_NULL) ? leaf : Constraint.TRUE)
                        .equals(Constraint.TRUE);
    }

    private boolean isLearned(Within leaf) {
        return table.hasIndex(Index.Kind.VALUES, leaf.column());
    }

    private boolean mayHold(DataFile file, Within leaf, FileCache cache) {
        return !isLearned(leaf) || ValueSummary.of(file, leaf.column(), cache).overlaps(leaf.values());
    }
}

package io.carbide.governance.usage;

import com.google.common.base.Suppliers;
import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Barrier;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.FilesTable;
import io.carbide.engine.statement.RestrictTables;
import io.carbide.engine.views.HideNewFields;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.usage.PlanUsage.Ancestor;
import io.carbide.governance.usage.PlanUsage.Derivation;
import io.carbide.governance.usage.PlanUsage.Purpose;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.scan.SessionTables;
import io.carbide.store.scan.TableScan;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.ResolvedInlineTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FileSourceMetadataAttribute;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.Stack;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.Deduplicate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Except;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Intersect;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LateralJoin;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.plans.logical.SetOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.collection.Seq;

/**
 * Follows each column from its table up through an analyzed plan.
 *
 * <p>A column counts as used if it reaches the result or if anything is computed or decided by it. One that is only
 * carried along does not, since the analyzer itself lists all columns for USING and ROLLUP. A plan is refused if it has an
 * operator that is not known here, or a column that cannot be followed.
 */
final class TraceColumns {
    static final Set<Class<?>> OPERATORS = Set.of(
            // Tables, and files in place of one.
            DataSourceV2Relation.class,
            HiveTableRelation.class,
            LogicalRelation.class,
            TableScan.class,
            // Rows that come of the statement itself, of a system table or of a load.
            LocalRelation.class,
            LogicalRDD.class,
            OneRowRelation.class,
            Range.class,
            ResolvedInlineTable.class,
            // Row filters and masks. Only the table below them counts.
            Barrier.class,
            // These make columns.
            Aggregate.class,
            CTERelationDef.class,
            CTERelationRef.class,
            Distinct.class,
            Except.class,
            Expand.class,
            Generate.class,
            Intersect.class,
            LateralJoin.class,
            Project.class,
            Union.class,
            View.class,
            Window.class,
            WithCTE.class,
            // These pass their inputs' columns on.
            Deduplicate.class,
            Filter.class,
            GlobalLimit.class,
            Join.class,
            LocalLimit.class,
            Offset.class,
            RebalancePartitions.class,
            Repartition.class,
            RepartitionByExpression.class,
            ResolvedHint.class,
            Sample.class,
            Sort.class,
            SubqueryAlias.class);

    private static final String FILE_DETAILS = FileSourceMetadataAttribute.FILE_SOURCE_METADATA_COL_ATTR_KEY();

    /** The ancestors of the attributes that an operator can name, and of those in the queries around it. */
    private record Scope(Map<ExprId, Set<Ancestor>> own, Map<ExprId, Set<Ancestor>> outer) {
        void add(LogicalPlan input, List<Set<Ancestor>> columns) {
            Iterator<Set<Ancestor>> next = columns.iterator();
            Plans.output(input).forEach(column -> own.merge(column.exprId(), next.next(), TraceColumns::union));
        }

        /** What a subquery of the operator can name. */
        Map<ExprId, Set<Ancestor>> all() {
            Map<ExprId, Set<Ancestor>> all = new HashMap<>(outer);
            own.forEach((id, ancestors) -> all.merge(id, ancestors, TraceColumns::union));
            return all;
        }

        Set<Ancestor> ancestorsOf(Attribute column) {
            Set<Ancestor> ancestors = own.get(column.exprId());
            if (ancestors == null) {
                // It may be a hidden one, so it is not named.
                throw ErrorCode.NOT_SUPPORTED.error(
                        "This statement is not supported: the checks of grants cannot tell where one of its columns comes from");
            }
            return ancestors;
        }
    }

    private final Set<DataName> changed;
    private final Map<Long, Supplier<List<Set<Ancestor>>>> commonTables = new HashMap<>();
    private final Map<DataName, List<String>> tables = new LinkedHashMap<>();
    private final Set<PlanUsage.Use> uses = new LinkedHashSet<>();

    TraceColumns(Set<DataName> changed) {
        this.changed = changed;
    }

    PlanUsage usageOf(LogicalPlan analyzed) {
        if (analyzed instanceof Command) {
            return usageOfCommand(analyzed);
        }
        List<Set<Ancestor>> columns = trace(analyzed, Map.of());
        List<PlanUsage.Output> outputs = new ArrayList<>();
        for (Attribute column : Plans.output(analyzed)) {
            Set<Ancestor> ancestors = columns.get(outputs.size());
            use(ancestors, Purpose.SELECT);
            outputs.add(new PlanUsage.Output(column.name(), ancestors));
        }
        return new PlanUsage(tables, uses, outputs);
    }

    /** A command has no result, so the columns that it merely copies would count as unused. */
    private PlanUsage usageOfCommand(LogicalPlan command) {
        // One that writes no rows reads none. What it takes goes by its kind, before it is analyzed.
        return PlanUsage.rowsWrittenBy(command)
                .map(this::usageOf)
                .orElseGet(() -> new PlanUsage(tables, uses, List.of()));
    }

    /** The ancestors of each of an operator's columns. */
    private List<Set<Ancestor>> trace(LogicalPlan node, Map<ExprId, Set<Ancestor>> outer) {
        if (!OPERATORS.contains(node.getClass())) {
            throw PlanUsage.unknownPart(node.getClass());
        }
        if (node instanceof Barrier) {
            return trace(Barrier.without(node), outer);
        }
        if (node instanceof WithCTE with) {
            // One that is never named reads nothing, and one that is named often is followed once.
            Scala.list(with.cteDefs())
                    .forEach(table ->
                            commonTables.put(table.id(), Suppliers.memoize(() -> trace(table.child(), outer))));
            return trace(with.plan(), outer);
        }
        if (node instanceof CTERelationRef use) {
            Supplier<List<Set<Ancestor>>> table = commonTables.get(use.cteId());
            if (table == null || table.get().size() != use.output().size()) {
                throw PlanUsage.unknownPart(node.getClass());
            }
            return table.get();
        }
        if (node instanceof SubqueryAlias alias && isCatalogs(alias)) {
            DataName name = DataName.ofTable(alias.identifier().qualifier().last(), alias.alias());
            if (name.database().equals(SessionTables.SYSTEM_DATABASE)) {
                return withoutAncestors(node);
            }
            if (isSummary(alias.child())) {
                return trace(alias.child(), outer);
            }
            return Barrier.without(alias.child()) instanceof View view
                    ? merge(List.of(read(name, node), trace(view, outer)))
                    : read(name, node);
        }
        Optional<DataName> scanned = scannedBy(node);
        if (scanned.isPresent()) {
            return changed.contains(scanned.get()) ? withoutAncestors(node) : read(scanned.get(), node);
        }
        if (node instanceof View view && view.child() instanceof Project columns) {
            // Spark casts each column to the type that the view had when it was made.
            Scope scope = new Scope(new HashMap<>(), outer);
            scope.add(columns.child(), trace(columns.child(), outer));
            return project(columns.projectList(), scope, cast -> true);
        }
        List<List<Set<Ancestor>>> inputs = new ArrayList<>();
        Scope scope = new Scope(new HashMap<>(), outer);
        for (LogicalPlan child : Scala.list(node.children())) {
            inputs.add(trace(child, outer));
            scope.add(child, inputs.get(inputs.size() - 1));
        }
        return columnsOf(node, inputs, scope);
    }

    private List<Set<Ancestor>> columnsOf(LogicalPlan node, List<List<Set<Ancestor>>> inputs, Scope scope) {
        if (node instanceof Project project) {
            return project(project.projectList(), scope);
        }
        if (node instanceof Aggregate aggregate) {
            use(aggregate.groupingExpressions(), Purpose.GROUP, scope);
            return project(aggregate.aggregateExpressions(), scope);
        }
        if (node instanceof Union) {
            return merge(inputs);
        }
        if (node instanceof SetOperation || node instanceof Distinct) {
            inputs.forEach(input ->
                    input.forEach(column -> use(column, node instanceof Distinct ? Purpose.GROUP : Purpose.JOIN)));
            return inputs.get(0);
        }
        if (node instanceof Expand expand) {
            return merge(Scala.list(expand.projections()).stream()
                    .map(row -> project(row, scope))
                    .toList());
        }
        if (node instanceof Window window) {
            use(window.partitionSpec(), Purpose.GROUP, scope);
            use(window.orderSpec(), Purpose.SORT, scope);
            return Stream.concat(inputs.get(0).stream(), project(window.windowExpressions(), scope).stream())
                    .toList();
        }
        if (node instanceof ResolvedInlineTable values) {
            return merge(Scala.list(values.rows()).stream()
                    .map(row -> project(row, scope))
                    .toList());
        }
        if (inputs.isEmpty()) {
            return withoutAncestors(node);
        }
        if (node instanceof Generate generate) {
            generate(generate, scope);
        } else if (node instanceof LateralJoin join) {
            LogicalPlan right = join.right().plan();
            scope.add(right, trace(right, scope.all()));
            Scala.optional(join.condition())
                    .ifPresent(condition -> useCondition(condition, List.of(join.left(), right), scope));
        } else {
            useExpressionsOf(node, scope);
        }
        return Plans.output(node).stream().map(scope::ancestorsOf).toList();
    }

    private void useExpressionsOf(LogicalPlan node, Scope scope) {
        for (Expression expression : Scala.list(node.expressions())) {
            if (node instanceof Filter || node instanceof Join) {
                useCondition(expression, joinedBy(node instanceof Filter filter ? filter.child() : node), scope);
            } else {
                use(
                        ancestorsOf(expression, Derivation.COMPUTE, scope),
                        node instanceof Deduplicate ? Purpose.GROUP : Purpose.SORT);
            }
        }
    }

    /** Adds a generator's columns to the scope. Each comes of all its arguments, but stack deals them out in turn. */
    private void generate(Generate node, Scope scope) {
        Set<Ancestor> all = ancestorsOf((Expression) node.generator(), Derivation.COMPUTE, scope);
        use(all, Purpose.SELECT);
        List<Attribute> columns = Scala.list(node.generatorOutput());
        for (int position = 0; position < columns.size(); position++) {
            Set<Ancestor> ancestors = all;
            if (node.generator() instanceof Stack stack) {
                ancestors = new LinkedHashSet<>();
                for (int argument = 1 + position; argument < stack.children().size(); argument += columns.size()) {
                    collect(stack.children().apply(argument), Derivation.COMPUTE, scope, ancestors);
                }
            }
            scope.own().merge(columns.get(position).exprId(), ancestors, TraceColumns::union);
        }
    }

    /** Carbide names the table that it changes as Spark would, but that alone has the columns of its rows' positions. */
    private static boolean isCatalogs(SubqueryAlias alias) {
        return RestrictTables.namesTable(alias) && !readsFilesToChange(alias.child());
    }

    /** A materialized view stands for its query, and has no grants of its own. No table's own plan groups its rows. */
    private static boolean isSummary(LogicalPlan named) {
        return named instanceof Project && !Plans.find(named, Aggregate.class).isEmpty();
    }

    private static boolean readsFilesToChange(LogicalPlan table) {
        if (table instanceof Project || table instanceof Barrier) {
            return readsFilesToChange(table instanceof Project columns ? columns.child() : Barrier.without(table));
        }
        return table instanceof TableScan scan
                && scan.output().size()
                        > scan.source().snapshot().definition().columns().size();
    }

    private static Optional<DataName> scannedBy(LogicalPlan node) {
        // The projection that decodes a stored table's values is part of its scan.
        LogicalPlan leaf =
                node instanceof Project project && storedNamesOf(project).equals(storedNamesOf(project.child()))
                        ? project.child()
                        : node;
        if (leaf instanceof TableScan scan) {
            TableName name = scan.source().snapshot().name();
            return Optional.of(DataName.ofTable(name.database(), name.table()));
        }
        if (node instanceof DataSourceV2Relation relation) {
            if (!(relation.table() instanceof FilesTable files)) {
                throw PlanUsage.unknownPart(node.getClass());
            }
            return Optional.of(DataName.ofTable("", files.path()));
        }
        if (node instanceof LogicalRelation files) {
            return Optional.of(nameOf(Scala.optional(files.catalogTable()).orElseThrow(PlanUsage::pathTable)));
        }
        return node instanceof HiveTableRelation hive ? Optional.of(nameOf(hive.tableMeta())) : Optional.empty();
    }

    private static DataName nameOf(CatalogTable table) {
        return DataName.ofTable(table.database(), table.identifier().table());
    }

    private static List<String> namesOf(LogicalPlan node) {
        return Plans.output(node).stream().map(Attribute::name).toList();
    }

    /** Without those that tell where a row is. */
    private static List<String> storedNamesOf(LogicalPlan node) {
        return namesOf(node).stream()
                .filter(name -> Column.POSITION.stream()
                        .noneMatch(column -> column.name().equals(name)))
                .toList();
    }

    private List<Set<Ancestor>> read(DataName table, LogicalPlan node) {
        if (Plans.output(node).stream().anyMatch(column -> column.metadata().contains(FILE_DETAILS))) {
            throw ErrorCode.NOT_ALLOWED.error("The column _metadata is not allowed: it tells of the server's files");
        }
        Optional<Snapshot> earlier = node instanceof SubqueryAlias alias
                ? earlierVersionIn(Barrier.without(alias.child()))
                : earlierVersionIn(node);
        List<List<String>> names = namesOf(node).stream()
                .map(name -> earlier.map(version -> namesToday(name, version)).orElse(List.of(name)))
                .toList();
        tables.put(
                table,
                earlier.flatMap(Snapshot::travel)
                        .map(travel -> travel.today().columns().stream().map(Column::name))
                        .orElseGet(() -> storedNamesOf(node).stream())
                        .toList());
        return names.stream()
                .map(column -> column.stream()
                        .map(name -> new Ancestor(table.withColumn(name), Derivation.COPY))
                        .collect(Collectors.toUnmodifiableSet()))
                .toList();
    }

    private static Optional<Snapshot> earlierVersionIn(LogicalPlan table) {
        return (table instanceof Project decoding ? decoding.child() : table) instanceof TableScan scan
                ? Optional.of(scan.source().snapshot())
                        .filter(snapshot -> snapshot.travel().isPresent())
                : Optional.empty();
    }

    /**
     * Grants go by a column's name of today. One that has been dropped takes a name that only a grant on the whole table covers,
     * and its own as well, which a policy may deny.
     */
    private static List<String> namesToday(String name, Snapshot earlier) {
        return earlier.travel()
                .flatMap(travel -> travel.today()
                        .findColumn(earlier.definition().column(name).id()))
                .map(column -> List.of(column.name()))
                .orElse(List.of(name, name + " (dropped)"));
    }

    private static List<Set<Ancestor>> withoutAncestors(LogicalPlan node) {
        return Collections.nCopies(node.output().size(), Set.of());
    }

    /** Spark casts each column that it inserts, also to the type that it has. */
    private List<Set<Ancestor>> project(Seq<?> columns, Scope scope) {
        return project(columns, scope, cast -> cast.child().dataType().equals(cast.dataType()));
    }

    private List<Set<Ancestor>> project(Seq<?> columns, Scope scope, Predicate<Cast> onlyCarries) {
        List<Set<Ancestor>> result = new ArrayList<>();
        for (Object column : Scala.list(columns)) {
            Expression value = column instanceof Alias alias ? alias.child() : (Expression) column;
            boolean isCarried = isColumn(value)
                    || (value instanceof Cast cast && isColumn(cast.child()) && onlyCarries.test(cast))
                    || (value instanceof Apply call && call.body() instanceof HideNewFields);
            Set<Ancestor> ancestors = ancestorsOf(value, isCarried ? Derivation.COPY : Derivation.COMPUTE, scope);
            use(isCarried ? Set.of() : ancestors, Purpose.SELECT);
            result.add(ancestors);
        }
        return result;
    }

    private static boolean isColumn(Expression value) {
        return value instanceof Attribute || value instanceof OuterReference;
    }

    /** A term joins if it relates two inputs, or a subquery to the query around it, whichever clause it stands in. */
    private void useCondition(Expression condition, List<LogicalPlan> inputs, Scope scope) {
        if (condition instanceof And both) {
            useCondition(both.left(), inputs, scope);
            useCondition(both.right(), inputs, scope);
            return;
        }
        long related = inputs.stream()
                        .filter(input -> condition
                                .references()
                                .intersect(input.outputSet())
                                .nonEmpty())
                        .count()
                + Math.min(1, Plans.find(condition, OuterReference.class).size());
        boolean joins = related > 1 && !SubqueryExpression.hasSubquery(condition);
        use(ancestorsOf(condition, Derivation.COMPUTE, scope), joins ? Purpose.JOIN : Purpose.FILTER);
    }

    private static List<LogicalPlan> joinedBy(LogicalPlan node) {
        return node instanceof Join join
                ? Stream.concat(joinedBy(join.left()).stream(), joinedBy(join.right()).stream())
                        .toList()
                : List.of(node);
    }

    private Set<Ancestor> ancestorsOf(Expression value, Derivation step, Scope scope) {
        Set<Ancestor> found = new LinkedHashSet<>();
        collect(value, step, scope, found);
        return found;
    }

    private void collect(Expression value, Derivation step, Scope scope, Set<Ancestor> found) {
        if (value instanceof Attribute column) {
            scope.ancestorsOf(column).forEach(ancestor -> found.add(ancestor.through(step)));
        } else if (value instanceof OuterReference reference) {
            collect((Expression) reference.e(), step, new Scope(scope.outer(), scope.outer()), found);
        } else if (value instanceof SubqueryExpression subquery) {
            List<Set<Ancestor>> columns = trace(subquery.plan(), scope.all());
            if (!(subquery instanceof Exists)) {
                columns.forEach(column -> column.forEach(ancestor -> found.add(ancestor.through(step))));
            }
        } else if (value instanceof PlanExpression<?>) {
            throw PlanUsage.unknownPart(value.getClass());
        } else {
            Derivation inner = value instanceof AggregateExpression ? Derivation.AGGREGATE : step;
            Scala.list(value.children()).forEach(child -> collect(child, inner, scope, found));
        }
    }

    private void use(Seq<? extends Expression> values, Purpose purpose, Scope scope) {
        Scala.list(values).forEach(value -> use(ancestorsOf(value, Derivation.COMPUTE, scope), purpose));
    }

    /** To filter or sort by a sum is not to filter or sort by the column. */
    private void use(Set<Ancestor> ancestors, Purpose purpose) {
        ancestors.forEach(ancestor -> uses.add(new PlanUsage.Use(
                ancestor.column(), ancestor.derivation() == Derivation.AGGREGATE ? Purpose.SELECT : purpose)));
    }

    private static List<Set<Ancestor>> merge(List<List<Set<Ancestor>>> alternatives) {
        return IntStream.range(0, alternatives.get(0).size())
                .mapToObj(position -> alternatives.stream()
                        .map(columns -> columns.get(position))
                        .reduce(Set.of(), TraceColumns::union))
                .toList();
    }

    private static Set<Ancestor> union(Set<Ancestor> first, Set<Ancestor> second) {
        Set<Ancestor> both = new LinkedHashSet<>(first);
        both.addAll(second);
        return both;
    }
}

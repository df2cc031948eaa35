package io.carbide.store.write;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Barrier;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.catalyst.Sizes;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.ScannedRows;
import io.carbide.engine.statement.Setting;
import io.carbide.engine.statement.StatementContext;
import io.carbide.store.file.BatchReader;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.scan.TableScan;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.table.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.ResolvedInlineTable;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Inline;
import org.apache.spark.sql.catalyst.expressions.InterpretedPredicate;
import org.apache.spark.sql.catalyst.expressions.InterpretedProjection;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;

/**
 * Computes the rows of a small write on the caller's thread, where a Spark job would cost many times as much.
 *
 * <pre>
 * INSERT INTO t VALUES (1, 'a')            is evaluated as it stands
 * UPDATE t SET n = n + 1 WHERE key = 7     reads the pages that a lookup would
 * </pre>
 *
 * It takes Catalyst's optimized plan and only moves rows, so they are those that a job would give. It declines any other
 * operator, and gives up past its bounds.
 */
public final class FewRows {
    public static final int MAX_ROWS = 100_000;
    /** On the heap, where a row takes several times its size in a file. */
    static final long MAX_BYTES = 96L << 20;

    private static final long MAX_ROWS_IN_PAGES = 2_000_000;
    private static final int MAX_FILES = 5000;
    private static final List<Class<?>> OPERATORS =
            List.of(OneRowRelation.class, TableScan.class, Project.class, Filter.class, Union.class, Repartition.class);
    /** The optimizer takes these away. */
    private static final List<Class<?>> PASSING =
            List.of(SubqueryAlias.class, View.class, ResolvedInlineTable.class, ResolvedHint.class, Barrier.class);

    private static final List<Class<?>> READY = List.of(
            Alias.class,
            AttributeReference.class,
            Literal.class,
            Apply.class,
            If.class,
            Coalesce.class,
            Or.class,
            IsNull.class,
            Concat.class);

    private static final class TooMany extends RuntimeException {
        private static final long serialVersionUID = 1L;

        TooMany() {
            super(null, null, false, false);
        }
    }

    private final List<InternalRow> rows = new ArrayList<>();
    private final ScannedRows scanned;
    private long bytes;
    private long rowsMet;

    private FewRows(ScannedRows scanned) {
        this.scanned = scanned;
    }

    /** Empty unless the rows of this resolved plan are few and simple to compute. */
    public static Optional<List<InternalRow>> of(LogicalPlan plan, StatementContext context) {
        if (!isWanted(context)
                || plan.exists(node -> !isSimple(node) && PASSING.stream().noneMatch(kind -> kind.isInstance(node)))) {
            return Optional.empty();
        }
        return plan.resolved() && !plan.exists(node -> !isReady(node))
                ? context.tryDirectly(() -> evaluate(plan, context))
                : context.tryDirectly(
                        plan,
                        optimized -> looksFew(optimized, context) ? evaluate(optimized, context) : Optional.empty());
    }

    /** For a part of a plan that is being optimized. It does not count among the statement's plans. */
    public static Optional<List<InternalRow>> ofPart(LogicalPlan part, StatementContext context) {
        return looksFew(part, context)
                ? context.cancellation().compute(() -> evaluate(part, context))
                : Optional.empty();
    }

    /** Whether an optimized plan will be tried, which says nothing of how many rows it then gives. */
    public static boolean looksFew(LogicalPlan optimized, StatementContext context) {
        return isWanted(context)
                && !optimized.exists(node -> !isSimple(node))
                && Plans.find(optimized, TableScan.class).stream().allMatch(FewRows::isCheap);
    }

    private static boolean isWanted(StatementContext context) {
        return Setting.ROUTE.is("auto", context.session().sessionState().conf());
    }

    /** Planning is most of the cost of one row. It has nothing to do where given rows are only converted, checked and placed. */
    private static boolean isReady(LogicalPlan node) {
        return MemoryRows.in(node).isPresent()
                || node instanceof SubqueryAlias
                || (node instanceof Project
                        && !node.expressions().exists(column -> column.exists(part -> !needsNoRule(part))));
    }

    /** Analysis adjusts a cast of text, and the optimizer a comparison of nested values. */
    private static boolean needsNoRule(Expression node) {
        if (node instanceof Cast || node instanceof BinaryComparison) {
            DataType from = node.children().head().dataType();
            return from instanceof NullType
                    || (from instanceof AtomicType && !(node instanceof Cast && from instanceof StringType));
        }
        return READY.stream().anyMatch(kind -> kind.isInstance(node));
    }

    private static boolean isSimple(LogicalPlan node) {
        return (OPERATORS.stream().anyMatch(kind -> kind.isInstance(node))
                        || MemoryRows.in(node).isPresent()
                        || spreadsOneArray(node))
                && !node.expressions().exists(SubqueryExpression::hasSubquery);
    }

    /** Presto's VALUES are translated so, unless all are constants. */
    private static boolean spreadsOneArray(LogicalPlan node) {
        return node instanceof Generate spread
                && spread.generator() instanceof Inline array
                && array.deterministic()
                && !spread.outer()
                && spread.child() instanceof OneRowRelation;
    }

    private static Optional<List<InternalRow>> evaluate(LogicalPlan plan, StatementContext context) {
        FewRows few = new FewRows(context.scanned());
        try {
            few.produce(plan, plan.outputSet(), few::hold);
            return Optional.of(few.rows);
        } catch (TooMany forSpark) {
            return Optional.empty();
        }
    }

    private static boolean isCheap(TableScan scan) {
        ScanSource source = scan.source();
        return source.files().size() <= MAX_FILES
                && (source.isSelective() || FileSet.rowsOf(source.files()) <= MAX_ROWS);
    }

    private void hold(InternalRow row) {
        InternalRow own = row.copy();
        rows.add(own);
        bytes += Sizes.of(own);
        require(rows.size() <= MAX_ROWS && bytes <= MAX_BYTES);
    }

    private static void require(boolean fits) {
        if (!fits) {
            throw new TooMany();
        }
    }

    /** Each row is valid during its call, and may have NULL in the columns that are not used. */
    private void produce(LogicalPlan node, AttributeSet used, Consumer<InternalRow> take) {
        if (node instanceof Project project) {
            InterpretedProjection columns =
                    new InterpretedProjection(Scala.seq(bind(Scala.list(project.projectList()), project.child())));
            columns.initialize(0);
            produce(project.child(), project.references(), row -> take.accept(columns.apply(row)));
        } else if (node instanceof Filter filter) {
            InterpretedPredicate passes = new InterpretedPredicate(
                    Expressions.and(bind(Expressions.conjunctsInSparksOrder(filter.condition()), filter.child())));
            passes.initialize(0);
            produce(filter.child(), used.$plus$plus(filter.references()), row -> {
                if (passes.eval(row)) {
                    take.accept(row);
                }
            });
        } else if (node instanceof TableScan scan) {
            read(scan, used, take);
        } else if (MemoryRows.in(node).isPresent()) {
            MemoryRows.in(node).get().forEach(take);
        } else if (node instanceof Generate spread) {
            Inline array = (Inline) spread.generator();
            Scala.list(array.eval(InternalRow.empty()).toSeq()).forEach(take);
        } else if (node instanceof OneRowRelation) {
            take.accept(InternalRow.empty());
        } else {
            Scala.list(node.children()).forEach(input -> produce(input, input.outputSet(), take));
        }
    }

    /** Without the names, which only cost a call for each value. */
    private static List<Expression> bind(List<?> expressions, LogicalPlan input) {
        List<Expression> bound = Expressions.bindAll(
                expressions.stream()
                        .map(each -> each instanceof Alias named ? named.child() : (Expression) each)
                        .toList(),
                Plans.output(input));
        bound.forEach(Expressions::checkPatterns);
        return bound;
    }

    private void read(TableScan scan, AttributeSet used, Consumer<InternalRow> take) {
        List<Attribute> output = Plans.output(scan);
        int[] positions = IntStream.range(0, output.size())
                .filter(at -> used.contains(output.get(at)))
                .toArray();
        List<Column> columns = IntStream.of(positions)
                .mapToObj(at -> scan.columnOf(output.get(at)).orElseThrow())
                .toList();
        ScanSource source = scan.source();
        try (BatchReader pages = source.isSelective()
                ? source.lookUp(columns, MAX_ROWS_IN_PAGES)
                : BatchReader.forScan(source.requestFor(columns), source.parts())) {
            pages.forEachRemaining(batch -> batch.rowIterator().forEachRemaining(stored -> {
                require(++rowsMet <= MAX_ROWS);
                InternalRow row = new GenericInternalRow(output.size());
                for (int i = 0; i < positions.length; i++) {
                    row.update(
                            positions[i],
                            stored.isNullAt(i)
                                    ? null
                                    : stored.get(i, columns.get(i).storedType()));
                }
                take.accept(row);
            }));
            scanned.add(pages.rowsRead());
            require(!pages.hasStoppedEarly());
        }
    }
}

package io.carbide.router.direct;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Result;
import io.carbide.router.result.Answer;
import io.carbide.router.session.OpenStatement;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.types.StructType;

/** The optimized plan of a report, which each run prunes and reads with its own values, on the snapshots of the moment. */
public final class DirectPlan {
    /** Operators keep state, so each concurrent run takes its own. */
    private record Program(Binder binder, Step root, UnsafeProjection toResult) {}

    private final Step.Recipe steps;
    private final StructType schema;
    private final Queue<Program> programs = new ConcurrentLinkedQueue<>();

    private DirectPlan(Step.Recipe steps, StructType schema) {
        this.steps = steps;
        this.schema = schema;
    }

    /** Empty unless the plan groups, joins or picks the first rows, with operators that the lane has. */
    public static Optional<DirectPlan> of(LogicalPlan optimized, StructType schema) {
        List<LogicalPlan> nodes = Plans.find(optimized, LogicalPlan.class);
        boolean isReport = nodes.stream()
                .anyMatch(node -> node instanceof Aggregate
                        || node instanceof Join
                        || (node instanceof LocalLimit
                                && !Plans.find(node, Sort.class).isEmpty()));
        if (!isReport || !nodes.stream().allMatch(Steps::canRun)) {
            return Optional.empty();
        }
        return Optional.of(new DirectPlan(Steps.of(optimized), schema));
    }

    Answer run(Object[] slots, OpenStatement statement) {
        Program program = Objects.requireNonNullElseGet(programs.poll(), this::newProgram);
        Run run = new Run(
                slots,
                statement,
                new Budget(statement.context().cancellation()),
                new ArrayList<>(),
                new IdentityHashMap<>());
        program.binder().begin(run);
        List<InternalRow> rows = program.root().run(run).stream()
                .<InternalRow>map(row -> program.toResult().apply(row).copy())
                .toList();
        // One that has failed may be in any state, and is dropped.
        programs.add(program);
        return new Answer(Answer.DIRECT, Result.of(schema, rows.iterator()), run.scans());
    }

    private Program newProgram() {
        Binder binder = new Binder();
        Step root = steps.build(binder);
        return new Program(
                binder,
                root,
                InterpretedUnsafeProjection.createProjection(Scala.seq(root.output().stream()
                        .map(column -> binder.bind(column, root.output()))
                        .toList())));
    }
}

package io.carbide.table.merge;

import com.google.common.collect.Streams;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.mapping.DeclaredMapping;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.table.write.Assignments;
import io.carbide.table.write.CommonTables;
import io.carbide.table.write.TargetRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.plans.logical.DeleteAction;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.InsertAction;
import org.apache.spark.sql.catalyst.plans.logical.InsertStarAction;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.UpdateAction;
import scala.Option;
import scala.collection.Seq;

/**
 * Resolves a parsed MERGE, and tells the guard what it reads and writes. A clause sees only the sides that its rows have, so
 * {@code INSERT (id) VALUES (id)} means the source's.
 */
final class MergeAnalysis {
    static final String BY_POSITION = "position.";

    private final MergeIntoTable statement;
    private final TableDefinition table;
    private final StatementContext context;
    private final TargetRows target;
    private final LogicalPlan source;
    private final Join pairs;
    /** What the clauses set, without the columns that they leave as they are. */
    private final List<NamedExpression> written = new ArrayList<>();

    MergeAnalysis(LogicalPlan parsed, Snapshot base, StatementContext context) {
        this.statement = (MergeIntoTable) CommonTables.movedInto(parsed);
        this.table = base.definition();
        this.context = context;
        this.target = TargetRows.of(base, base.files(), TargetRows.aliasOf(statement.targetTable()), context);
        this.source = resolve(statement.sourceTable(), LogicalPlan.class);
        this.pairs = new Join(target.visible(), source, Inner$.MODULE$, Option.empty(), JoinHint.NONE());
    }

    /** Under an empty projection, so that the sender needs no grant on a column that is only there. */
    private <T extends LogicalPlan> T resolve(LogicalPlan plan, Class<T> kind) {
        LogicalPlan analyzed = Plans.atInstant(context.analyze(Plans.project(List.of(), plan)), context.now());
        if (analyzed instanceof Project nothing && kind.isInstance(nothing.child())) {
            return kind.cast(nothing.child());
        }
        throw notOfOneRow();
    }

    private static CarbideException notOfOneRow() {
        return ErrorCode.NOT_SUPPORTED.error(
                "The conditions and values of a MERGE are about one row, and use only the columns that its source gives."
                        + " Put aggregates, windows and generators into the source");
    }

    Merge merge() {
        Expression on = conditionOf(statement.mergeCondition(), pairs);
        if (SubqueryExpression.hasCorrelatedSubquery(on)) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "A subquery in the ON of a MERGE cannot use the columns around it. Put it into the source, or into a WHEN");
        }
        List<Clause> clauses = new ArrayList<>();
        Scala.list(statement.matchedActions())
                .forEach(action -> clauses.add(clauseOf(action, Clause.Rows.MATCHED, pairs)));
        Scala.list(statement.notMatchedActions())
                .forEach(action -> clauses.add(clauseOf(action, Clause.Rows.ONLY_IN_SOURCE, source)));
        Scala.list(statement.notMatchedBySourceActions())
                .forEach(action -> clauses.add(clauseOf(action, Clause.Rows.ONLY_IN_TARGET, target.visible())));
        context.guard().writes(Plans.project(written, pairs));
        return new Merge(table.name(), target.withPositions(), source, on, clauses);
    }

    private Expression conditionOf(Expression parsed, LogicalPlan scope) {
        Filter picked = resolve(new Filter(parsed, scope), Filter.class);
        context.guard().picks(picked);
        return requireVisible(picked.condition());
    }

    private Clause clauseOf(MergeAction action, Clause.Rows rows, LogicalPlan scope) {
        Expression condition = conditionOf(Scala.optional(action.condition()).orElse(Literal.TrueLiteral()), scope);
        if (action instanceof DeleteAction) {
            return new Clause(rows, condition, Optional.empty());
        }
        Assignments set = assignmentsOf(action);
        List<NamedExpression> given = set.ofNewRow(context);
        List<NamedExpression> resolved =
                Scala.list(resolve(Plans.project(given, scope), Project.class).projectList());
        resolved.forEach(value -> requireVisible((Expression) value));
        written.addAll(resolved);
        Map<Integer, Expression> values = new HashMap<>(set.values());
        resolved.forEach(value -> values.put(table.column(value.name()).id(), ((Alias) value).child()));
        Assignments typed = new Assignments(table, values);
        return new Clause(
                rows,
                condition,
                Optional.of(
                        rows == Clause.Rows.ONLY_IN_SOURCE
                                ? typed.ofNewRow(context)
                                : typed.inPlaceOf(Plans.output(target.visible()), context)));
    }

    /** Analysis takes a window, or a column that the source has left out, from an operator that it adds below. */
    private Expression requireVisible(Expression resolved) {
        if (!resolved.references().subsetOf(pairs.outputSet())) {
            throw notOfOneRow();
        }
        return resolved;
    }

    private Assignments assignmentsOf(MergeAction action) {
        if (action instanceof UpdateAction update) {
            return named(Scala.list(update.assignments()));
        }
        if (action instanceof InsertAction insert) {
            List<Assignment> listed = Scala.list(insert.assignments());
            return ((UnresolvedAttribute) listed.get(0).key())
                            .nameParts()
                            .head()
                            .startsWith(BY_POSITION)
                    ? byPosition(listed)
                    : named(listed);
        }
        return everyColumn(action instanceof InsertStarAction);
    }

    /** {@code SET s.id = t.id}, with its sides swapped, must not set the target's. */
    private Assignments named(List<Assignment> listed) {
        Assignments set = Assignments.of(listed, table);
        for (Assignment assignment : listed) {
            Seq<String> name = ((UnresolvedAttribute) assignment.key()).nameParts();
            if (name.size() > 1
                    && target.visible()
                            .resolve(
                                    name,
                                    context.session().sessionState().conf().resolver())
                            .isEmpty()) {
                throw ErrorCode.COLUMN_NOT_FOUND.error(
                        "A MERGE sets the columns of its target, and %s is none", name.mkString("."));
            }
        }
        return set;
    }

    private Assignments byPosition(List<Assignment> listed) {
        List<Column> columns = table.columns().stream()
                .filter(column -> listed.size() == table.columns().size() || !DeclaredMapping.computes(table, column))
                .toList();
        if (listed.size() != columns.size()) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "The row has %d values, but the INSERT into %s needs %d: %s",
                    listed.size(),
                    table.name(),
                    columns.size(),
                    columns.stream().map(Column::name).collect(Collectors.joining(", ")));
        }
        Map<Integer, Expression> values = new HashMap<>();
        Streams.forEachPair(
                columns.stream(), listed.stream(), (column, given) -> values.put(column.id(), given.value()));
        return new Assignments(table, values);
    }

    /** A star takes each column from the source's of its name. Only one that the table can fill by itself may be missing. */
    private Assignments everyColumn(boolean inserts) {
        Map<Integer, Expression> values = new HashMap<>();
        for (Column column : table.columns()) {
            List<Attribute> namesakes = Plans.output(source).stream()
                    .filter(given -> given.name().equalsIgnoreCase(column.name()))
                    .toList();
            boolean mayLack = DeclaredMapping.computes(table, column) || (inserts && column.defaultValue() != null);
            if (namesakes.size() > 1 || (namesakes.isEmpty() && !mayLack)) {
                throw ErrorCode.COLUMN_NOT_FOUND.error(
                        "%s * needs one column %s in the source, which has %s",
                        inserts ? "INSERT" : "UPDATE SET", column.name(), namesakes.isEmpty() ? "none" : "several");
            }
            namesakes.forEach(given -> values.put(column.id(), given));
        }
        return new Assignments(table, values);
    }
}

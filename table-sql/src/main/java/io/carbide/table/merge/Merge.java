package io.carbide.table.merge;

import io.carbide.engine.assign.CommonTypes;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.TableName;
import io.carbide.store.write.HeldRows;
import io.carbide.store.write.RowPositions;
import io.carbide.table.write.TableWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.Limit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/**
 * Joins a source to a table, finds the clause that applies to each pair, and makes the changes. The source and the join are each
 * computed once, and a clause's values only for the rows that it applies to.
 *
 * @param target from {@link TargetRows}
 * @param source resolved, as are the expressions
 */
record Merge(TableName table, LogicalPlan target, LogicalPlan source, Expression on, List<Clause> clauses) {
    /**
     * What a merge has done. An updated row is both removed and added.
     *
     * @param changes begins with the number of each row's clause
     */
    record Outcome(long removed, long added, HeldRows changes) {}

    Outcome apply(TableWriter writer, StatementContext context) {
        HeldRows changes = HeldRows.of(changes(context), context);
        List<LogicalPlan> added = new ArrayList<>();
        for (int number = 0; number < clauses.size(); number++) {
            LogicalPlan own = ofClause(number, changes);
            clauses.get(number).values().ifPresent(values -> added.add(writer.conform(Plans.project(values, own))));
        }
        if (changes.count() == 0) {
            return new Outcome(0, 0, changes);
        }
        RowPositions removed = RowPositions.of(changes.plan(), context);
        removed.repeated().ifPresent(position -> {
            throw ambiguityAt(position, changes, context);
        });
        return new Outcome(removed.count(), writer.replace(removed, added), changes);
    }

    static LogicalPlan ofClause(int number, HeldRows changes) {
        return new Filter(new EqualTo(changes.plan().output().head(), Expressions.literalOf(number)), changes.plan());
    }

    /** For each row that a clause applies to: its number, the columns that its values use, and the position of the target's row. */
    LogicalPlan changes(StatementContext context) {
        AttributeSet inValues = referencesOf(clauses.stream()
                .flatMap(clause -> clause.values().orElse(List.of()).stream())
                .map(Expression.class::cast));
        AttributeSet used = inValues.$plus$plus(
                referencesOf(Stream.concat(Stream.of(on), clauses.stream().map(Clause::condition))));
        Alias isInSource = Expressions.alias(Literal.TrueLiteral(), "in source");
        List<NamedExpression> needed = new ArrayList<>(
                Plans.output(source).stream().filter(used::contains).toList());
        needed.add(isInSource);
        HeldRows held = HeldRows.of(
                Plans.atInstant(Plans.project(needed, CommonTypes.watchUnions(source, context)), context.now()),
                context);

        LogicalPlan candidates = has(Clause.Rows.ONLY_IN_TARGET) ? target : NarrowTarget.of(target, held, on, context);
        Join pairs = new Join(candidates, held.plan(), joinType(), Option.apply(on), JoinHint.NONE());
        List<Attribute> position = RowPositions.columnsIn(target);
        Alias number = Expressions.alias(
                new If(
                        new IsNull(position.get(0)),
                        firstThatApplies(Clause.Rows.ONLY_IN_SOURCE),
                        new If(
                                new IsNull(held.plan().output().last()),
                                firstThatApplies(Clause.Rows.ONLY_IN_TARGET),
                                firstThatApplies(Clause.Rows.MATCHED))),
                "clause");
        List<NamedExpression> columns = new ArrayList<>(List.of(number));
        Plans.output(pairs).stream()
                .filter(column -> (inValues.contains(column) || keys().contains(column)) && !position.contains(column))
                .forEach(columns::add);
        columns.addAll(position);
        return Plans.atInstant(
                new Filter(new IsNotNull(number.toAttribute()), Plans.project(columns, pairs)), context.now());
    }

    private static AttributeSet referencesOf(Stream<Expression> expressions) {
        return expressions.map(Expression::references).reduce(AttributeSet.empty(), AttributeSet::$plus$plus);
    }

    private boolean has(Clause.Rows rows) {
        return clauses.stream().anyMatch(clause -> clause.rows() == rows);
    }

    private JoinType joinType() {
        if (has(Clause.Rows.ONLY_IN_TARGET)) {
            return has(Clause.Rows.ONLY_IN_SOURCE) ? FullOuter$.MODULE$ : LeftOuter$.MODULE$;
        }
        return has(Clause.Rows.ONLY_IN_SOURCE) ? RightOuter$.MODULE$ : Inner$.MODULE$;
    }

    private Expression firstThatApplies(Clause.Rows rows) {
        List<Expression> branches = new ArrayList<>();
        for (int number = 0; number < clauses.size(); number++) {
            if (clauses.get(number).rows() == rows) {
                branches.addAll(List.of(clauses.get(number).condition(), Expressions.literalOf(number)));
            }
        }
        return branches.isEmpty()
                ? Expressions.literal(null, DataTypes.IntegerType)
                : CaseWhen.createFromParser(Scala.seq(branches));
    }

    /** The target's columns by which it is joined. The sender may read them. */
    private List<Attribute> keys() {
        return Plans.output(target).stream().filter(on.references()::contains).toList();
    }

    private CarbideException ambiguityAt(RowPositions.Position repeated, HeldRows changes, StatementContext context) {
        List<Attribute> position = RowPositions.columnsIn(changes.plan());
        LogicalPlan there = Plans.filter(
                List.of(
                        new EqualTo(position.get(0), Expressions.literalOf(repeated.file())),
                        new EqualTo(position.get(1), Expressions.literalOf(repeated.row()))),
                changes.plan());
        InternalRow key = context.collect(
                        (LogicalPlan) Limit.apply(Expressions.literalOf(1), Plans.project(keys(), there)))
                .get(0);
        return ErrorCode.INVALID_VALUE.error(
                "Several rows of the source would change one row of %s%s, so nothing was changed. Leave one for each key",
                table, keys().isEmpty() ? "" : ", where " + describe(keys(), key, context));
    }

    /** Such as {@code id = 7 and day = 2025-03-01}. */
    private static String describe(List<Attribute> columns, InternalRow values, StatementContext context) {
        return IntStream.range(0, columns.size())
                .mapToObj(at -> {
                    DataType type = columns.get(at).dataType();
                    return columns.get(at).name() + " = "
                            + Expressions.toText(
                                    values.isNullAt(at) ? null : values.get(at, type), type, context.zone());
                })
                .collect(Collectors.joining(" and "));
    }
}

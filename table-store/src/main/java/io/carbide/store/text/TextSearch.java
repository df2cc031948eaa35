package io.carbide.store.text;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.store.table.Index;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.Constraints;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.LikeAll;
import org.apache.spark.sql.catalyst.expressions.LikeAny;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.NotLikeAll;
import org.apache.spark.sql.catalyst.expressions.NotLikeAny;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.RLike;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.StringInstr;
import org.apache.spark.sql.catalyst.expressions.StringLocate;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import scala.collection.Seq;

/**
 * Reads a condition for the words that it needs in the columns with a text index.
 *
 * <pre>
 * m LIKE '%disk%full%' OR instr(lower(m), 'panic') &gt; 0   gives   (disk AND full) OR panic in any case
 * </pre>
 *
 * Every row that passes the condition has them. That a text lacks a word implies nothing.
 */
public final class TextSearch {
    /** Each costs some reads of each file's index, and a pass over each page that is opened. */
    private static final int MAX_WORDS = 100;

    /** What a call looks for, and where. */
    private record Call(TextFunction.Kind kind, Expression text, Expression sought) {}

    private final TableDefinition table;
    private final Function<Expression, OptionalInt> columnOf;

    private TextSearch(TableDefinition table, Function<Expression, OptionalInt> columnOf) {
        this.table = table;
        this.columnOf = columnOf;
    }

    /** @param columnOf the id of the column that an expression is */
    public static Constraint impliedBy(
            Expression condition, TableDefinition table, Function<Expression, OptionalInt> columnOf) {
        if (table.indexes().stream().noneMatch(index -> index.kind() == Index.Kind.TEXT)) {
            return Constraint.TRUE;
        }
        Constraint implied = new TextSearch(table, columnOf).where(condition, true);
        int words = implied.mentions().size();
        return words == 0 || words > MAX_WORDS ? Constraint.TRUE : implied;
    }

    private Constraint where(Expression condition, boolean outcome) {
        if (condition instanceof Not not) {
            return where(not.child(), !outcome);
        }
        if (condition instanceof And || condition instanceof Or) {
            List<Constraint> parts = Scala.list(condition.children()).stream()
                    .map(part -> where(part, outcome))
                    .toList();
            return condition instanceof And == outcome ? Constraint.allOf(parts) : Constraint.anyOf(parts);
        }
        Expression stated = outcome ? condition : new Not(condition);
        Constraint values = new Constraints(columnOf, table::domainOf).impliedBy(stated);
        // The key's own index finds them sooner.
        if (values instanceof Constraint.Within leaf && leaf.values().isBounded() && isKey(leaf)) {
            return values;
        }
        return values.and(outcome ? whereTrue(condition) : whereFalse(condition))
                .and(byPosition(stated));
    }

    private boolean isKey(Constraint.Within leaf) {
        return leaf.values().keys(MAX_WORDS).isPresent()
                && (table.layout().sortColumns().indexOf(leaf.column()) == 0
                        || table.hasIndex(Index.Kind.ROWS, leaf.column()));
    }

    private Constraint whereTrue(Expression condition) {
        if (condition instanceof Like like) {
            return search(like.left(), like.right(), (column, pattern) -> column.like(pattern, like.escapeChar()));
        }
        if (condition instanceof LikeAll all) {
            return Constraint.allOf(likeEach(all.child(), all.patterns()));
        }
        if (condition instanceof LikeAny any) {
            return Constraint.anyOf(likeEach(any.child(), any.patterns()));
        }
        if (condition instanceof EqualTo || condition instanceof EqualNullSafe) {
            BinaryComparison equal = (BinaryComparison) condition;
            return containing(equal.left(), equal.right()).and(containing(equal.right(), equal.left()));
        }
        if (condition instanceof In in) {
            return among(in.value(), Scala.list(in.list()));
        }
        if (condition instanceof InSet in && in.hset().size() <= MAX_WORDS) {
            return among(
                    in.child(),
                    Scala.list(in.hset().toSeq()).stream()
                            .map(item -> Expressions.literal(item, in.child().dataType()))
                            .toList());
        }
        return callIn(condition)
                .map(call -> switch (call.kind()) {
                    case FINDS_TEXT -> containing(call.text(), call.sought());
                    case FINDS_REGEX -> search(call.text(), call.sought(), RegexWords::of);
                    case CHANGES_CASE, GIVES_POSITION -> Constraint.TRUE;
                })
                .orElse(Constraint.TRUE);
    }

    private Constraint whereFalse(Expression condition) {
        if (condition instanceof NotLikeAny any) {
            return Constraint.allOf(likeEach(any.child(), any.patterns()));
        }
        return condition instanceof NotLikeAll all
                ? Constraint.anyOf(likeEach(all.child(), all.patterns()))
                : Constraint.TRUE;
    }

    /** For a condition that holds only where some position is neither 0 nor NULL. */
    private Constraint byPosition(Expression condition) {
        List<Constraint> found = new ArrayList<>();
        for (Expression part : Plans.find(condition, Expression.class)) {
            callIn(part)
                    .filter(call -> call.kind() == TextFunction.Kind.GIVES_POSITION)
                    .ifPresent(call -> {
                        ValueSet positions = new Constraints(
                                        each -> each == part ? OptionalInt.of(0) : OptionalInt.empty(),
                                        any -> new Domain(part.dataType()))
                                .impliedBy(condition)
                                .valuesOf(0);
                        if (!positions.hasNull() && !positions.contains(new Key.Whole(0))) {
                            found.add(containing(call.text(), call.sought()));
                        }
                    });
        }
        return Constraint.allOf(found);
    }

    private static Optional<Call> callIn(Expression call) {
        if (call instanceof StringLocate locate) {
            return Optional.of(new Call(TextFunction.Kind.GIVES_POSITION, locate.str(), locate.substr()));
        }
        return kindOf(call)
                .map(kind ->
                        new Call(kind, call.children().head(), call.children().last()));
    }

    private static Optional<TextFunction.Kind> kindOf(Expression call) {
        if (call instanceof Lower || call instanceof Upper) {
            return Optional.of(TextFunction.Kind.CHANGES_CASE);
        }
        if (call instanceof Contains || call instanceof StartsWith || call instanceof EndsWith) {
            return Optional.of(TextFunction.Kind.FINDS_TEXT);
        }
        if (call instanceof RLike) {
            return Optional.of(TextFunction.Kind.FINDS_REGEX);
        }
        if (call instanceof StringInstr) {
            return Optional.of(TextFunction.Kind.GIVES_POSITION);
        }
        return call instanceof TextFunction function ? function.textKind() : Optional.empty();
    }

    private List<Constraint> likeEach(Expression text, Seq<UTF8String> patterns) {
        return Scala.list(patterns).stream()
                .map(pattern -> search(
                        text,
                        Expressions.literal(pattern, DataTypes.StringType),
                        (column, each) -> column.like(each, '\\')))
                .toList();
    }

    private Constraint among(Expression text, List<? extends Expression> items) {
        return items.size() > MAX_WORDS
                ? Constraint.TRUE
                : Constraint.anyOf(
                        items.stream().map(item -> containing(text, item)).toList());
    }

    private Constraint containing(Expression text, Expression sought) {
        return search(text, sought, SearchedColumn::containing);
    }

    private Constraint search(
            Expression text, Expression sought, BiFunction<SearchedColumn, String, Constraint> words) {
        Optional<SearchedColumn> column = columnIn(text);
        return column.isPresent() && sought.foldable() && sought.eval(null) instanceof UTF8String constant
                ? words.apply(column.get(), constant.toString())
                : Constraint.TRUE;
    }

    private Optional<SearchedColumn> columnIn(Expression text) {
        if (kindOf(text).equals(Optional.of(TextFunction.Kind.CHANGES_CASE))) {
            return columnIn(text.children().head()).map(SearchedColumn::inAnyCase);
        }
        return columnOf.apply(text).stream()
                .filter(id -> table.hasIndex(Index.Kind.TEXT, id))
                .mapToObj(id -> new SearchedColumn(id, false))
                .findAny();
    }
}

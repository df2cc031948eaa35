package io.carbide.engine.catalyst;

import io.carbide.engine.interop.Scala;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.StringRegexExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Builds and takes apart Catalyst expressions, whose constructors have many Scala defaults. */
public final class Expressions {
    private Expressions() {}

    public static AttributeReference attribute(String name, DataType type) {
        return attribute(name, type, Metadata.empty());
    }

    public static AttributeReference attribute(String name, DataType type, Metadata metadata) {
        return new AttributeReference(name, type, true, metadata, NamedExpression.newExprId(), Scala.emptySeq());
    }

    public static Alias alias(Expression value, String name) {
        return alias(value, name, NamedExpression.newExprId());
    }

    public static Alias alias(Expression value, String name, ExprId id) {
        return new Alias(value, name, id, Scala.emptySeq(), Option.empty(), Scala.emptySeq());
    }

    public static Alias alias(Expression value, String name, Metadata metadata) {
        return new Alias(
                value, name, NamedExpression.newExprId(), Scala.emptySeq(), Option.apply(metadata), Scala.emptySeq());
    }

    /** A literal of a value in Catalyst's own representation. */
    public static Literal literal(@Nullable Object value, DataType type) {
        return new Literal(value, type);
    }

    /** A literal of a plain Java value, of the type that Spark gives it. */
    public static Literal literalOf(@Nullable Object value) {
        return Literal$.MODULE$.apply(value);
    }

    public static Expression cast(Expression value, DataType type, ZoneId zone) {
        return value.dataType().equals(type) ? value : new Cast(value, type, Option.apply(zone.getId()));
    }

    /** The aggregate that counts the rows where a value is not NULL. */
    public static Alias count(Expression value) {
        return alias(new Count(Scala.seqOf(value)).toAggregateExpression(), "count");
    }

    /** The conjunction of the conditions, or TRUE for none. */
    public static Expression and(List<? extends Expression> conditions) {
        return conditions.stream().map(Expression.class::cast).reduce(And::new).orElse(Literal.TrueLiteral());
    }

    public static List<Expression> conjuncts(Expression condition) {
        if (!(condition instanceof And and)) {
            return List.of(condition);
        }
        List<Expression> parts = new ArrayList<>(conjuncts(and.left()));
        parts.addAll(conjuncts(and.right()));
        return parts;
    }

    /** Replaces attributes by their positions in a row, so that the expression can be evaluated. */
    public static Expression bind(Expression expression, List<? extends Attribute> input) {
        return bindAll(List.of(expression), input).get(0);
    }

    public static List<Expression> bindAll(List<Expression> expressions, List<? extends Attribute> input) {
        return Scala.list(BindReferences.bindReferences(
                Scala.seq(expressions),
                org.apache.spark.sql.catalyst.expressions.package$.MODULE$.AttributeSeq(Scala.seq(input))));
    }

    /** Interpreted expressions keep state, so each thread needs its own. */
    public static Expression deepCopy(Expression expression) {
        return (Expression) SerializationUtils.clone((Serializable) expression);
    }

    /** Fails on a bad pattern, as generated code does before it meets a row. The interpreter would wait for one. */
    public static void checkPatterns(Expression expression) {
        for (StringRegexExpression match : Plans.find(expression, StringRegexExpression.class)) {
            if (match.right().foldable()) {
                match.withNewChildren(Scala.seq(List.of(literalOf(""), match.right())))
                        .eval(null);
            }
        }
    }

    /** The parts of a condition as Spark's filter tests them: it tests computed values for NULL last, and so meets the errors of the others on more rows. */
    public static List<Expression> conjunctsInSparksOrder(Expression condition) {
        return conjuncts(condition).stream()
                .sorted(Comparator.comparing(part -> part instanceof IsNotNull test
                        && !(test.child() instanceof Attribute || test.child() instanceof BoundReference)))
                .toList();
    }

    public static InternalRow row(@Nullable Object... values) {
        return new GenericInternalRow(values);
    }

    /** A Catalyst value as SQL would cast it to text. */
    public static String toText(@Nullable Object value, DataType type, ZoneId zone) {
        return value == null
                ? "NULL"
                : cast(literal(value, type), DataTypes.StringType, zone)
                        .eval(null)
                        .toString();
    }
}

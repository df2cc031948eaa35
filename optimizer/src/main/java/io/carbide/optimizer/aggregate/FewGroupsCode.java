package io.carbide.optimizer.aggregate;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.JavaCode;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.StringType;

/** The Java code of a {@link FewGroupsExec}. Catalyst generates that of the keys and of the functions' own updates. */
final class FewGroupsCode {
    /** An output column, as arrays with an element for each slot. */
    private record Slots(Attribute column, String values, String nulls) {
        ExprCode at(String slot) {
            return ExprCode.apply(
                    JavaCode.isNullExpression(column.nullable() ? nulls + "[" + slot + "]" : "false"),
                    JavaCode.expression(values + "[" + slot + "]", column.dataType()));
        }

        String store(String slot, ExprCode value) {
            String copy = column.dataType() instanceof StringType
                    ? "%s ? null : %s.copy()".formatted(value.isNull(), value.value())
                    : value.value().code();
            return "%s[%s] = %s;\n%s[%2$s] = %s;\n".formatted(nulls, slot, value.isNull(), values, copy);
        }
    }

    private final CodegenContext context;
    private final String groups;
    private final String isUsed;
    private final String flush;
    private final List<Slots> output;

    FewGroupsCode(CodegenContext context, List<Attribute> columns) {
        this.context = context;
        groups = field(GroupSlots.class.getName(), "new " + GroupSlots.class.getName() + "()");
        isUsed = array("boolean");
        flush = context.freshName("flush");
        output = columns.stream()
                .map(column -> new Slots(column, array(CodeGenerator.javaType(column.dataType())), array("boolean")))
                .toList();
    }

    private String array(String type) {
        return field(type + "[]", "new " + type + "[" + GroupSlots.CAPACITY + "]");
    }

    private String field(String type, String value) {
        return context.addMutableState(type, "slots", name -> name + " = " + value + ";", true, true);
    }

    /** Adds the function that passes on every group and forgets it, and gives a call of that. */
    String addFlush(Function<List<ExprCode>, String> consume) {
        String slot = context.freshName("slot");
        StringBuilder reads = new StringBuilder();
        List<ExprCode> row = new ArrayList<>();
        for (Slots slots : output) {
            ExprCode value = ExprCode.apply(
                    context.freshVariable("isNull", boolean.class),
                    context.freshVariable("value", slots.column().dataType()));
            reads.append("boolean %s = %s;\n%s %s = %s;\n"
                    .formatted(
                            value.isNull(),
                            slots.at(slot).isNull(),
                            CodeGenerator.javaType(slots.column().dataType()),
                            value.value(),
                            slots.at(slot).value()));
            row.add(value);
        }
        String function =
                """
                private void %s() throws java.io.IOException {
                  for (int %s = 0; %2$s < %s.size(); %2$s++) {
                    if (!%s[%2$s]) continue;
                    %4$s[%2$s] = false;
                    %s
                    %s
                  }
                  %3$s.clear();
                }"""
                        .formatted(flush, slot, groups, isUsed, reads, consume.apply(row));
        return context.addNewFunction(flush, function, true) + "();";
    }

    /** Adds one row to its group. */
    String update(
            List<NamedExpression> keys,
            List<DeclarativeAggregate> functions,
            List<Attribute> input,
            List<ExprCode> row) {
        String slot = context.freshName("slot");
        StringBuilder code = new StringBuilder(
                "if (%s.isFull()) %s();\nint %s = %d;\n".formatted(groups, flush, slot, GroupSlots.ROOT));
        StringBuilder begin = new StringBuilder();
        Iterator<Slots> columns = output.iterator();
        for (NamedExpression key : keys) {
            ExprCode value = evaluate((Expression) key, input, row);
            code.append("%s\n%s = %s.find(%2$s, %s, %s%s);\n"
                    .formatted(
                            value.code(),
                            slot,
                            groups,
                            value.isNull(),
                            value.value(),
                            ((Expression) key).dataType() instanceof BooleanType ? " ? 1 : 0" : ""));
            begin.append(columns.next().store(slot, value));
        }
        StringBuilder updates = new StringBuilder();
        for (DeclarativeAggregate function : functions) {
            List<Slots> buffer = Stream.generate(columns::next)
                    .limit(function.aggBufferAttributes().size())
                    .toList();
            begin.append(assign(buffer, slot, Scala.list(function.initialValues()), List.of(), List.of()));
            updates.append(update(function, buffer, slot, input, row));
        }
        return code + "if (!%s[%s]) {\n%1$s[%2$s] = true;\n%s}\n".formatted(isUsed, slot, begin) + updates;
    }

    /** The function's arguments are evaluated once, however often its updates name them. */
    private String update(
            DeclarativeAggregate function, List<Slots> buffer, String slot, List<Attribute> input, List<ExprCode> row) {
        Expression argument = function.children().head();
        ExprCode value = evaluate(argument, input, row);
        Attribute evaluated =
                Expressions.attribute("argument", argument.dataType()).withNullability(argument.nullable());
        DeclarativeAggregate plain = (DeclarativeAggregate) function.withNewChildren(Scala.seqOf(evaluated));
        List<Attribute> names = new ArrayList<>(Scala.list(plain.aggBufferAttributes()));
        names.add(evaluated);
        List<ExprCode> values =
                new ArrayList<>(buffer.stream().map(slots -> slots.at(slot)).toList());
        values.add(ExprCode.apply(value.isNull(), value.value()));
        return value.code() + "\n" + assign(buffer, slot, Scala.list(plain.updateExpressions()), names, values);
    }

    /** All are evaluated before any is stored, since one may read another's old value. */
    private String assign(
            List<Slots> buffer, String slot, List<Expression> expressions, List<Attribute> input, List<ExprCode> row) {
        StringBuilder evaluation = new StringBuilder();
        StringBuilder stores = new StringBuilder();
        for (int i = 0; i < buffer.size(); i++) {
            ExprCode value = evaluate(expressions.get(i), input, row);
            evaluation.append(value.code()).append('\n');
            stores.append(buffer.get(i).store(slot, value));
        }
        return evaluation.append(stores).toString();
    }

    private ExprCode evaluate(Expression expression, List<Attribute> input, List<ExprCode> row) {
        context.INPUT_ROW_$eq(null);
        context.currentVars_$eq(Scala.seq(row));
        return Expressions.bind(expression, input).genCode(context);
    }
}

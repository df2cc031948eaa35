package io.carbide.partition.write;

import io.carbide.engine.ErrorCode;
import io.carbide.engine.Expressions;
import io.carbide.partition.scheme.Bound;
import io.carbide.partition.scheme.Scheme;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.StringType;
import scala.Option;

/**
 * A statement's {@code PARTITION (a = 1, b)}.
 *
 * @param fixed the columns given a value
 * @param open the columns whose values come with the rows
 */
public record PartitionClause(Map<Column, Literal> fixed, List<Column> open) {
    /** Spark's parser hands a typed constant over as its text. */
    private static final Pattern TYPED = Pattern.compile("(?i)(?:DATE|TIMESTAMP)'(.*)'");

    public static PartitionClause of(Map<String, Option<String>> spec, TableDefinition table, ZoneId zone) {
        List<Integer> partitionColumns = Scheme.of(table).map(Scheme::columns).orElse(List.of());
        Map<Column, Literal> fixed = new LinkedHashMap<>();
        List<Column> open = new ArrayList<>();
        spec.forEach((name, value) -> {
            Column column = table.column(name);
            if (!partitionColumns.contains(column.id())) {
                throw ErrorCode.INVALID_PARTITION.error("%s is not a partition column of %s", name, table.name());
            }
            if (value.isEmpty()) {
                open.add(column);
            } else {
                fixed.put(
                        column,
                        Expressions.literal(
                                value.get() == null ? null : valueOf(value.get(), column, zone), column.type()));
            }
        });
        return new PartitionClause(fixed, open);
    }

    private static Object valueOf(String text, Column column, ZoneId zone) {
        Matcher typed = TYPED.matcher(text);
        String value = !(column.type() instanceof StringType) && typed.matches() ? typed.group(1) : text;
        return column.domain().valueOf(Bound.parse(value, column, zone).key(column.domain()));
    }

    /** That a row has the fixed values. */
    public Expression condition() {
        return Expressions.and(fixed.entrySet().stream()
                .map(entry -> new EqualNullSafe(
                        UnresolvedAttribute.quoted(entry.getKey().name()), entry.getValue()))
                .toList());
    }
}

package io.carbide.presto.function;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** Trino's functions of SQL/JSON. The translation passes their clauses as arguments, and documents are text. */
final class SqlJson {
    /** A behaviour ON EMPTY or ON ERROR takes two arguments: whether to fail, and otherwise the result. */
    private static final int ON_ERROR = 2;

    private static final int ON_EMPTY = 4;

    private SqlJson() {}

    /** Takes the document, the path and the behaviour ON ERROR. */
    static Expression exists(Call call) {
        return onDocument(call, "json_exists")
                .computeWithNulls(
                        DataTypes.BooleanType,
                        values -> guarded(values, () -> !itemsIn(values).isEmpty()));
    }

    /** Takes the document, the path, the behaviours ON ERROR and ON EMPTY, the kind of wrapper, and whether to omit quotes. */
    static Expression query(Call call) {
        return onDocument(call, "json_query")
                .computeWithNulls(
                        DataTypes.StringType,
                        values -> fromItems(values, items -> {
                            boolean wraps = values.text(6).equals("UNCONDITIONAL")
                                    || (values.text(6).equals("CONDITIONAL")
                                            && (items.size() > 1
                                                    || !items.get(0).isContainerNode()));
                            Object result = wraps ? items : single(items);
                            return (Boolean) values.get(7) && result instanceof JsonNode item && item.isTextual()
                                    ? item.textValue()
                                    : textOf(result);
                        }));
    }

    /** Takes the document, the path, the behaviours ON ERROR and ON EMPTY, a NULL of the result's type, and its limit. */
    static Expression value(Call call) {
        DataType type = call.type(6);
        Call named = onDocument(call, "json_value");
        named.with(call.get(6)).require(SqlTypes.parts(type).isEmpty() && !type.equals(SqlTypes.JSON));
        List<Expression> arguments = new ArrayList<>(call.arguments());
        for (int given : List.of(ON_ERROR + 1, ON_EMPTY + 1)) {
            Call pair = named.with(call.get(given), call.get(6));
            pair.require(pair.commonType().equals(type));
            arguments.set(given, call.convert(call.get(given), type));
        }
        Dialect dialect = call.dialect();
        return named.with(arguments.toArray(Expression[]::new))
                .computeWithNulls(
                        type,
                        values -> fromItems(
                                values, items -> scalar(single(items), type, (int) values.whole(7), dialect)));
    }

    private static @Nullable Object scalar(JsonNode item, DataType to, int limit, Dialect dialect) {
        if (item.isNull()) {
            return null;
        }
        checkArgument(item.isValueNode() && !item.isBigInteger(), "the path found no scalar");
        Object value;
        DataType from;
        if (item.isIntegralNumber()) {
            value = item.longValue();
            from = DataTypes.LongType;
        } else if (item.isNumber()) {
            value = item.doubleValue();
            from = DataTypes.DoubleType;
        } else {
            value = item.isBoolean() ? (Object) item.booleanValue() : item.textValue();
            from = item.isBoolean() ? DataTypes.BooleanType : DataTypes.StringType;
        }
        checkArgument(Casts.isPossible(from, to), "%s is no %s", item, SqlTypes.name(to, dialect.flavor()));
        return Values.fitted(Casts.convert(value, from, to, limit, dialect), to, dialect);
    }

    /** {@code text FORMAT JSON}. */
    static Expression document(Call call) {
        return onDocument(call, "format_json")
                .compute(SqlTypes.JSON, values -> new Json(textOf(parse(values.text(0)))));
    }

    /** Any other value that goes into an array or an object. */
    static Expression member(Call call) {
        DataType type = call.type(0);
        Dialect dialect = call.dialect();
        call.require(Casts.isPossible(type, DataTypes.StringType));
        return JsonCasts.isPlain(type)
                ? call.compute(SqlTypes.JSON, values -> JsonCasts.write(values.get(0), type, dialect))
                : member(call.with(Casts.cast(call.named("cast"), DataTypes.StringType)));
    }

    /** Takes whether to keep NULL, then the elements as JSON. */
    static Expression array(Call call) {
        return call.computeWithNulls(
                DataTypes.StringType,
                values -> textOf(values.all().stream()
                        .skip(1)
                        .filter(element -> element != null || (Boolean) values.get(0))
                        .map(SqlJson::raw)
                        .toList()));
    }

    /** Takes whether to keep NULL, then keys and their values as JSON. */
    static Expression object(Call call) {
        for (int key = 1; key < call.size(); key += 2) {
            call.with(call.get(key)).require(call.is(key, StringType.class::isInstance));
        }
        return call.computeWithNulls(DataTypes.StringType, values -> {
            // The order of Trino's keys is this map's.
            Map<String, RawValue> members = new HashMap<>();
            for (int key = 1; key < values.size(); key += 2) {
                checkArgument(values.orNull(key) != null, "a key is NULL");
                if (values.orNull(key + 1) != null || (Boolean) values.get(0)) {
                    RawValue earlier = members.put(values.text(key), raw(values.orNull(key + 1)));
                    checkArgument(earlier == null, "the key %s is repeated", values.text(key));
                }
            }
            return textOf(members);
        });
    }

    private static RawValue raw(@Nullable Object json) {
        return new RawValue(String.valueOf(json));
    }

    private static Call onDocument(Call call, String name) {
        call.named(name).with(call.get(0)).require(call.is(0, StringType.class::isInstance));
        return call.named(name);
    }

    @FunctionalInterface
    private interface Result {
        @Nullable
        Object of(List<JsonNode> items);
    }

    private static @Nullable Object fromItems(Arguments values, Result result) {
        AtomicBoolean isEmpty = new AtomicBoolean();
        Object found = guarded(values, () -> {
            List<JsonNode> items = itemsIn(values);
            isEmpty.set(items.isEmpty());
            return items.isEmpty() ? values.orNull(ON_EMPTY + 1) : result.of(items);
        });
        checkArgument(!isEmpty.get() || !(Boolean) values.get(ON_EMPTY), "the path found nothing");
        return found;
    }

    private static @Nullable Object guarded(Arguments values, Supplier<@Nullable Object> result) {
        try {
            return values.orNull(0) == null ? null : result.get();
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            if ((Boolean) values.get(ON_ERROR)) {
                throw e;
            }
            return values.orNull(ON_ERROR + 1);
        }
    }

    private static List<JsonNode> itemsIn(Arguments values) {
        return JsonPath.of(values.text(1)).find(parse(values.text(0)));
    }

    private static JsonNode single(List<JsonNode> items) {
        checkArgument(items.size() == 1, "the path found several items");
        return items.get(0);
    }

    private static JsonNode parse(String text) {
        try {
            return Json.MAPPER.readTree(text);
        } catch (IOException malformed) {
            throw new IllegalArgumentException("'" + StringUtils.abbreviate(text, 100) + "' is not JSON", malformed);
        }
    }

    private static String textOf(Object value) {
        try {
            return Json.write(json -> json.writeObject(value)).text();
        } catch (IOException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}

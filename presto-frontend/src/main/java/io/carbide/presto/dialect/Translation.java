package io.carbide.presto.dialect;

import com.google.common.primitives.Ints;
import io.carbide.presto.function.ConvertForCopy;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.CarbideException.Position;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A statement for the pipeline, in Spark SQL, still without the values of its parameters. Immutable. */
public final class Translation implements ClientStatement {
    /** The alias of an unnamed column after a {@code *}, whose number is known only when the query is analyzed. */
    public static final String UNNUMBERED_COLUMN = ConvertForCopy.UNNUMBERED_COLUMN;

    private final String source;
    private final @Nullable String marked;
    private final int parameterCount;
    private final Effect effect;

    /** Spark SQL and the values of its {@code ?} marks. */
    public record Bound(String sql, List<Object> parameters, NavigableMap<Integer, Integer> origins) {}

    /**
     * What a statement does, as far as the protocol cares.
     *
     * @param verb its leading keywords, such as {@code CREATE TABLE}
     */
    public record Effect(String verb, boolean writes) {}

    /** @param marked the translation, or null if the source is Spark SQL already */
    Translation(String source, @Nullable String marked, int parameterCount, Effect effect) {
        this.source = source;
        this.marked = marked;
        this.parameterCount = parameterCount;
        this.effect = effect;
    }

    /** What the client wrote. */
    public String source() {
        return source;
    }

    public boolean isTranslated() {
        return marked != null;
    }

    public Effect effect() {
        return effect;
    }

    public int parameterCount() {
        return parameterCount;
    }

    /** Whether a parameter stands after LIMIT or OFFSET. */
    public boolean isRowCount(int parameter) {
        return marked != null && marked.contains(SparkText.mark(SparkText.ROW_COUNT, parameter));
    }

    /** @param metadata gives the rows of a metadata table as a JSON array of objects */
    public Bound bind(List<Argument> arguments, Function<MetadataTable, String> metadata) {
        if (arguments.size() != parameterCount) {
            throw ErrorCode.INVALID_REQUEST.error(
                    "Incorrect number of parameters: expected %d but found %d", parameterCount, arguments.size());
        }
        List<Object> values = new ArrayList<>();
        NavigableMap<Integer, Integer> origins = new TreeMap<>();
        if (marked == null) {
            arguments.forEach(argument -> values.add(plainValue(argument)));
            return new Bound(source, values, origins);
        }
        StringBuilder sql = new StringBuilder(marked.length());
        int column = 1;
        int counted = 0;
        for (int at = 0; at < marked.length(); at++) {
            char next = marked.charAt(at);
            if (next > SparkText.END_OF_MARK) {
                sql.append(next);
                continue;
            }
            int end = marked.indexOf(SparkText.END_OF_MARK, at);
            int number = Integer.parseInt(marked, at + 1, end, 10);
            at = end;
            if (next == SparkText.ORIGIN) {
                column += sql.codePointCount(counted, sql.length());
                counted = sql.length();
                origins.putIfAbsent(column, number);
            } else if (next == SparkText.ROW_COUNT) {
                sql.append(rowCount(arguments.get(number)));
            } else if (next == SparkText.METADATA) {
                sql.append('?');
                values.add(metadata.apply(MetadataTable.values()[number]));
            } else if (arguments.get(number) instanceof Argument.Computed computed) {
                sql.append('(').append(computed.sparkText()).append(')');
            } else {
                Argument.Value plain = (Argument.Value) arguments.get(number);
                sql.append(next == SparkText.PRECISE_PARAMETER && plain.hasMicros() ? SparkText.withMicros("?") : "?");
                values.add(plain.value());
            }
        }
        return new Bound(sql.toString(), values, origins);
    }

    /** The same failure, with its position moved from the translation to the client's text. */
    public CarbideException relocate(CarbideException failure, Bound bound) {
        if (marked == null || failure.position().isEmpty()) {
            return failure;
        }
        Position found = failure.position().get();
        Map.Entry<Integer, Integer> origin = bound.origins().floorEntry(found.column());
        return failure.at(origin == null ? null : Position.of(source, origin.getValue()));
    }

    private static @Nullable Object plainValue(Argument argument) {
        if (argument instanceof Argument.Value plain) {
            return plain.value();
        }
        throw ErrorCode.NOT_SUPPORTED.error("In Spark's dialect a parameter must be a plain literal");
    }

    private static int rowCount(Argument argument) {
        if (argument instanceof Argument.Value plain
                && (plain.value() instanceof Integer || plain.value() instanceof Long)
                && plain.value() instanceof Number count
                && count.longValue() >= 0) {
            return Ints.saturatedCast(count.longValue());
        }
        throw ErrorCode.INVALID_VALUE.error("The parameter of LIMIT or OFFSET must be a whole number, at least 0");
    }
}

package io.carbide.ingest;

import com.google.common.collect.Iterators;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.ingest.file.BadRow;
import io.carbide.ingest.file.Part;
import io.carbide.ingest.row.BadRowPolicy;
import io.carbide.ingest.row.RowReader;
import io.carbide.ingest.row.RowRecipe;
import io.carbide.ingest.row.Tally;
import io.carbide.ingest.value.TargetColumn;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * A glance at what a load makes of its files. It is part of the HTTP call's reply, so its component names are public.
 * It is never stored.
 *
 * @param rows the first good rows as the table stores them, with each value as text
 * @param badRows the first of the bad rows that the load kept
 */
public record LoadPreview(List<Column> columns, List<List<@Nullable String>> rows, List<Refused> badRows) {
    private static final int ROWS = 10;
    private static final int BAD_ROWS = 50;
    private static final int VALUE_CHARS = 200;

    /** The first rows are read on the statement's own thread, which must not search a large file for them. */
    private static final BadRowPolicy PASSED_OVER = new BadRowPolicy(1000, false);

    /** @param type as SQL writes it */
    public record Column(String name, String type) {}

    /** @param values as the file wrote them */
    public record Refused(String file, long line, String reason, List<@Nullable String> values) {}

    /**
     * @param shown some of the columns of the recipe's target
     * @param tally of the whole load
     */
    static LoadPreview of(List<Part> parts, RowRecipe recipe, List<TargetColumn> shown, Tally tally, ZoneId zone) {
        List<TargetColumn> all = recipe.match().target().columns();
        List<List<@Nullable String>> rows = new ArrayList<>();
        try (RowReader reader = new RowReader(parts, recipe, new Tally(PASSED_OVER))) {
            Iterators.limit(reader, ROWS).forEachRemaining(row -> {
                List<@Nullable String> values = new ArrayList<>();
                shown.forEach(column -> values.add(textOf(row, all.indexOf(column), column, zone)));
                rows.add(values);
            });
        } catch (CarbideException e) {
            if (e.code() != ErrorCode.BAD_ROW) {
                throw e;
            }
        }
        return new LoadPreview(
                shown.stream()
                        .map(column ->
                                new Column(column.name(), column.declaredType().sql()))
                        .toList(),
                rows,
                tally.keptRows().stream()
                        .limit(BAD_ROWS)
                        .map(LoadPreview::refused)
                        .toList());
    }

    private static @Nullable String textOf(InternalRow row, int position, TargetColumn column, ZoneId zone) {
        if (row.isNullAt(position)) {
            return null;
        }
        if (column.type().equals(DataTypes.BinaryType)) {
            return shorten(Base64.getEncoder().encodeToString(row.getBinary(position)));
        }
        return shorten(Expressions.cast(new BoundReference(position, column.type(), true), DataTypes.StringType, zone)
                .eval(row)
                .toString());
    }

    private static Refused refused(BadRow row) {
        List<@Nullable String> values = new ArrayList<>();
        if (row.json() != null) {
            values.add(shorten(row.json()));
        } else {
            row.cells().forEach(cell -> values.add(cell == null ? null : shorten(cell)));
        }
        return new Refused(row.header().file(), row.line(), row.problem(), values);
    }

    private static String shorten(String value) {
        return value.codePointCount(0, value.length()) <= VALUE_CHARS
                ? value
                : value.substring(0, value.offsetByCodePoints(0, VALUE_CHARS)) + "\u2026";
    }
}

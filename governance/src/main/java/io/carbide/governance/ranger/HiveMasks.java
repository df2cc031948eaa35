package io.carbide.governance.ranger;

import io.carbide.engine.sql.SqlText;
import io.carbide.governance.catalog.KnownTable;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** Ranger's kinds of mask in Spark's dialect. Hive's functions for them take text, whole numbers and dates, and give NULL for other types. */
final class HiveMasks {
    private static final String COLUMN = "{col}";

    private HiveMasks() {}

    /** @param custom the expression of a mask of that kind */
    static String sqlOf(String kind, @Nullable String custom, KnownTable.Field column) {
        DataType type = CharVarcharUtils.replaceCharVarcharWithString(column.type());
        String sql =
                switch (kind.toUpperCase(Locale.ROOT)) {
                    case "MASK" ->
                        type instanceof DateType
                                ? "if({col} IS NULL, NULL, DATE '0001-01-01')"
                                : ofCharacters(type, "mask(%1$s, 'X', 'x', '%2$s')", 'n');
                    case "MASK_SHOW_LAST_4" ->
                        ofCharacters(
                                type,
                                "concat(mask(left(%1$s, length(%1$s) - 4), 'x', 'x', '%2$s'), right(%1$s, 4))",
                                'x');
                    case "MASK_SHOW_FIRST_4" ->
                        ofCharacters(type, "concat(left(%1$s, 4), mask(substring(%1$s, 5), 'x', 'x', '%2$s'))", 'x');
                    case "MASK_DATE_SHOW_YEAR" ->
                        type instanceof DateType
                                ? "trunc({col}, 'year')"
                                : ofCharacters(type, "mask(%1$s, 'x', 'x', '%2$s')", 'x');
                    case "MASK_HASH" -> type instanceof StringType ? "sha2({col}, 256)" : "NULL";
                    case "CUSTOM" -> StringUtils.defaultIfBlank(custom, "NULL");
                    // MASK_NULL, and any kind that a site has added.
                    default -> "NULL";
                };
        String value = SqlText.identifier(column.name());
        // The padding of a CHAR is no part of its last characters.
        return sql.replace(COLUMN, column.type() instanceof CharType ? "rtrim(" + value + ")" : value);
    }

    /** @param template takes the text, and what stands for a digit in it. In a number that is always 1 */
    private static String ofCharacters(DataType type, String template, char digit) {
        if (type instanceof IntegralType) {
            return "concat(if({col} < 0, '-', ''), %s)"
                    .formatted(template.formatted("replace(CAST({col} AS STRING), '-')", '1'));
        }
        return type instanceof StringType ? template.formatted(COLUMN, digit) : "NULL";
    }
}

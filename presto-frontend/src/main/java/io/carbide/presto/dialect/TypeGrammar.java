package io.carbide.presto.dialect;

import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.presto.dialect.Lexeme.Kind;
import io.carbide.presto.function.SqlTypes;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;

/** Reads type names: Presto's, and the spellings of Spark's that Carbide's DDL uses. */
final class TypeGrammar {
    static final int UNLIMITED = -1;

    private final Cursor in;

    /** @param limit the length of a varchar or the precision of a time or timestamp, if one was given */
    record Declared(DataType type, int limit) {
        /** A NULL that shows a function which type is meant. */
        String witness() {
            return "CAST(NULL AS " + type.sql() + ")";
        }

        /** What a column of this type is declared as in Spark's dialect; empty for a timestamp that none holds. */
        Optional<DataType> ofColumn() {
            SqlTypes.checkStorable(type);
            if (!(type instanceof TimestampType)) {
                return Optional.of(type).filter(other -> !other.equals(SqlTypes.ZONED));
            }
            return switch (limit) {
                case UNLIMITED, MicroTimestamp.PLAIN_DIGITS -> Optional.of(type);
                case MicroTimestamp.DIGITS -> Optional.of(MicroTimestamp.TYPE);
                default -> Optional.empty();
            };
        }
    }

    TypeGrammar(Cursor in) {
        this.in = in;
    }

    Declared type() {
        return in.nested(this::unnestedType);
    }

    private Declared unnestedType() {
        Lexeme start = in.expect(Kind.WORD, "a type");
        String name = start.keyword();
        if (name.equals("VARCHAR") || name.equals("STRING")) {
            return new Declared(DataTypes.StringType, limit());
        }
        if (name.equals("TIMESTAMP")) {
            int precision = limit();
            in.accept("WITHOUT", "TIME", "ZONE");
            return new Declared(
                    in.accept("WITH", "TIME", "ZONE") ? SqlTypes.ZONED : DataTypes.TimestampType, precision);
        }
        if (name.equals("TIME")) {
            int precision = limit();
            if (in.isAt("WITH", "TIME", "ZONE")) {
                throw in.unsupported("The type TIME WITH TIME ZONE");
            }
            in.accept("WITHOUT", "TIME", "ZONE");
            return new Declared(SqlTypes.TIME, precision);
        }
        DataType type =
                switch (name) {
                    case "BOOLEAN" -> DataTypes.BooleanType;
                    case "TINYINT" -> DataTypes.ByteType;
                    case "SMALLINT" -> DataTypes.ShortType;
                    case "INTEGER", "INT" -> DataTypes.IntegerType;
                    case "BIGINT" -> DataTypes.LongType;
                    case "REAL", "FLOAT" -> DataTypes.FloatType;
                    case "DOUBLE" -> {
                        in.accept("PRECISION");
                        yield DataTypes.DoubleType;
                    }
                    case "DECIMAL", "NUMERIC" -> decimal(start);
                    case "VARBINARY", "BINARY" -> DataTypes.BinaryType;
                    case "DATE" -> DataTypes.DateType;
                    case "UUID" -> SqlTypes.UUID;
                    case "JSON" -> SqlTypes.JSON;
                    case "ARRAY" -> DataTypes.createArrayType(enclosed(this::element));
                    case "MAP" -> enclosed(this::map);
                    case "ROW", "STRUCT" -> row(start);
                    default -> throw in.error(ErrorCode.NOT_SUPPORTED, "The type " + name + " is not supported", start);
                };
        return new Declared(type, UNLIMITED);
    }

    private int limit() {
        return in.isAt("(") ? in.parenthesized(in::integer) : UNLIMITED;
    }

    private DataType decimal(Lexeme start) {
        List<Integer> digits = in.isAt("(") ? in.parenthesized(() -> in.list(in::integer)) : List.of(38);
        int precision = digits.get(0);
        int scale = digits.size() > 1 ? digits.get(1) : 0;
        if (digits.size() > 2 || precision < 1 || precision > 38 || scale > precision) {
            throw in.error(ErrorCode.INVALID_STATEMENT, "DECIMAL(p, s) needs 1 <= p <= 38 and s <= p", start);
        }
        return DataTypes.createDecimalType(precision, scale);
    }

    private <T> T enclosed(Supplier<T> content) {
        String closing = in.expectAny("(", "<").equals("(") ? ")" : ">";
        T result = content.get();
        in.expect(closing);
        return result;
    }

    private DataType map() {
        DataType key = element();
        in.expect(",");
        return DataTypes.createMapType(key, element());
    }

    private DataType row(Lexeme start) {
        List<StructField> fields = enclosed(this::fields);
        DataType row = new StructType(fields.toArray(StructField[]::new));
        if (!SqlTypes.isRow(row)
                || fields.stream().map(StructField::name).distinct().count() < fields.size()) {
            throw in.error(ErrorCode.NOT_SUPPORTED, "A row's field names are repeated or reserved", start);
        }
        return row;
    }

    private List<StructField> fields() {
        return in.list(() -> {
            String name = in.name();
            in.accept(":");
            return DataTypes.createStructField(name, element(), true);
        });
    }

    private DataType element() {
        Declared element = type();
        if (element.type() instanceof TimestampType) {
            return element.ofColumn()
                    .orElseThrow(
                            () -> in.unsupported("A precision other than 3 or 6 inside an array, map or row type"));
        }
        if (element.limit() != UNLIMITED) {
            throw in.unsupported("A length or precision inside an array, map or row type");
        }
        return element.type();
    }
}

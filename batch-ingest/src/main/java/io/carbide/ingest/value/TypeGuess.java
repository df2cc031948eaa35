package io.carbide.ingest.value;

import io.carbide.state.error.ErrorCode;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * Infers a column's type from all of its values. It picks a type only if every value reads back the same from it, and
 * otherwise text. Guesses made from parts of the input can be merged.
 */
public final class TypeGuess implements Serializable {
    private static final long serialVersionUID = 1L;

    /** With more different texts than this, a column is text; with fewer, they may be marks for missing values. */
    private static final int MAX_STRAYS = 3;

    private static final int COMPACT_DIGITS = 18;
    private static final int WIDE_DIGITS = 38;
    /** Whole digits left free for the larger amounts of later files. */
    private static final int HEADROOM = 2;

    private static final int MIN_SCALE = 2;
    private static final int MAX_MONEY_SCALE = 9;

    enum Shape {
        BOOLEAN,
        INTEGER,
        FRACTION,
        NOT_FINITE,
        DATE,
        TIMESTAMP
    }

    private final EnumSet<Shape> shapes = EnumSet.noneOf(Shape.class);
    private final LinkedHashSet<String> strays = new LinkedHashSet<>();
    private boolean hasValues;
    private boolean text;
    private boolean longText;
    private boolean exceedsDouble;
    private int fewestDigits = Integer.MAX_VALUE;
    private int wholeDigits;
    private int scale;
    private @Nullable String doubt;

    /** Whether no further value can change the type. */
    boolean isSettled() {
        return text;
    }

    /** False while all that was seen stands for NULL. */
    public boolean hasValues() {
        return hasValues || text;
    }

    void addValue() {
        hasValues = true;
    }

    /** Leaves the type to the values that are not in doubt, if there are any. The others are then refused one by one. */
    public void dismissDoubt() {
        if (!shapes.isEmpty()) {
            doubt = null;
        }
    }

    void add(Shape shape) {
        shapes.add(shape);
    }

    void addNumber(BigDecimal number) {
        int whole = NumberReader.wholeDigits(number);
        wholeDigits = Math.max(wholeDigits, whole);
        fewestDigits = Math.min(fewestDigits, number.signum() < 0 ? 0 : whole);
        scale = Math.max(scale, number.scale());
        shapes.add(number.scale() > 0 ? Shape.FRACTION : Shape.INTEGER);
    }

    void addBeyondDouble() {
        exceedsDouble = true;
    }

    /** A value that looks like a number but must stay text. */
    void addCode() {
        text = true;
    }

    void addLongText() {
        text = true;
        longText = true;
    }

    void addStray(String shown) {
        text |= strays.add(shown) && strays.size() > MAX_STRAYS;
    }

    void addDoubt(Supplier<String> message) {
        if (doubt == null) {
            doubt = message.get();
        }
    }

    public TypeGuess merge(TypeGuess other) {
        shapes.addAll(other.shapes);
        if (!text) {
            other.strays.forEach(this::addStray);
        }
        hasValues |= other.hasValues;
        text |= other.text;
        longText |= other.longText;
        exceedsDouble |= other.exceedsDouble;
        fewestDigits = Math.min(fewestDigits, other.fewestDigits);
        wholeDigits = Math.max(wholeDigits, other.wholeDigits);
        scale = Math.max(scale, other.scale);
        doubt = doubt == null ? other.doubt : doubt;
        return this;
    }

    /**
     * The column that holds every value seen.
     *
     * @param warnings told when a few stray texts keep a column from having a type
     * @throws CarbideException if the values are numbers or dates that an option must explain
     */
    public TargetColumn column(String name, Consumer<String> warnings) {
        if (text) {
            return new TargetColumn(name, DataTypes.StringType, true, longText);
        }
        if (doubt != null && strays.isEmpty()) {
            throw ErrorCode.BAD_ROW.error("%s. To keep the column as text, use --types '%s STRING'", doubt, name);
        }
        DataType type = type(name);
        if (!strays.isEmpty() && !(type instanceof StringType)) {
            warnings.accept(
                    "The column %s is STRING, not %s, because it also holds %s. A text that stands for a missing value can be named with --null"
                            .formatted(name, type.sql(), String.join(" and ", strays)));
        }
        return new TargetColumn(name, strays.isEmpty() ? type : DataTypes.StringType, true, longText);
    }

    /** The column of a type that was not left to be inferred. */
    public TargetColumn columnOf(String name, DataType type) {
        return new TargetColumn(name, type, true, longText && type instanceof StringType);
    }

    private DataType type(String name) {
        if (shapes.isEmpty()) {
            return DataTypes.StringType;
        }
        if (isOnly(Shape.BOOLEAN)) {
            return DataTypes.BooleanType;
        }
        if (isOnly(Shape.DATE, Shape.TIMESTAMP)) {
            return isOnly(Shape.DATE) ? DataTypes.DateType : DataTypes.TimestampType;
        }
        if (!isOnly(Shape.INTEGER, Shape.FRACTION, Shape.NOT_FINITE) || Identifiers.isName(name)) {
            return DataTypes.StringType;
        }
        if (isOnly(Shape.INTEGER)) {
            return wholeDigits > COMPACT_DIGITS || Identifiers.areLong(name, fewestDigits)
                    ? DataTypes.StringType
                    : DataTypes.LongType;
        }
        int places = Math.max(scale, MIN_SCALE);
        boolean fitsDecimal = !shapes.contains(Shape.NOT_FINITE) && wholeDigits + places <= WIDE_DIGITS;
        if (fitsDecimal && (places <= MAX_MONEY_SCALE || exceedsDouble)) {
            boolean compact = wholeDigits + HEADROOM + places <= COMPACT_DIGITS;
            return DataTypes.createDecimalType(compact ? COMPACT_DIGITS : WIDE_DIGITS, places);
        }
        return exceedsDouble ? DataTypes.StringType : DataTypes.DoubleType;
    }

    private boolean isOnly(Shape first, Shape... rest) {
        return EnumSet.of(first, rest).containsAll(shapes);
    }
}

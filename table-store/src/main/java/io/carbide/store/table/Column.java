package io.carbide.store.table;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.store.values.Domain;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * A column as users see it.
 *
 * @param id stays through renames and is never given again, so a column added anew inherits nothing
 * @param type as plans have it
 * @param micros whether its timestamps, nested ones too, are {@code TIMESTAMP(6)}
 * @param longText whether a string may exceed {@link #MAX_STRING_BYTES}
 * @param defaultValue the expression after DEFAULT, as the user wrote it
 */
public record Column(
        int id,
        String name,
        @JsonSerialize(using = TypeJson.Writer.class) @JsonDeserialize(using = TypeJson.Reader.class) DataType type,
        boolean micros,
        boolean nullable,
        boolean longText,
        @Nullable String comment,
        @Nullable String defaultValue)
        implements Serializable {
    public static final int MAX_STRING_BYTES = 32_000;

    /** For the refusal of a string that is longer. */
    public static final String HOW_TO_LENGTHEN =
            "add the column to the list in ALTER TABLE ... SET TBLPROPERTIES ('LONG_STRING_COLUMNS'='...')";

    /** Not stored: a scan can supply it, to tell which file each row is in. */
    public static final Column FILE = of(-1, "carbide_file", DataTypes.StringType);

    /** Not stored either: each row's number in its file. No stored column's name has a dot. */
    public static final Column ROW = of(-2, "carbide.row", DataTypes.IntegerType);

    /** The two that together tell where a row is. */
    public static final List<Column> POSITION = List.of(FILE, ROW);

    /** The type may be given as it is declared. */
    public Column {
        micros = MicroTimestamp.isIn(type) || (micros && MicroTimestamp.fits(type));
        type = MicroTimestamp.erase(type);
    }

    public static Column of(int id, String name, DataType type) {
        return new Column(id, name, type, false, true, false, null, null);
    }

    /** The type as users write and read it. */
    public DataType declaredType() {
        return micros ? MicroTimestamp.declare(type) : type;
    }

    /** The type in the files. Binary and nested values, which CarbonData alters, are stored as text. */
    public DataType storedType() {
        return Domain.exists(type) ? type : DataTypes.StringType;
    }

    public boolean isStoredAsLongText() {
        return longText || !Domain.exists(type);
    }

    public Domain domain() {
        return new Domain(storedType(), micros);
    }

    Column withId(int newId) {
        return new Column(newId, name, type, micros, nullable, longText, comment, defaultValue);
    }

    public Column withName(String newName) {
        return new Column(id, newName, type, micros, nullable, longText, comment, defaultValue);
    }

    public Column withType(DataType newType) {
        return new Column(id, name, newType, micros, nullable, longText, comment, defaultValue);
    }

    public Column withPrecisionOf(Column other) {
        return new Column(id, name, type, other.micros, nullable, longText, comment, defaultValue);
    }

    /** An empty comment is none. */
    public Column withComment(String newComment) {
        return new Column(
                id, name, type, micros, nullable, longText, newComment.isEmpty() ? null : newComment, defaultValue);
    }

    public Column withDefault(@Nullable String newDefault) {
        return new Column(id, name, type, micros, nullable, longText, comment, newDefault);
    }

    public Column asNullable() {
        return new Column(id, name, type, micros, true, longText, comment, defaultValue);
    }

    public Column asShortText() {
        return new Column(id, name, type, micros, nullable, false, comment, defaultValue);
    }

    public Column asLongText() {
        return new Column(id, name, type, micros, nullable, true, comment, defaultValue);
    }

    /** The column as CREATE TABLE declares it. */
    public StructField toField() {
        StructField field = MicroTimestamp.field(name, declaredType(), nullable);
        field = comment == null ? field : field.withComment(comment);
        return defaultValue == null ? field : field.withCurrentDefaultValue(defaultValue);
    }
}

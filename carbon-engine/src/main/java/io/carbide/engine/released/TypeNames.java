package io.carbide.engine.released;

import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** Types as the first release spelled them. */
public final class TypeNames {
    /** The word is a type unless it is a field's name, which a colon follows. */
    private static final Pattern VOID = Pattern.compile("(?<=^|[<:,])void(?=$|[>,])");

    private TypeNames() {}

    /** As results and {@code typeof} show it. Spark 3.5 calls the type of NULL {@code void}. */
    public static String of(DataType type) {
        return of(type.catalogString());
    }

    public static String of(String catalogString) {
        return catalogString.contains("void") ? VOID.matcher(catalogString).replaceAll("null") : catalogString;
    }

    /** As {@code schema_of_json} and {@code schema_of_csv} show it, with every field's name in quotes. */
    static String quoted(DataType type) {
        if (type instanceof StructType struct) {
            return Arrays.stream(struct.fields())
                    .map(field -> QuotingUtils.quoteIdentifier(field.name()) + ": " + quoted(field.dataType()))
                    .collect(Collectors.joining(", ", "STRUCT<", ">"));
        }
        return type instanceof ArrayType array ? "ARRAY<" + quoted(array.elementType()) + ">" : type.sql();
    }
}

package io.carbide.ingest.columnar;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The types that nested columns get, whatever their format. */
final class NestedTypes {
    private NestedTypes() {}

    /** A table's maps have keys of text, so other keys are spelled out. */
    static DataType map(DataType key, DataType value) {
        if (key instanceof ArrayType || key instanceof MapType || key instanceof StructType) {
            throw new Unreadable("the keys of its map are " + key.sql() + ", and a table's are text");
        }
        return DataTypes.createMapType(DataTypes.StringType, value);
    }

    static DataType struct(List<String> names, List<DataType> types) {
        if (names.isEmpty()) {
            throw new Unreadable("it has a STRUCT with no members");
        }
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        StructField[] members = new StructField[names.size()];
        for (int i = 0; i < members.length; i++) {
            if (!seen.add(names.get(i))) {
                throw new Unreadable("it has a STRUCT with two members named " + names.get(i) + ", if case is ignored");
            }
            members[i] = DataTypes.createStructField(names.get(i), types.get(i), true);
        }
        return new StructType(members);
    }
}

package io.carbide.store.table;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import java.io.IOException;
import org.apache.spark.sql.types.DataType;

/** Stores a column's type in Spark's own JSON form. */
final class TypeJson {
    private TypeJson() {}

    static final class Writer extends JsonSerializer<DataType> {
        @Override
        public void serialize(DataType type, JsonGenerator out, SerializerProvider provider) throws IOException {
            out.writeRawValue(type.json());
        }
    }

    static final class Reader extends JsonDeserializer<DataType> {
        @Override
        public DataType deserialize(JsonParser in, DeserializationContext context) throws IOException {
            return DataType.fromJson(context.readTree(in).toString());
        }
    }
}

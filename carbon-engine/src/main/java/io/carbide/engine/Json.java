package io.carbide.engine;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.spark.sql.types.DataType;

/** The JSON form in which records are kept in the state database. A record's component names are part of that format. */
public final class Json {
    private static final ObjectMapper MAPPER = new ObjectMapper()
            .setVisibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
            .registerModule(new SimpleModule()
                    .addSerializer(DataType.class, new JsonSerializer<DataType>() {
                        @Override
                        public void serialize(DataType type, JsonGenerator out, SerializerProvider provider)
                                throws IOException {
                            out.writeRawValue(type.json());
                        }
                    })
                    .addDeserializer(DataType.class, new JsonDeserializer<DataType>() {
                        @Override
                        public DataType deserialize(JsonParser in, DeserializationContext context) throws IOException {
                            return DataType.fromJson(context.readTree(in).toString());
                        }
                    }));

    private Json() {}

    public static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T read(String json, Class<T> type) {
        try {
            return MAPPER.readValue(json, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

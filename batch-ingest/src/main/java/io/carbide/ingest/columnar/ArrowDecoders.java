package io.carbide.ingest.columnar;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.LargeListViewVector;
import org.apache.arrow.vector.complex.ListViewVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Takes the values of an Arrow column out of the library's vectors. */
record ArrowDecoders(ArrowDictionaries dictionaries, RowAllowance allowance) {
    record Decoder(DataType type, Loader loader) {}

    /** Takes a field's vectors, with those of its children, from a message. */
    interface Loader {
        Values load(ArrowBody body) throws IOException;
    }

    interface Values {
        @Nullable
        Object at(int index);
    }

    Decoder of(Field field) {
        Decoder plain = ofValues(field);
        DictionaryEncoding encoding = field.getDictionary();
        if (encoding == null) {
            return plain;
        }
        Decoder indexes = scalar(ArrowScalars.integer(encoding.getIndexType()));
        return new Decoder(plain.type(), body -> {
            Values loaded = indexes.loader().load(body);
            Values values = dictionaries.valuesOf(encoding.getId(), plain.loader());
            return i -> {
                Object index = loaded.at(i);
                return index == null ? null : values.at(Math.toIntExact((Long) index));
            };
        });
    }

    private Decoder ofValues(Field field) {
        List<Field> children = field.getChildren();
        return switch (field.getType().getTypeID()) {
            case List, LargeList, ListView, LargeListView, FixedSizeList -> list(field.getType(), of(children.get(0)));
            case Map -> map(children.get(0));
            case Struct -> struct(children);
            case RunEndEncoded ->
                runs(of(children.get(1)), ArrowScalars.of(children.get(0)).storage());
            default -> scalar(ArrowScalars.of(field));
        };
    }

    private Decoder scalar(ArrowScalars.Stored stored) {
        return new Decoder(stored.scalar().type(), body -> {
            FieldVector vector = body.take(stored.storage());
            return unlessNull(vector, i -> stored.scalar().valueOf(storedAt(vector, i)));
        });
    }

    private Object storedAt(FieldVector vector, int i) {
        if (vector instanceof BaseIntVector integers) {
            return integers.getValueAsLong(i);
        }
        if (vector instanceof VariableWidthFieldVector texts) {
            allowance.spendBytes(texts.getValueLength(i));
            return texts.get(i);
        }
        if (vector instanceof FixedSizeBinaryVector bytes) {
            allowance.spendBytes(bytes.getByteWidth());
        }
        return vector.getObject(i);
    }

    private static Values unlessNull(FieldVector vector, Values present) {
        int count = vector.getValueCount();
        return i -> vector.isNull(Objects.checkIndex(i, count)) ? null : present.at(i);
    }

    private Decoder list(ArrowType type, Decoder element) {
        return new Decoder(DataTypes.createArrayType(element.type()), body -> {
            FieldVector vector = body.take(type);
            Values elements = element.loader().load(body);
            return unlessNull(vector, i -> elements(vector, type, i, elements));
        });
    }

    private Decoder map(Field entry) {
        Decoder key = of(entry.getChildren().get(0));
        Decoder value = of(entry.getChildren().get(1));
        ArrowType layout = ArrowType.List.INSTANCE;
        return new Decoder(NestedTypes.map(key.type(), value.type()), body -> {
            FieldVector vector = body.take(layout);
            body.take(entry.getType());
            Values keys = key.loader().load(body);
            Values values = value.loader().load(body);
            return unlessNull(
                    vector, i -> new Members(elements(vector, layout, i, keys), elements(vector, layout, i, values)));
        });
    }

    private List<@Nullable Object> elements(FieldVector lists, ArrowType type, long i, Values elements) {
        long start;
        long count;
        if (type instanceof ArrowType.FixedSizeList fixed) {
            count = fixed.getListSize();
            start = i * count;
        } else if (lists instanceof ListViewVector views) {
            start = views.getOffsetBuffer().getInt(i * Integer.BYTES);
            count = views.getSizeBuffer().getInt(i * Integer.BYTES);
        } else if (lists instanceof LargeListViewVector views) {
            start = views.getOffsetBuffer().getLong(i * Long.BYTES);
            count = views.getSizeBuffer().getLong(i * Long.BYTES);
        } else if (type instanceof ArrowType.LargeList) {
            start = lists.getOffsetBuffer().getLong(i * Long.BYTES);
            count = lists.getOffsetBuffer().getLong((i + 1) * Long.BYTES) - start;
        } else {
            start = lists.getOffsetBuffer().getInt(i * Integer.BYTES);
            count = lists.getOffsetBuffer().getInt((i + 1) * Integer.BYTES) - start;
        }
        allowance.spendElements(count);
        List<@Nullable Object> values = new ArrayList<>();
        for (int n = 0; n < count; n++) {
            values.add(elements.at(Math.toIntExact(start + n)));
        }
        return values;
    }

    private Decoder struct(List<Field> fields) {
        List<String> names = fields.stream().map(Field::getName).toList();
        List<Decoder> members = fields.stream().map(this::of).toList();
        return new Decoder(
                NestedTypes.struct(names, members.stream().map(Decoder::type).toList()), body -> {
                    FieldVector vector = body.take(ArrowType.Struct.INSTANCE);
                    List<Values> loaded = new ArrayList<>();
                    for (Decoder member : members) {
                        loaded.add(member.loader().load(body));
                    }
                    return unlessNull(vector, i -> {
                        allowance.spendElements(loaded.size());
                        List<@Nullable Object> values = new ArrayList<>(loaded.size());
                        loaded.forEach(member -> values.add(member.at(i)));
                        return new Members(names, values);
                    });
                });
    }

    /** Each value stands for the rows up to where its run ends. */
    private static Decoder runs(Decoder value, ArrowType endType) {
        return new Decoder(value.type(), body -> {
            // Like a field of NULLs, this one has a length and no buffer.
            body.take(ArrowType.Null.INSTANCE);
            BaseIntVector ends = (BaseIntVector) body.take(endType);
            Values values = value.loader().load(body);
            return i -> values.at(runOf(i, ends));
        });
    }

    private static int runOf(int row, BaseIntVector ends) {
        int low = 0;
        int high = ends.getValueCount();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (ends.getValueAsLong(middle) > row) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}

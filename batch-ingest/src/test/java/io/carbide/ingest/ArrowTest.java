package io.carbide.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToIntFunction;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.LargeVarCharVector;
import org.apache.arrow.vector.TimeNanoVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.UInt1Vector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ArrowTest extends FileTestBase {
    private static final long AFTERNOON = Instant.parse("2025-03-04T15:30:00Z").toEpochMilli();

    private final BufferAllocator memory = new RootAllocator();
    private DictionaryProvider dictionaries = new DictionaryProvider.MapDictionaryProvider();

    enum Form {
        FILE,
        STREAM
    }

    /** @param batches each fills the vectors and gives the number of rows */
    private Path arrow(Form form, CodecType codec, List<Field> fields, List<ToIntFunction<List<FieldVector>>> batches)
            throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CompressionCodec.Factory codecs = codec == CodecType.NO_COMPRESSION
                ? NoCompressionCodec.Factory.INSTANCE
                : CommonsCompressionFactory.INSTANCE;
        WritableByteChannel out = Channels.newChannel(bytes);
        try (VectorSchemaRoot root = VectorSchemaRoot.create(new Schema(fields), memory);
                ArrowWriter writer = form == Form.FILE
                        ? new ArrowFileWriter(root, dictionaries, out, Map.of(), IpcOption.DEFAULT, codecs, codec)
                        : new ArrowStreamWriter(root, dictionaries, out, IpcOption.DEFAULT, codecs, codec)) {
            for (ToIntFunction<List<FieldVector>> batch : batches) {
                root.allocateNew();
                root.setRowCount(batch.applyAsInt(root.getFieldVectors()));
                writer.writeBatch();
            }
        }
        return write("in.arrow", bytes.toByteArray());
    }

    private static Field field(String name, MinorType type, Field... children) {
        return new Field(name, FieldType.nullable(type.getType()), List.of(children));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    @ParameterizedTest
    @CsvSource({"FILE, NO_COMPRESSION", "FILE, LZ4_FRAME", "FILE, ZSTD", "STREAM, NO_COMPRESSION", "STREAM, ZSTD"})
    void keepsTypesAndValues(Form form, CodecType codec) throws IOException {
        List<Field> fields = List.of(
                field("small", MinorType.UINT1),
                field("big", MinorType.UINT8),
                field("view", MinorType.VIEWVARCHAR),
                field("large", MinorType.LARGEVARCHAR),
                Field.nullable("d", new ArrowType.Decimal(30, 2, 256)),
                field("t", MinorType.TIMENANO),
                field("gap", MinorType.INTERVALMONTHDAYNANO),
                field("none", MinorType.NULL));
        Path file = arrow(form, codec, fields, List.of(columns -> {
            ((UInt1Vector) columns.get(0)).set(0, 255);
            ((UInt8Vector) columns.get(1)).set(0, -1);
            ((ViewVarCharVector) columns.get(2)).setSafe(0, bytes("more than twelve bytes"));
            ((LargeVarCharVector) columns.get(3)).setSafe(0, bytes("é".repeat(200)));
            ((Decimal256Vector) columns.get(4)).set(0, new BigDecimal("-1.50"));
            ((TimeNanoVector) columns.get(5)).set(0, 3_723_000_000_001L);
            ((IntervalMonthDayNanoVector) columns.get(6)).set(0, 14, -2, 3000);
            return 2;
        }));
        Reading reading = Reading.of(List.of(file), "");
        assertThat(reading.types())
                .isEqualTo(
                        "small SMALLINT, big DECIMAL(20,0), view STRING, large STRING, d DECIMAL(30,2), t STRING, gap STRING, none STRING");
        assertThat(reading.rows())
                .containsExactly(
                        "255|18446744073709551615|more than twelve bytes|" + "é".repeat(200)
                                + "|-1.50|01:02:03.000000001|P1Y2M-2DT0.000003S|NULL",
                        "NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL");
        assertThat(Reading.of(List.of(file), "t STRING", "ignore-extra").rows())
                .containsExactly("01:02:03.000000001", "NULL");
    }

    @Test
    void readsLocalTimesInTheLoadsZoneAtAnyDepth() throws IOException {
        Field times = field(
                "item",
                MinorType.STRUCT,
                field("wall", MinorType.TIMESTAMPMILLI),
                Field.nullable("instant", new ArrowType.Timestamp(TimeUnit.MILLISECOND, "Asia/Shanghai")));
        Field entry = new Field(
                "entries",
                FieldType.notNullable(MinorType.STRUCT.getType()),
                List.of(Field.notNullable("key", MinorType.INT.getType()), field("value", MinorType.LARGELIST, times)));
        Field map = new Field("m", FieldType.nullable(new ArrowType.Map(false)), List.of(entry));
        Path file = arrow(Form.FILE, CodecType.NO_COMPRESSION, List.of(map), List.of(columns -> {
            MapVector maps = (MapVector) columns.get(0);
            maps.startNewValue(0);
            maps.endValue(0, 1);
            StructVector entries = (StructVector) maps.getDataVector();
            entries.setIndexDefined(0);
            ((IntVector) entries.getChild("key")).set(0, 7);
            LargeListVector lists = (LargeListVector) entries.getChild("value");
            lists.startNewValue(0);
            lists.endValue(0, 2);
            StructVector items = (StructVector) lists.getDataVector();
            items.setIndexDefined(0);
            items.getChildrenFromFields().forEach(time -> ((TimeStampVector) time).set(0, AFTERNOON));
            return 1;
        }));
        assertThat(Reading.of(List.of(file), "", "timezone=Asia/Tokyo").rows())
                .containsExactly("{7 -> [{2025-03-04 06:30:00, 2025-03-04 15:30:00}, null]}");
    }

    @Test
    void followsADictionaryThatChanges() throws IOException {
        DictionaryEncoding encoding = new DictionaryEncoding(1, false, null);
        try (VarCharVector words = new VarCharVector("words", memory)) {
            dictionaries = new DictionaryProvider.MapDictionaryProvider(new Dictionary(words, encoding));
            Function<String, ToIntFunction<List<FieldVector>>> batch = word -> columns -> {
                words.reset();
                words.setSafe(0, bytes(word));
                words.setValueCount(1);
                ((IntVector) columns.get(0)).set(0, 0);
                return 2;
            };
            List<Field> fields = List.of(new Field("w", new FieldType(true, MinorType.INT.getType(), encoding), null));
            Path stream =
                    arrow(Form.STREAM, CodecType.NO_COMPRESSION, fields, List.of(batch.apply("a"), batch.apply("b")));
            assertThat(Reading.of(List.of(stream), "").rows()).containsExactly("a", "NULL", "b", "NULL");
            Path file = arrow(Form.FILE, CodecType.NO_COMPRESSION, fields, List.of(batch.apply("c"), batch.apply("c")));
            assertThat(Reading.of(List.of(file), "").rows()).containsExactly("c", "NULL", "c", "NULL");
        }
    }

    private Path numbers(Form form, CodecType codec) throws IOException {
        LongFunction<ToIntFunction<List<FieldVector>>> batch = number -> columns -> {
            ((BigIntVector) columns.get(0)).set(0, number);
            return 1;
        };
        return arrow(
                form,
                codec,
                List.of(field("n", MinorType.BIGINT)),
                List.of(batch.apply(1), columns -> 0, batch.apply(40_000)));
    }

    @ParameterizedTest
    @EnumSource(Form.class)
    void numbersRowsAcrossBatchesAndRefusesAFileThatIsNotWhole(Form form) throws IOException {
        Path file = numbers(form, CodecType.NO_COMPRESSION);
        refusal(file, "n SMALLINT", "format=arrow")
                .hasMessageStartingWith("in.arrow, row 2, column n: '40000' is outside");
        byte[] bytes = Files.readAllBytes(file);
        refusal(write("cut", Arrays.copyOf(bytes, bytes.length - 8)), "n INT")
                .hasMessageContaining("as Arrow: it is cut short");
    }

    @Test
    void refusesByName() throws IOException {
        byte[] stream = Files.readAllBytes(numbers(Form.STREAM, CodecType.NO_COMPRESSION));
        refusal(write("two", Bytes.concat(stream, stream)), "n INT")
                .hasMessageContaining("more follows the end of its stream");
        refusal(write("old", "FEA1\0\0\0\0FEA1"), "n INT").hasMessageContaining("version 1 of Feather");
        refusal(write("text", "n\n1\n2\n"), "n INT", "format=arrow").hasMessageContaining("as Arrow");
        Field union = new Field(
                "u",
                FieldType.nullable(new ArrowType.Union(UnionMode.Dense, new int[] {0})),
                List.of(field("a", MinorType.INT)));
        Path file = arrow(Form.FILE, CodecType.NO_COMPRESSION, List.of(union, field("n", MinorType.INT)), List.of());
        refusal(file, "").hasMessageContaining("the column u of in.arrow: it has a UNION");
    }

    @Test
    void refusesARowThatIsTooLongBeforeBuildingIt() throws IOException {
        Path file = arrow(
                Form.FILE,
                CodecType.NO_COMPRESSION,
                List.of(field("l", MinorType.LIST, field("item", MinorType.NULL))),
                List.of(columns -> {
                    ListVector lists = (ListVector) columns.get(0);
                    lists.startNewValue(0);
                    lists.endValue(0, 2_000_000_000);
                    return 1;
                }));
        refusal(file, "l ARRAY<INT>")
                .hasMessageContaining("row 1, column l: the row is longer than 16,000,000 characters");
    }

    @ParameterizedTest
    @EnumSource(Form.class)
    @Tag("slow")
    void meetsDamageWithAnErrorOfItsOwn(Form form) throws IOException {
        Damage.isRefusedOrHarmless(numbers(form, CodecType.ZSTD), "n BIGINT", "format=arrow");
    }
}

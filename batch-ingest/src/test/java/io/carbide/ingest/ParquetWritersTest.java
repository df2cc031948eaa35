package io.carbide.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lzo.LzoCompressor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.format.ColumnCryptoMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.EncryptionWithFooterKey;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The habits of Hive, Impala, Avro and pandas, in files that are built with the Parquet library. */
class ParquetWritersTest extends FileTestBase {
    private Path parquet(String fields, Consumer<Group> row) throws IOException {
        return ParquetFiles.write(folder.resolve("in.parquet"), "message m {" + fields + "}", List.of(row));
    }

    private Path number() throws IOException {
        return parquet("required int32 n;", row -> row.add("n", 1_000_002));
    }

    private static List<String> rows(Path file, String... options) {
        return Reading.of(List.of(file), "", options).rows();
    }

    @Test
    void readsEarlierLayoutsOfListsAndMaps() throws IOException {
        Path file = parquet(
                """
                repeated int32 bare;
                optional group two (LIST) { repeated int32 element; }
                optional group hive (LIST) { repeated group bag { optional int32 array_element; } }
                optional group avro (LIST) { repeated group array { required int32 a; } }
                optional group thrift (LIST) { repeated group thrift_tuple { required int32 a; } }
                optional group deep (LIST) { repeated group array (LIST) { repeated int32 array; } }
                optional group map (MAP) { repeated group map (MAP_KEY_VALUE) { required binary key; optional int32 value; } }
                """,
                row -> {
                    row.append("bare", 1).append("bare", 2);
                    row.addGroup("two").append("element", 3).append("element", 4);
                    Group hive = row.addGroup("hive");
                    hive.addGroup("bag").append("array_element", 5);
                    hive.addGroup("bag");
                    row.addGroup("avro").addGroup("array").append("a", 6);
                    row.addGroup("thrift").addGroup("thrift_tuple").append("a", 7);
                    row.addGroup("deep").addGroup("array").append("array", 8).append("array", 9);
                    row.addGroup("map").addGroup("map").append("key", "k").append("value", 10);
                });
        assertThat(rows(file)).containsExactly("[1, 2]|[3, 4]|[5, null]|[{6}]|[{7}]|[[8, 9]]|{k -> 10}");
    }

    @Test
    void joinsTheTypesOfFilesWhoseSchemaHasChanged() throws IOException {
        Path earlier = ParquetFiles.write(
                folder.resolve("a.parquet"),
                "message m {required group s {required int32 a;} required float f; required boolean odd;}",
                List.of(row ->
                        row.append("f", 0.1f).append("odd", true).addGroup("s").append("a", 1)));
        Path later = ParquetFiles.write(
                folder.resolve("b.parquet"),
                "message m {required group s {required int32 b; required int64 a;} required double f; required int32 odd;}",
                List.of(row -> row.append("f", 0.1)
                        .append("odd", 7)
                        .addGroup("s")
                        .append("b", 2)
                        .append("a", 3L)));
        Reading reading = Reading.of(List.of(earlier, later), "");
        assertThat(reading.types()).isEqualTo("s STRUCT<a: BIGINT, b: INT>, f DOUBLE, odd STRING");
        assertThat(reading.rows()).containsExactly("{1, null}|0.1|true", "{3, 2}|0.1|7");
        assertThat(reading.warnings()).singleElement().asString().contains("odd", "BOOLEAN and INT");
    }

    @Test
    void readsNumbersInEveryForm() throws IOException {
        Binary minus150 = Binary.fromConstantByteArray(new byte[] {-1, 106});
        Path file = parquet(
                """
                required int32 a (DECIMAL(9,2)); required int64 b (DECIMAL(18,2)); required binary c (DECIMAL(38,2));
                required fixed_len_byte_array(2) d (DECIMAL(4,2)); required binary e (DECIMAL(60,2));
                required fixed_len_byte_array(2) half (FLOAT16); required double split;""",
                row -> row.append("a", -150)
                        .append("b", -150L)
                        .append("c", minus150)
                        .append("d", minus150)
                        .append("e", minus150)
                        .append("half", Binary.fromConstantByteArray(new byte[] {0, 0x3e}))
                        .append("split", 0.1));
        Reading reading = Reading.of(List.of(file), "");
        assertThat(reading.types())
                .isEqualTo(
                        "a DECIMAL(9,2), b DECIMAL(18,2), c DECIMAL(38,2), d DECIMAL(4,2), e STRING, half DOUBLE, split DOUBLE");
        assertThat(reading.rows()).containsExactly("-1.50|-1.50|-1.50|-1.50|-1.50|1.5|0.1");
    }

    @Test
    void knowsThatImpalaMarksNeitherTextNorZones() throws IOException {
        Path file = parquet("required binary name; required int96 at;", row -> row.append("name", "é")
                .add("at", new NanoTime(2_460_739, Duration.ofHours(15).toNanos())));
        assertThat(Reading.of(List.of(file), "").types()).isEqualTo("name BINARY, at TIMESTAMP");
        assertThat(rows(file, "timezone=Asia/Tokyo")).containsExactly("é|2025-03-04 15:00:00");
        ParquetFiles.changeFooter(file, footer -> footer.setCreated_by("impala version 4.1.0-RELEASE (build 1)"));
        assertThat(Reading.of(List.of(file), "").types()).isEqualTo("name STRING, at TIMESTAMP");
        assertThat(rows(file, "timezone=Asia/Tokyo")).containsExactly("é|2025-03-04 06:00:00");
    }

    @Test
    void readsHivesJulianCalendar() throws IOException {
        Path file = ParquetFiles.write(
                folder.resolve("000000_0"),
                "message hive_schema { required int32 d (DATE); required int96 at; }",
                List.of(row -> row.append("d", -719_162).add("at", new NanoTime(1_721_424, 0))));
        assertThat(rows(file)).containsExactly("0001-01-03|0001-01-01 00:00:00");
        assertThat(rows(ParquetFiles.note(file, "writer.date.proleptic", "true")))
                .containsExactly("0001-01-01|0001-01-01 00:00:00");
    }

    @Test
    void findsInPyarrowsNoteWhatACountStandsFor() throws IOException {
        Path file = parquet("required int64 wait; required int64 month;", row -> row.append("wait", 1500L)
                .append("month", 660L));
        Map<String, String> period = Map.of("ARROW:extension:name", "pandas.period");
        Schema schema = new Schema(List.of(
                Field.nullable("wait", new ArrowType.Duration(TimeUnit.MILLISECOND)),
                new Field("month", new FieldType(true, new ArrowType.Int(64, true), null, period), null)));
        ParquetFiles.note(file, "ARROW:schema", Base64.getEncoder().encodeToString(schema.serializeAsMessage()));
        assertThat(rows(file, "ignore-extra")).containsExactly("PT1.5S");
        assertThat(Reading.of(List.of(file), "wait BIGINT", "ignore-extra").rows())
                .containsExactly("1500");
        refusal(file, "").hasMessageContaining("column month").hasMessageContaining("periods of pandas");
    }

    @Test
    void restoresAnIndexThatPandasOnlyNotes() throws IOException {
        Path file = ParquetFiles.write(
                folder.resolve("in.parquet"),
                "message m { optional int32 n; }",
                List.of(row -> {}, row -> row.add("n", 1)));
        ParquetFiles.note(
                file,
                "pandas",
                "{\"index_columns\": [{\"kind\": \"range\", \"name\": \"id\", \"start\": 10, \"stop\": 13, \"step\": 2}]}");
        assertThat(rows(file)).containsExactly("NULL|10", "1|12");
        assertThat(Reading.of(List.of(file), "n INT").warnings())
                .singleElement()
                .asString()
                .contains("left out the index 'id'");
    }

    @Test
    void takesATypeFromTheFilesThatHaveSeenValues() throws IOException {
        String schema =
                "message m { optional int32 n %1$s; optional group l (LIST) { repeated group list { optional int32 element %1$s; } } }";
        Path blank = ParquetFiles.write(folder.resolve("a"), schema.formatted("(UNKNOWN)"), List.of(row -> {}));
        Path full = ParquetFiles.write(folder.resolve("b"), schema.formatted(""), List.of(row -> row.add("n", 1)));
        assertThat(Reading.of(List.of(blank), "").types()).isEqualTo("n STRING, l ARRAY<STRING>");
        assertThat(Reading.of(List.of(blank, full), "").types()).isEqualTo("n INT, l ARRAY<INT>");
    }

    @Test
    void passesOverEmptyRowGroups() throws IOException {
        Path file = ParquetFiles.changeFooter(number(), footer -> {
            RowGroup empty = footer.getRow_groups().get(0).deepCopy().setNum_rows(0);
            footer.setRow_groups(List.of(empty, footer.getRow_groups().get(0), empty));
        });
        assertThat(rows(file)).containsExactly("1000002");
    }

    @ParameterizedTest
    @CsvSource({"LZ4, true", "LZ4, false", "LZO, true"})
    void unpacksHadoopsCodecs(CompressionCodec codec, boolean framed) throws IOException {
        Compressor compressor = codec == CompressionCodec.LZO ? new LzoCompressor() : new Lz4Compressor();
        Path file = ParquetFiles.changePage(
                number(),
                (header, body) -> {
                    byte[] packed = new byte[100];
                    int start = framed ? 8 : 0;
                    int length = compressor.compress(body, 0, body.length, packed, start, 90);
                    if (framed) {
                        ByteBuffer.wrap(packed).putInt(body.length).putInt(length);
                    }
                    header.setCompressed_page_size(start + length).unsetCrc();
                    return Arrays.copyOf(packed, start + length);
                },
                footer -> footer.getRow_groups()
                        .get(0)
                        .getColumns()
                        .get(0)
                        .getMeta_data()
                        .setCodec(codec));
        assertThat(rows(file)).containsExactly("1000002");
    }

    @Test
    void checksThePagesChecksums() throws IOException {
        Path file = ParquetFiles.changePage(
                number(),
                (header, body) -> {
                    body[3] ^= 1;
                    return body;
                },
                footer -> {});
        refusal(file, "n INT")
                .hasMessage(
                        "Cannot read in.parquet as Parquet: row 1, column n: it is damaged: a page does not match its checksum");
    }

    @ParameterizedTest
    @CsvSource({
        "2000000000, 4, the limit is 256 MiB",
        "4, 2000000000, the limit is 256 MiB",
        "200000000, 4, more than its column has left",
        "4, 200000000, does not hold the",
        "4, -1, negative size"
    })
    void refusesAPageThatClaimsAHugeSize(int packed, int unpacked, String message) throws IOException {
        Path file = ParquetFiles.changePage(
                number(),
                (header, body) -> {
                    header.setCompressed_page_size(packed).setUncompressed_page_size(unpacked);
                    return body;
                },
                footer -> {});
        refusal(file, "n INT").hasMessageContaining(message);
    }

    @Test
    void refusesCountsThatDisagree() throws IOException {
        refusal(
                        ParquetFiles.changeFooter(
                                number(),
                                footer -> footer.getRow_groups().get(0).setNum_rows(2)),
                        "n INT")
                .hasMessageContaining("fewer values than the file has rows");
    }

    @Test
    void refusesEncryption() throws IOException {
        Path file = ParquetFiles.changeFooter(number(), footer -> footer.getRow_groups()
                .get(0)
                .getColumns()
                .get(0)
                .setCrypto_metadata(ColumnCryptoMetaData.ENCRYPTION_WITH_FOOTER_KEY(new EncryptionWithFooterKey())));
        refusal(file, "n INT").hasMessageContaining("the column n of in.parquet: it is encrypted");
        refusal(write("secret", "PARE....\4\0\0\0PARE"), "n INT").hasMessageContaining("as Parquet: it is encrypted");
    }

    @Test
    void offersAWayRoundNamesThatDifferInCase() throws IOException {
        Path file = parquet("required int32 id; required int32 ID;", row -> row.append("id", 1)
                .append("ID", 2));
        refusal(file, "").hasMessageContaining("as 'id' and 'ID'. Name its fields with --columns");
        assertThat(rows(file, "columns=id,other", "skip-lines=1")).containsExactly("1|2");
    }

    @Test
    void refusesARunThatClaimsMoreValuesThanItsPage() throws IOException {
        Path file = ParquetFiles.changePage(
                parquet("optional int32 n;", row -> row.add("n", 1)),
                (header, body) -> {
                    byte[] levels = {4, 0, 0, 0, -1, -1, -1, 0x7f};
                    header.setCompressed_page_size(levels.length)
                            .setUncompressed_page_size(levels.length)
                            .unsetCrc();
                    return levels;
                },
                footer -> {});
        refusal(file, "n INT").hasMessageContaining("a page of 1 values has a run of 134,217,727");
    }
}

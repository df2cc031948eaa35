package io.carbide.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DateColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.CompressionKind;
import org.apache.orc.EncryptionAlgorithm;
import org.apache.orc.InMemoryKeystore;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class OrcTest extends FileTestBase {
    /** @param stripes each fills the vectors of one row */
    private static Path write(
            Path file,
            String schema,
            UnaryOperator<OrcFile.WriterOptions> options,
            List<Consumer<ColumnVector[]>> stripes)
            throws IOException {
        TypeDescription type = TypeDescription.fromString("struct<" + schema + ">");
        Configuration settings = new Configuration(false);
        try (Writer writer = OrcFile.createWriter(
                new org.apache.hadoop.fs.Path(file.toUri()),
                options.apply(OrcFile.writerOptions(settings)
                        .setSchema(type)
                        .fileSystem(FileSystem.getLocal(settings).getRaw())
                        .overwrite(true)))) {
            for (Consumer<ColumnVector[]> stripe : stripes) {
                VectorizedRowBatch batch = type.createRowBatch();
                stripe.accept(batch.cols);
                batch.size = 1;
                writer.addRowBatch(batch);
                writer.writeIntermediateFooter();
            }
        }
        return file;
    }

    private Path orc(String schema, Consumer<ColumnVector[]> row) throws IOException {
        return write(folder.resolve("in.orc"), schema, options -> options, List.of(row));
    }

    private static void set(ColumnVector vector, long... values) {
        System.arraycopy(values, 0, ((LongColumnVector) vector).vector, 0, values.length);
    }

    private static void set(ColumnVector vector, String text) {
        ((BytesColumnVector) vector).setVal(0, text.getBytes(StandardCharsets.UTF_8));
    }

    private static void set(ColumnVector vector, Instant time) {
        TimestampColumnVector times = (TimestampColumnVector) vector;
        times.changeCalendar(true, false);
        times.set(0, Timestamp.from(time));
    }

    @ParameterizedTest
    @EnumSource(CompressionKind.class)
    void keepsTypesAndValues(CompressionKind codec) throws IOException {
        Path file = write(
                folder.resolve("in"),
                "b:boolean,t:tinyint,n:bigint,f:float,c:char(4),v:varchar(9),raw:binary,d:decimal(38,2),none:string",
                options -> options.compress(codec),
                List.of(row -> {
                    set(row[0], 1);
                    set(row[1], -128);
                    set(row[2], Long.MIN_VALUE);
                    ((DoubleColumnVector) row[3]).vector[0] = 0.1f;
                    set(row[4], "é");
                    set(row[5], "a ");
                    set(row[6], "hi");
                    ((DecimalColumnVector) row[7]).set(0, HiveDecimal.create("-12345678901234567890.5"));
                    row[8].noNulls = false;
                    row[8].isNull[0] = true;
                }));
        Reading reading = Reading.of(List.of(file), "");
        assertThat(reading.types())
                .isEqualTo(
                        "b BOOLEAN, t TINYINT, n BIGINT, f FLOAT, c STRING, v STRING, raw BINARY, d DECIMAL(38,2), none STRING");
        assertThat(reading.rows())
                .containsExactly("true|-128|-9223372036854775808|0.1|é|a |hi|-12345678901234567890.50|NULL");
    }

    @Test
    void readsLocalTimesInTheLoadsZoneAtAnyDepth() throws IOException {
        Path file = orc("instant:timestamp with local time zone,m:map<int,array<struct<at:timestamp>>>", row -> {
            set(row[0], Instant.parse("1960-03-04T15:30:00.25Z"));
            MapColumnVector map = (MapColumnVector) row[1];
            map.lengths[0] = 1;
            set(map.keys, 7);
            ListColumnVector list = (ListColumnVector) map.values;
            list.lengths[0] = 1;
            set(((StructColumnVector) list.child).fields[0], Instant.parse("2025-03-04T15:30:00.123456789Z"));
        });
        Reading reading = Reading.of(List.of(file), "", "timezone=Asia/Tokyo");
        assertThat(reading.rows()).containsExactly("1960-03-04 15:30:00.25|{7 -> [{2025-03-04 06:30:00.123}]}");
        assertThat(reading.tally().remarks().cutTimestamps()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void readsEitherCalendar(boolean proleptic) throws IOException {
        Path file = write(
                folder.resolve("in"),
                "d:date,at:timestamp",
                options -> options.setProlepticGregorian(proleptic),
                List.of(row -> {
                    ((DateColumnVector) row[0]).changeCalendar(true, false);
                    set(row[0], LocalDate.of(1, 1, 1).toEpochDay());
                    set(row[1], Instant.parse("1500-01-02T03:04:05.678Z"));
                }));
        assertThat(Reading.of(List.of(file), "").rows()).containsExactly("0001-01-01|1500-01-02 03:04:05.678");
    }

    @Test
    void numbersRowsAcrossStripes() throws IOException {
        Path file = write(
                folder.resolve("in.orc"),
                "n:int",
                options -> options,
                List.of(row -> set(row[0], 1), row -> set(row[0], 2), row -> set(row[0], 40_000)));
        assertThat(Reading.of(List.of(file), "").rows()).containsExactly("1", "2", "40000");
        refusal(file, "n SMALLINT").hasMessageStartingWith("in.orc, row 3, column n: '40000' is outside");
    }

    @Test
    void asksForTheNamesThatHiveLeftOut() throws IOException {
        Path file = orc("_col0:int,_col1:string", row -> {
            set(row[0], 1);
            set(row[1], "x");
        });
        refusal(file, "name STRING, id INT").hasMessageContaining("Name them in their order with --columns");
        assertThat(Reading.of(List.of(file, write("empty", "")), "name STRING, id INT", "columns=id,name", "format=orc")
                        .rows())
                .containsExactly("x|1");
    }

    @Test
    void refusesByName() throws IOException {
        Path union = orc("u:uniontype<int,bigint>,n:int", row -> set(row[1], 7));
        refusal(union, "").hasMessageContaining("the column u of in.orc: it has a UNION");
        assertThat(Reading.of(List.of(union), "n INT", "ignore-extra").rows()).containsExactly("7");
        refusal(write("cut", Arrays.copyOf(Files.readAllBytes(union), 60)), "n INT")
                .hasMessageContaining("as ORC: it is cut short");
        refusal(
                        orc(
                                "operation:int,originalTransaction:bigint,bucket:int,rowId:bigint,currentTransaction:bigint,row:struct<n:int>",
                                row -> {}),
                        "")
                .hasMessageContaining("transactional (ACID) table of Hive");
        refusal(orc("s:struct<a:int,A:int>", row -> {}), "").hasMessageContaining("two members named A");
    }

    @Test
    void neverTakesTheMaskOfAnEncryptedColumnForItsValues() throws IOException {
        InMemoryKeystore keys = new InMemoryKeystore().addKey("key", EncryptionAlgorithm.AES_CTR_128, new byte[16]);
        Path file = write(
                folder.resolve("in.orc"),
                "secret:string,n:int",
                options -> options.setKeyProvider(keys).encrypt("key:secret"),
                List.of(row -> {
                    set(row[0], "x");
                    set(row[1], 1234);
                }));
        refusal(file, "").hasMessageContaining("the column secret of in.orc: it is encrypted");
        assertThat(Reading.of(List.of(file), "n INT", "ignore-extra").rows()).containsExactly("1234");
    }

    @Test
    void leavesTextWithTheSameStartAlone() {
        assertThat(read("ORCID,name\n7,ORC\n", "").rows()).containsExactly("7|ORC");
    }

    @Test
    @Tag("slow")
    void meetsDamageWithAnErrorOfItsOwn() throws IOException {
        Path file = write(
                folder.resolve("in"),
                "n:int,s:string",
                options -> options.compress(CompressionKind.NONE),
                List.of(row -> set(row[1], "x")));
        Damage.isRefusedOrHarmless(file, "n INT, s STRING", "format=orc");
    }
}

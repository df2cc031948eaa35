package io.carbide.store.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.state.storage.Location;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Seal;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableFolder;
import io.carbide.store.table.TableName;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file of format 61 has no checksums, so damage to its index has to be told from damage to the file itself. */
class FlawTest {
    @Test
    void noFlipInAnUncheckedIndexGoesUnnoticedOrIsBlamedOnTheDataFile(@TempDir Path folder) throws IOException {
        TableDefinition table = TableDefinition.of(
                new TableName("default", "t"),
                List.of(
                        Column.of(1, "n", DataTypes.IntegerType),
                        Column.of(2, "s", DataTypes.StringType),
                        Column.of(3, "x", DataTypes.DoubleType)));
        DataFile file;
        try (DataFileWriter writer = new DataFileWriter(
                table, List.of(), new Destination(new TableFolder(Location.of(folder)), 1, 1), 0, 0, 0)) {
            for (int row = 0; row < 3000; row++) {
                // The first page has only NULLs.
                writer.write(
                        row < 1024
                                ? Expressions.row(null, null, null)
                                : Expressions.row(row, UTF8String.fromString("w" + row), row / 7.0));
            }
            DataFile written = writer.finish();
            file = written.withContents(written.rows(), Seal.unchecked(written.bytes() + 1), Seal.unchecked(0));
        }
        assertThat(Flaw.findIn(file)).isEmpty();

        Path index = Path.of(file.indexPath().toString());
        byte[] sound = Files.readAllBytes(index);
        Random random = new Random(1);
        for (int at = 0; at < sound.length; at++) {
            byte[] flipped = sound.clone();
            flipped[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            Files.write(index, flipped);
            assertThat(Flaw.findIn(file))
                    .as("byte %d", at)
                    .extracting(Flaw::part)
                    .containsExactly(Flaw.Part.INDEX);
        }

        Files.write(index, sound);
        Path data = Path.of(file.toString());
        String bytes = Files.readString(data, StandardCharsets.ISO_8859_1);
        int largest = bytes.lastIndexOf("w2999");
        Files.writeString(
                data,
                bytes.substring(0, largest) + "w2" + "1" + bytes.substring(largest + 3),
                StandardCharsets.ISO_8859_1);
        assertThat(Flaw.findIn(file)).extracting(Flaw::part).containsExactly(Flaw.Part.DATA);
    }
}

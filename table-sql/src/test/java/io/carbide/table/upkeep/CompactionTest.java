package io.carbide.table.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.partition.scheme.Level;
import io.carbide.partition.scheme.Partitions;
import io.carbide.partition.scheme.Reshape;
import io.carbide.partition.scheme.Scheme;
import io.carbide.partition.scheme.ValueLists;
import io.carbide.state.storage.Location;
import io.carbide.store.file.FileCache;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Seal;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableFolder;
import io.carbide.store.table.TableName;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

class CompactionTest {
    private static final long FULL_ROWS = 4 << 20;
    private static final TableFolder FOLDER = new TableFolder(Location.of("/nowhere"));
    private static final long MEGABYTE = 1 << 20;

    private final List<DataFile> files = new ArrayList<>();
    private final List<DataFile> damaged = new ArrayList<>();
    private TableDefinition definition =
            TableDefinition.of(new TableName("db", "t"), List.of(Column.of(1, "c", DataTypes.IntegerType)));

    private DataFile add(long partition, int bucket, long rows, long bytes) {
        DataFile file = new DataFile(
                FOLDER, "file" + files.size(), 1, partition, bucket, rows, Seal.unchecked(bytes), null, List.of());
        files.add(file);
        return file;
    }

    private Snapshot table() {
        return new Snapshot(definition, 1, files, FileCache.standalone());
    }

    private List<DataFile> whenQuiet(Snapshot table) {
        return Compaction.whenQuiet(table, damaged::contains);
    }

    private List<DataFile> whileBusy(Snapshot table) {
        return Compaction.whileBusy(table, damaged::contains);
    }

    @Test
    void aRoundPassesDamagedFilesBy() {
        Snapshot table = tableOf(10, 20, 30);
        damaged.add(files.get(1));
        assertThat(whenQuiet(table)).containsExactly(files.get(0), files.get(2));
        damaged.add(files.get(2));
        assertThat(whenQuiet(table)).isEmpty();
    }

    private Snapshot tableOf(long... rows) {
        files.clear();
        LongStream.of(rows).forEach(count -> add(0, 0, count, MEGABYTE));
        return table();
    }

    @Test
    void mergesOnlyWithinOnePartitionAndBucket() {
        DataFile first = add(1, 0, 10, 100);
        add(1, 1, 10, 100);
        add(2, 0, 10, 100);
        DataFile second = add(1, 0, 20, 100);
        assertThat(Compaction.all(table())).containsExactlyInAnyOrder(first, second);
        assertThat(whenQuiet(table())).containsExactlyInAnyOrder(first, second);
    }

    @Test
    void theFilesOfADroppedPartitionMergeWithThoseOfItsHeir() {
        Scheme empty = Scheme.empty(Scheme.Kind.RANGE, List.of(1), ZoneOffset.UTC, null, 0);
        Scheme three = new Reshape(new Partitions(empty, definition)).add(ValueLists.parse("10, 20, 30"));
        definition = Level.FIRST.attach(
                new Reshape(new Partitions(three, definition))
                        .dropKeepingRows(three.partitions().get(1)),
                definition);
        DataFile absorbed = add(1, 0, 10, 100);
        DataFile own = add(2, 0, 10, 100);
        add(3, 0, 10, 100);
        assertThat(Compaction.all(table())).containsExactlyInAnyOrder(absorbed, own);
    }

    @Test
    void leavesFilesThatAreFullOfRowsOrBytes() {
        add(0, 0, FULL_ROWS, MEGABYTE);
        add(0, 0, 10, 256 * MEGABYTE);
        DataFile narrow = add(0, 0, FULL_ROWS - 1, MEGABYTE);
        DataFile wide = add(0, 0, 10, 256 * MEGABYTE - 1);
        assertThat(Compaction.all(table())).containsExactlyInAnyOrder(narrow, wide);
    }

    @Test
    void waitsForTenFilesWhileLoadsKeepComing() {
        assertThat(whileBusy(tableOf(1, 2, 3, 4, 5, 6, 7, 8, 9))).isEmpty();
        add(0, 0, 1000, 100);
        assertThat(whileBusy(table())).hasSize(10);
        DataFile outweighsTheRest = add(0, 0, 1046, 100);
        assertThat(whileBusy(table())).hasSize(10).doesNotContain(outweighsTheRest);
    }

    @Test
    void aQuietTableRewritesAFileForATwentiethOfItsRows() {
        assertThat(whenQuiet(tableOf(200_000, 10_000))).hasSize(2);
        assertThat(whenQuiet(tableOf(200_001, 10_000))).isEmpty();
        assertThat(whenQuiet(tableOf(50_000, 1))).hasSize(2);
        assertThat(whenQuiet(tableOf(50_001, 1))).isEmpty();
    }

    @Test
    void theBackgroundLeavesFilesThatAreHalfFull() {
        assertThat(whenQuiet(tableOf(FULL_ROWS / 2, 1_000_000))).isEmpty();
        assertThat(whenQuiet(tableOf(FULL_ROWS / 2 - 1, 1_000_000))).hasSize(2);
    }

    @Test
    void aRoundTakesTheSmallestFilesThatFitInOne() {
        assertThat(whenQuiet(tableOf(1_400_000, 1_000_000, 1_300_000, 1_200_000)))
                .map(DataFile::rows)
                .containsExactlyInAnyOrder(1_000_000L, 1_200_000L, 1_300_000L);
    }

    @Test
    void aRoundTakesNoMoreBucketsOnceItHasAFileOfRows() {
        IntStream.range(0, 10).forEach(file -> add(0, file / 2, 1_500_000, MEGABYTE));
        assertThat(whenQuiet(table())).hasSize(4);
    }

    @Test
    void countsTheFilesThatAFullCompactionWouldSpare() {
        assertThat(Compaction.filesSpared(tableOf(1, 1, 1))).isEqualTo(2);
        assertThat(Compaction.filesSpared(tableOf(3_000_000, 3_000_000))).isZero();
        assertThat(Compaction.filesSpared(tableOf(2_000_000, 2_000_000, 2_000_000)))
                .isEqualTo(1);
        files.clear();
        IntStream.range(0, 6).forEach(file -> add(0, 0, 10, 200 * MEGABYTE));
        assertThat(Compaction.filesSpared(table())).isEqualTo(3);
    }

    @Test
    void aTableIsQuietThirtySecondsAfterItsLastCommit() {
        Snapshot table = table();
        assertThat(Compaction.isQuiet(table, table.createdAt().plusSeconds(29))).isFalse();
        assertThat(Compaction.isQuiet(table, table.createdAt().plusSeconds(31))).isTrue();
    }
}

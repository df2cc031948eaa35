package io.carbide.store.remote;

import static io.carbide.store.remote.BlockCache.BLOCK_BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.state.storage.Location;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlockCacheTest {
    private static final Runnable NO_REQUEST = () -> {
        throw new AssertionError("The cache lacks a block");
    };

    private final Random random = new Random(Long.getLong("seed", 1));
    private final byte[] contents = new byte[40 * BLOCK_BYTES + 17];

    @TempDir
    private Path store;

    @TempDir
    private Path disk;

    private Range object;

    @BeforeEach
    void write() throws IOException {
        random.nextBytes(contents);
        object = Range.whole("owner", Location.of(Files.write(store.resolve("object"), contents)), contents.length);
    }

    private BlockCache cacheOf(int blocks) {
        return new BlockCache(disk, (long) blocks * BLOCK_BYTES, Optional.empty());
    }

    private void assertReads(BlockCache cache, int from, int to, Runnable beforeRequest) throws IOException {
        assertThat(Arrays.equals(
                        cache.read(object.part(from, to - from), beforeRequest),
                        Arrays.copyOfRange(contents, from, to)))
                .as("the bytes from %d to %d", from, to)
                .isTrue();
    }

    private int nearAnEdge() {
        int offset = random.nextInt(42) * BLOCK_BYTES
                + (random.nextBoolean() ? random.nextInt(3) - 1 : random.nextInt(BLOCK_BYTES));
        return Math.max(0, Math.min(contents.length, offset));
    }

    @Test
    void anyRangeIsReadExactlyAndTheDiskStaysWithinItsBound() throws IOException {
        BlockCache cache = cacheOf(12);
        for (int trial = 0; trial < 100; trial++) {
            int one = nearAnEdge();
            int other = nearAnEdge();
            assertReads(cache, Math.min(one, other), Math.max(one, other), () -> {});
            assertThat(FileUtils.sizeOfDirectory(disk.toFile())).isLessThanOrEqualTo(12L * BLOCK_BYTES);
        }
    }

    @Test
    void whatWasFetchedNeedsNoRequestUntilItIsForgotten() throws IOException {
        BlockCache cache = cacheOf(100);
        cache.fetch(List.of(object.part(5, 20 * BLOCK_BYTES), object.part(contents.length - 1, 1)));
        assertReads(cache, 0, 21 * BLOCK_BYTES, NO_REQUEST);
        assertReads(cache, contents.length - 17, contents.length, NO_REQUEST);
        assertThatThrownBy(() -> cache.read(object.part(21 * BLOCK_BYTES, 1), NO_REQUEST))
                .hasMessageContaining("lacks");
        cache.forget(Set.of("another"));
        assertThat(disk).isNotEmptyDirectory();
        cache.forget(Set.of("owner"));
        assertThat(disk).isEmptyDirectory();
    }

    @Test
    void aDiskThatTakesNothingCostsOnlyTime() throws IOException {
        BlockCache cache = new BlockCache(disk.resolve("gone"), 1L << 30, Optional.empty());
        assertReads(cache, 1, contents.length, () -> {});
    }

    @Test
    void nothingIsMadeUpBeyondTheEnd() {
        assertThatThrownBy(() -> cacheOf(4).read(object.part(contents.length - 1, 2), () -> {}))
                .isInstanceOf(EOFException.class);
    }
}

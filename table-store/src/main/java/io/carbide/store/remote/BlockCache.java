package io.carbide.store.remote;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import com.github.benmanes.caffeine.cache.Scheduler;
import io.carbide.state.storage.Location;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Keeps blocks of objects on the local disk, a file for each, up to a total size. Blocks that are wanted together and lie
 * side by side are fetched in one request. The disk is not trusted: readers check what they get, and it may be full.
 */
public final class BlockCache {
    /** A lookup needs a few kilobytes, and a request for this much takes hardly longer. */
    static final int BLOCK_BYTES = 128 << 10;

    private static final int BLOCKS_PER_REQUEST = 16;
    private static final int REQUESTS_AT_ONCE = 64;

    /** What the smallest file takes of a disk. */
    private static final int SECTOR_BYTES = 4096;

    /** @param object all of it */
    private record Block(Range object, int number) {
        long offset() {
            return (long) number * BLOCK_BYTES;
        }

        int length() {
            return (int) Math.min(BLOCK_BYTES, object.size() - offset());
        }
    }

    private final Path folder;
    private final long capacity;
    private final Cache<Block, Path> blocks;
    private final AtomicLong names = new AtomicLong();

    /** @param lifetime of a block on the disk, if it has one */
    public BlockCache(Path folder, long capacity, Optional<Duration> lifetime) {
        this.folder = folder;
        this.capacity = capacity;
        Caffeine<Block, Path> cache = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(capacity)
                .<Block, Path>weigher((block, file) -> Math.max(block.length(), SECTOR_BYTES))
                .removalListener((@Nullable Block block, @Nullable Path file, RemovalCause cause) ->
                        FileUtils.deleteQuietly(requireNonNull(file).toFile()));
        lifetime.ifPresent(time -> cache.expireAfterWrite(time).scheduler(Scheduler.systemScheduler()));
        this.blocks = cache.build();
    }

    private static List<Block> blocksOf(Range range) {
        Range object = range.part(0, range.size());
        long end = Math.min(range.offset() + range.length(), range.size());
        List<Block> covering = new ArrayList<>();
        for (long number = range.offset() / BLOCK_BYTES; number * BLOCK_BYTES < end; number++) {
            covering.add(new Block(object, (int) number));
        }
        return covering;
    }

    /** @param beforeRequest is run if a block is missing, and may fetch it with others */
    public byte[] read(Range range, Runnable beforeRequest) throws IOException {
        if (range.offset() + range.length() > range.size()) {
            throw new EOFException(range.object() + " is shorter than its index says");
        }
        byte[] bytes = new byte[Math.toIntExact(range.length())];
        List<Block> missing = blocksOf(range);
        missing.removeIf(block -> copy(block, range.offset(), bytes));
        if (!missing.isEmpty()) {
            beforeRequest.run();
            missing.removeIf(block -> copy(block, range.offset(), bytes));
            SideBySide.run(requestsFor(missing), REQUESTS_AT_ONCE, request -> {
                byte[] fetched = download(request);
                long start = request.get(0).offset();
                long from = Math.max(start, range.offset());
                long to = Math.min(start + fetched.length, range.offset() + bytes.length);
                System.arraycopy(
                        fetched, (int) (from - start), bytes, (int) (from - range.offset()), (int) (to - from));
            });
        }
        return bytes;
    }

    /** Copies what a block has of the bytes that begin at an offset, and tells whether it could. */
    private boolean copy(Block block, long offset, byte[] bytes) {
        Path file = blocks.getIfPresent(block);
        if (file == null) {
            return false;
        }
        long from = Math.max(block.offset(), offset);
        long to = Math.min(block.offset() + block.length(), offset + bytes.length);
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            in.seek(from - block.offset());
            in.readFully(bytes, (int) (from - offset), (int) (to - from));
            return true;
        } catch (IOException lost) {
            blocks.asMap().remove(block, file);
            return false;
        }
    }

    /**
     * Brings ranges onto the disk side by side, as many as could stay there. An object that is missing or cut short is
     * passed over: it may not be needed, and otherwise its reader says what is wrong.
     */
    public void fetch(Collection<Range> ranges) throws IOException {
        List<Block> missing = ranges.stream()
                .flatMap(range -> blocksOf(range).stream())
                .distinct()
                .filter(block -> !blocks.asMap().containsKey(block))
                .limit(capacity / 2 / BLOCK_BYTES)
                .toList();
        SideBySide.run(requestsFor(missing), REQUESTS_AT_ONCE, request -> {
            try {
                download(request);
            } catch (NoSuchFileException | EOFException damaged) {
                LoggerFactory.getLogger(BlockCache.class).debug("Cannot fetch ahead", damaged);
            }
        });
    }

    private static List<List<Block>> requestsFor(List<Block> wanted) {
        Map<Range, NavigableSet<Integer>> numbers = new LinkedHashMap<>();
        wanted.forEach(block -> numbers.computeIfAbsent(block.object(), object -> new TreeSet<>())
                .add(block.number()));
        List<List<Block>> requests = new ArrayList<>();
        numbers.forEach((object, all) -> {
            List<Block> request = List.of();
            for (int number : all) {
                if (!all.contains(number - 1) || request.size() == BLOCKS_PER_REQUEST) {
                    request = new ArrayList<>();
                    requests.add(request);
                }
                request.add(new Block(object, number));
            }
        });
        return requests;
    }

    private byte[] download(List<Block> adjacent) throws IOException {
        Block first = adjacent.get(0);
        byte[] bytes;
        try (Location.Reader reader = first.object().object().open()) {
            bytes = reader.read(
                            first.offset(),
                            adjacent.stream().mapToInt(Block::length).sum())
                    .array();
        }
        adjacent.forEach(block -> keep(block, bytes, (int) (block.offset() - first.offset())));
        // Caffeine would otherwise evict some time later.
        blocks.cleanUp();
        return bytes;
    }

    private void keep(Block block, byte[] bytes, int start) {
        Path file = folder.resolve(String.valueOf(names.incrementAndGet()));
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.write(bytes, start, block.length());
        } catch (IOException full) {
            FileUtils.deleteQuietly(file.toFile());
            return;
        }
        blocks.put(block, file);
    }

    /** Drops one object's blocks. */
    public void forget(Range object) {
        blocks.invalidateAll(blocksOf(object.part(0, object.size())));
    }

    /** Drops the blocks of all objects that these own. */
    public void forget(Set<String> owners) {
        blocks.asMap().keySet().removeIf(block -> owners.contains(block.object().owner()));
    }
}

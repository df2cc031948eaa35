package io.carbide.store.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import com.google.gson.JsonArray;
import com.google.gson.JsonParser;
import io.carbide.state.storage.Location;
import io.carbide.store.file.FileCache;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableFolder;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The contents of a {@code tableupdatestatus} file: the delete deltas of each data file that has marks. It never changes,
 * and counts only once {@code tablestatus} names it. A table that has had one always has one, which may be empty.
 *
 * @param time in its name; 0 for a table that has never had marks
 * @param blocks by the name of the data file
 */
record UpdateStatus(long time, SortedMap<String, BlockDeltas> blocks) {
    static final UpdateStatus NONE = new UpdateStatus(0, new TreeMap<>());

    private static final String PREFIX = "tableupdatestatus-";

    /** The files of a partition that have marks. */
    private record Marked(List<DataFile> files) {
        static Marked among(List<DataFile> all) {
            return new Marked(
                    all.stream().filter(file -> !file.marks().isEmpty()).toList());
        }
    }

    static String nameFor(long time) {
        return PREFIX + time;
    }

    /** 0 for any other name. */
    static long timeIn(@Nullable String name) {
        Long time = name != null && name.startsWith(PREFIX) ? Longs.tryParse(name.substring(PREFIX.length())) : null;
        return time == null ? 0 : time;
    }

    static Location pathOf(long time, TableFolder folder) {
        return folder.metadata().resolve(nameFor(time));
    }

    /** Of all that lie in the folder. */
    static NavigableSet<Long> timesIn(TableFolder folder) throws IOException {
        return folder.metadata().list().stream()
                .map(file -> timeIn(file.name()))
                .filter(time -> time > 0)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Empty if the file is missing, or is not one that this class could have written. */
    static Optional<UpdateStatus> read(long time, TableFolder folder) throws IOException {
        if (time == 0) {
            return Optional.of(NONE);
        }
        try {
            return parse(time, pathOf(time, folder).read());
        } catch (NoSuchFileException missing) {
            return Optional.empty();
        }
    }

    private static Optional<UpdateStatus> parse(long time, byte[] bytes) {
        try {
            SortedMap<String, BlockDeltas> blocks = new TreeMap<>();
            Streams.stream(JsonParser.parseString(new String(bytes, UTF_8)).getAsJsonArray())
                    .map(BlockDeltas::fromJson)
                    .forEach(block -> blocks.put(block.fileName(), block));
            return Optional.of(new UpdateStatus(time, blocks)).filter(status -> Arrays.equals(status.toBytes(), bytes));
        } catch (RuntimeException malformed) {
            return Optional.empty();
        }
    }

    private byte[] toBytes() {
        JsonArray entries = new JsonArray();
        blocks.values().forEach(block -> entries.add(block.toJson()));
        return entries.toString().getBytes(UTF_8);
    }

    /** Writes a status that builds on none of those in the folder. */
    static UpdateStatus anew(Snapshot table, TableFolder folder) throws IOException {
        NavigableSet<Long> earlier = timesIn(folder);
        return earlier.isEmpty()
                ? NONE.showing(table, folder)
                : new UpdateStatus(earlier.last(), NONE.blocks).followedBy(markedIn(table), table.cache(), folder);
    }

    /** Writes what is needed to show a snapshot's marks, which is nothing if this status does. */
    UpdateStatus showing(Snapshot table, TableFolder folder) throws IOException {
        List<DataFile> marked = markedIn(table);
        return showsJust(marked) ? this : followedBy(marked, table.cache(), folder);
    }

    private UpdateStatus followedBy(List<DataFile> marked, FileCache cache, TableFolder folder) throws IOException {
        long next = Math.max(time + 1, System.currentTimeMillis());
        SortedMap<String, BlockDeltas> all = new TreeMap<>();
        Set<Long> partitions = new HashSet<>();
        for (DataFile file : marked) {
            BlockDeltas block = blockOf(file);
            if (!block.shows(file)) {
                block = block.extendedTo(file, next, cache);
                partitions.add(file.partition());
            }
            all.put(file.name(), block);
        }
        for (long partition : partitions) {
            folder.partition(partition).sync();
        }
        UpdateStatus status = new UpdateStatus(next, all);
        folder.metadata().prepareFolder();
        pathOf(next, folder).replace(status.toBytes());
        return status;
    }

    private static List<DataFile> markedIn(Snapshot table) {
        return table.files().groups().stream()
                .flatMap(group -> group.derived(Marked.class, Marked::among).files().stream())
                .toList();
    }

    private BlockDeltas blockOf(DataFile file) {
        return blocks.getOrDefault(file.name(), BlockDeltas.noneFor(file));
    }

    private boolean showsJust(List<DataFile> marked) {
        return marked.size() == blocks.size()
                && marked.stream().allMatch(file -> blockOf(file).shows(file));
    }

    Set<DeleteDelta> deltas() {
        return blocks.values().stream()
                .flatMap(block -> block.parts().stream())
                .map(BlockDeltas.Part::delta)
                .collect(Collectors.toSet());
    }

    /** What is wrong with each file by which the status of some time should show a snapshot's marks. */
    static Map<Location, String> flaws(long time, Snapshot table, TableFolder folder) throws IOException {
        List<DataFile> marked = markedIn(table);
        Optional<UpdateStatus> status = read(time, folder).filter(found -> found.showsJust(marked));
        if (status.isEmpty()) {
            Location path = pathOf(time, folder);
            return Map.of(path, path.exists() ? "is not as it was written" : "is missing");
        }
        Map<Location, String> flaws = new LinkedHashMap<>();
        for (DataFile file : marked) {
            flaws.putAll(status.get().blockOf(file).flaws(file));
        }
        return flaws;
    }
}

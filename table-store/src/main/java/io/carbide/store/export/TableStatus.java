package io.carbide.store.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import io.carbide.store.file.Destination;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableFolder;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.carbondata.core.metadata.SegmentFileStore;
import org.apache.carbondata.core.statusmanager.LoadMetadataDetails;
import org.apache.carbondata.core.statusmanager.SegmentStatus;
import org.apache.carbondata.core.util.path.CarbonTablePath;

/**
 * The contents of CarbonData's {@code tablestatus}: one entry for each segment, naming the segment file that lists its
 * data files. A commit's new files form one segment, numbered by the commit's version.
 *
 * <p>The last entry is signed with the table's version and a checksum of the whole file. So the file itself tells whether
 * anything else has written it, and no record has to change together with it.
 */
final class TableStatus {
    static final TableStatus EMPTY = new TableStatus(new TreeMap<>(), Map.of(), 0);

    private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();
    private static final Duration DISOWNED_FOR = Duration.ofDays(30);
    private static final String UNSIGNED = "00000000";
    private static final Pattern SIGNATURE = Pattern.compile("\"carbide:(\\d{1,18}):([0-9a-f]{8})\"");

    private final SortedMap<Long, LoadMetadataDetails> segments;

    /** Since when each segment has been {@linkplain #disowning disowned}. */
    private final Map<Long, Long> disowned;

    /** That of the {@link UpdateStatus} that it names, or 0. */
    private final long updateTime;

    private TableStatus(SortedMap<Long, LoadMetadataDetails> segments, Map<Long, Long> disowned, long updateTime) {
        this.disowned = disowned;
        this.segments = segments;
        this.updateTime = updateTime;
    }

    static TableStatus readOrEmpty(TableFolder folder) throws IOException {
        try {
            return parse(folder.status().read());
        } catch (NoSuchFileException missing) {
            return EMPTY;
        }
    }

    static TableStatus parse(byte[] bytes) {
        SortedMap<Long, LoadMetadataDetails> segments = new TreeMap<>();
        Map<Long, Long> disowned = new TreeMap<>();
        long updateTime = 0;
        for (LoadMetadataDetails entry : GSON.fromJson(new String(bytes, UTF_8), LoadMetadataDetails[].class)) {
            updateTime = Math.max(updateTime, UpdateStatus.timeIn(entry.getUpdateStatusFileName()));
            entry.setUpdateStatusFileName(null);
            if (entry.getSegmentStatus() == SegmentStatus.SUCCESS) {
                entry.setExtraInfo(null);
                segments.put(Long.valueOf(entry.getLoadName()), entry);
            } else {
                disowned.put(Long.valueOf(entry.getLoadName()), entry.getLoadEndTime());
            }
        }
        return new TableStatus(segments, disowned, updateTime);
    }

    long updateTime() {
        return updateTime;
    }

    TableStatus naming(UpdateStatus updates) {
        return new TableStatus(segments, disowned, updates.time());
    }

    /**
     * A stock session remembers the segment in which it first met a file, until that segment changes or is listed as deleted.
     * It would miss the file in another one, or its deltas. So these segments are listed for a while after they have gone.
     */
    TableStatus disowning(Set<Long> former) {
        long now = System.currentTimeMillis();
        Map<Long, Long> next =
                new TreeMap<>(Maps.filterValues(disowned, since -> since > now - DISOWNED_FOR.toMillis()));
        former.forEach(segment -> next.put(segment, now));
        return new TableStatus(segments, next, updateTime);
    }

    byte[] toBytes(String table, long version) {
        List<LoadMetadataDetails> entries = new ArrayList<>(segments.values());
        Maps.filterKeys(disowned, segment -> !segments.containsKey(segment))
                .forEach((segment, since) -> entries.add(deleted(segment, since)));
        // A table without rows needs an entry to carry the signature.
        LoadMetadataDetails last = entries.isEmpty() ? deleted(0, 1) : copyOf(entries.remove(entries.size() - 1));
        String signature = "carbide:" + version + ":";
        last.setExtraInfo(signature + UNSIGNED);
        entries.add(last);
        if (updateTime > 0) {
            // Stock readers look for it only in the first entry.
            LoadMetadataDetails first = copyOf(entries.get(0));
            first.setUpdateStatusFileName(UpdateStatus.nameFor(updateTime));
            entries.set(0, first);
        }
        String text = GSON.toJson(entries);
        return text.replace(signature + UNSIGNED, signature + checksumOf(table, text))
                .getBytes(UTF_8);
    }

    private static LoadMetadataDetails copyOf(LoadMetadataDetails entry) {
        return GSON.fromJson(GSON.toJson(entry), LoadMetadataDetails.class);
    }

    private static LoadMetadataDetails deleted(long segment, long time) {
        LoadMetadataDetails entry = new LoadMetadataDetails();
        entry.setLoadName(String.valueOf(segment));
        entry.setSegmentStatus(SegmentStatus.MARKED_FOR_DELETE);
        entry.setLoadStartTime(time);
        entry.setLoadEndTime(time);
        entry.setVisibility("false");
        return entry;
    }

    /** The version that a status file shows; empty unless Carbide wrote it, as it is, for this table. */
    static OptionalLong signedVersionOf(byte[] bytes, String table) {
        String text = new String(bytes, UTF_8);
        Matcher signature = SIGNATURE.matcher(text);
        if (!signature.find()) {
            return OptionalLong.empty();
        }
        String unsigned = text.substring(0, signature.start(2)) + UNSIGNED + text.substring(signature.end(2));
        return checksumOf(table, unsigned).equals(signature.group(2))
                ? OptionalLong.of(Long.parseLong(signature.group(1)))
                : OptionalLong.empty();
    }

    private static String checksumOf(String table, String unsigned) {
        return Hashing.crc32c().hashString(table + unsigned, UTF_8).toString();
    }

    /** Writes a segment file for each segment of these files, which must be all that it has, and gives the status with them. */
    TableStatus with(List<DataFile> files, TableFolder folder) throws IOException {
        SortedMap<Long, LoadMetadataDetails> next = new TreeMap<>(segments);
        long latest = segments.values().stream()
                .mapToLong(LoadMetadataDetails::getLoadEndTime)
                .max()
                .orElse(0);
        // Stock readers cache segment files by name, so a name is never used twice.
        long time = Math.max(Math.max(latest + 1, System.currentTimeMillis()), lastStampOf(files));
        folder.segments().prepareFolder();
        for (Map.Entry<Long, List<DataFile>> segment : bySegment(files).entrySet()) {
            LoadMetadataDetails entry = new LoadMetadataDetails();
            entry.setLoadName(segment.getKey().toString());
            entry.setSegmentStatus(SegmentStatus.SUCCESS);
            entry.setLoadStartTime(time);
            entry.setLoadEndTime(time);
            entry.setDataSize(sizeOf(segment.getValue()));
            entry.setIndexSize("0");
            entry.setSegmentFile(segment.getKey() + "_" + time + CarbonTablePath.SEGMENT_EXT);
            folder.segments().resolve(entry.getSegmentFile()).replace(segmentFile(segment.getValue()));
            next.put(segment.getKey(), entry);
        }
        return new TableStatus(next, disowned, updateTime);
    }

    /** The status of a table with just these files. A segment can only lose files, so one of the same size has not changed. */
    TableStatus showing(List<DataFile> files, TableFolder folder) throws IOException {
        Map<Long, List<DataFile>> contents = bySegment(files);
        SortedMap<Long, LoadMetadataDetails> same = new TreeMap<>(segments);
        same.entrySet()
                .removeIf(entry -> !contents.containsKey(entry.getKey())
                        || !sizeOf(contents.get(entry.getKey()))
                                .equals(entry.getValue().getDataSize())
                        || lastStampOf(contents.get(entry.getKey()))
                                > entry.getValue().getLoadStartTime());
        return new TableStatus(same, disowned, updateTime)
                .with(
                        files.stream()
                                .filter(file -> !same.containsKey(file.segment()))
                                .toList(),
                        folder);
    }

    private static Map<Long, List<DataFile>> bySegment(List<DataFile> files) {
        return files.stream().collect(Collectors.groupingBy(DataFile::segment));
    }

    /** In a table with deltas, stock readers skip a file that is newer than its segment. Stamps may run ahead of the clock. */
    private static long lastStampOf(List<DataFile> files) {
        return files.stream()
                .mapToLong(file -> Destination.stampIn(file.name()).orElse(0))
                .max()
                .orElse(0);
    }

    private static String sizeOf(List<DataFile> files) {
        return String.valueOf(files.stream().mapToLong(DataFile::bytes).sum());
    }

    private static byte[] segmentFile(List<DataFile> files) {
        SegmentFileStore.SegmentFile segment = new SegmentFileStore.SegmentFile();
        for (DataFile file : files) {
            String partition = TableFolder.partitionName(file.partition());
            SegmentFileStore.FolderDetails details = segment.getLocationMap()
                    .computeIfAbsent("/" + partition, key -> new SegmentFileStore.FolderDetails());
            details.setRelative(true);
            details.setStatus(SegmentStatus.SUCCESS.getMessage());
            details.setPartitions(List.of(partition));
            details.getFiles().add(file.indexPath().name());
        }
        return GSON.toJson(segment).getBytes(UTF_8);
    }

    /** What each segment file must hold, by its name. */
    Map<String, byte[]> segmentFilesFor(List<DataFile> files) {
        Map<Long, List<DataFile>> contents = bySegment(files);
        Map<String, byte[]> expected = new TreeMap<>();
        segments.forEach((segment, entry) ->
                expected.put(entry.getSegmentFile(), segmentFile(contents.getOrDefault(segment, List.of()))));
        return expected;
    }

    Set<String> segmentFiles() {
        return segments.values().stream()
                .map(LoadMetadataDetails::getSegmentFile)
                .collect(Collectors.toSet());
    }
}
